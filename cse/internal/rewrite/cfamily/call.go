package cfamily

import (
	"slices"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/cse/internal/syntax"
)

// libraryOps names the functions of <math.h> that the optimiser knows.
var libraryOps = [graph.OpCount]string{
	graph.Sqrt: "sqrt", graph.Cbrt: "cbrt", graph.Exp: "exp", graph.Expm1: "expm1",
	graph.Log: "log", graph.Log1p: "log1p", graph.Log2: "log2", graph.Log10: "log10",
	graph.Sin: "sin", graph.Cos: "cos", graph.Tan: "tan", graph.Asin: "asin", graph.Acos: "acos", graph.Atan: "atan",
	graph.Sinh: "sinh", graph.Cosh: "cosh", graph.Tanh: "tanh", graph.Asinh: "asinh", graph.Acosh: "acosh", graph.Atanh: "atanh",
	graph.Erf: "erf", graph.Erfc: "erfc", graph.Gamma: "tgamma", graph.LogGamma: "lgamma",
	graph.Abs: "fabs", graph.Floor: "floor", graph.Ceil: "ceil",
	graph.Pow: "pow", graph.Atan2: "atan2", graph.Hypot: "hypot", graph.Min: "fmin", graph.Max: "fmax",
}

// wolframOps names the macros of Mathematica's mdefs.h, which convert their arguments to double.
var wolframOps = [graph.OpCount]string{
	graph.Sqrt: "Sqrt", graph.Exp: "Exp", graph.Log: "Log", graph.Abs: "Abs", graph.Pow: "Power",
	graph.Sin: "Sin", graph.Cos: "Cos", graph.Tan: "Tan", graph.Asin: "ArcSin", graph.Acos: "ArcCos", graph.Atan: "ArcTan",
	graph.Sinh: "Sinh", graph.Cosh: "Cosh", graph.Tanh: "Tanh",
}

// wolframReciprocals, also of mdefs.h, stay as they are written.
const wolframReciprocals source.Set = " Cot Sec Csc Coth Sech Csch "

// Other functions of <math.h> that have no effect stay as they are written.
const (
	smoothFunctions   source.Set = " exp2 fdim "
	delicateFunctions source.Set = " fma round rint nearbyint trunc fmod remainder copysign ldexp scalbn nextafter "
)

func libraryOp(name string) graph.Op {
	if i := slices.Index(libraryOps[:], name); i > 0 && name != "" {
		return graph.Op(i)
	}
	return verbatimOp
}

func isLibraryFunction(name string) bool {
	return libraryOp(name) != verbatimOp || smoothFunctions.Has(name) || delicateFunctions.Has(name)
}

// takeName notes that the file gives its own meaning to a name.
func (r *reader) takeName(name string) {
	for _, stem := range []string{name, strings.TrimSuffix(name, "f")} {
		if op := libraryOp(stem); op != verbatimOp {
			r.takenFunctions[name] = op
		}
	}
}

// Call implements syntax.Builder.
func (b *builder) Call(nameAt source.Span, arguments []syntax.Value, at source.Span) (syntax.Value, error) {
	name := b.program.Slice(nameAt)
	s := b.scope.lookup(name)
	if m := b.macros[name]; m != nil && m.asType == nil {
		if m.formula == nil || m.formula.isConstant {
			return syntax.Value{}, errorAbout(name, "is a macro")
		}
		return b.expand(name, m.formula, arguments, at)
	}
	if s != nil && s.formula != nil {
		return b.expand(name, s.formula, arguments, at)
	}
	if s == nil {
		if n, known := b.libraryCall(name, arguments, at); known {
			return syntax.Value{ID: b.push(n)}, b.checkValues(arguments...)
		}
	}
	if s == nil || s.role == typeName {
		if t, isType := b.namedType(name); isType && len(arguments) == 1 {
			return b.converted(t, arguments[0], at)
		}
	}
	return b.element(name, arguments, at)
}

func (b *builder) libraryCall(name string, arguments []syntax.Value, at source.Span) (node, bool) {
	if len(arguments) == 0 || len(arguments) > 3 {
		return node{}, false
	}
	name, isStd := strings.CutPrefix(strings.TrimPrefix(name, "::"), "std::")
	n := b.applied(verbatimOp, arguments, at)
	if isStd && name == "abs" && n.kind != integer {
		name = "fabs"
	}
	switch stem, hasSuffix := strings.CutSuffix(name, "f"); {
	case isLibraryFunction(name):
		n.op, n.kind = libraryOp(name), b.resultKind(arguments, isStd)
		b.usesStd = b.usesStd || isStd
	case hasSuffix && isLibraryFunction(stem):
		name, n.op, n.kind = stem, libraryOp(stem), single
	case slices.Contains(wolframOps[:], name):
		n.op, n.kind = graph.Op(slices.Index(wolframOps[:], name)), double
	case wolframReciprocals.Has(name):
		n.kind = double
	case isStd && (name == "min" || name == "max") && len(arguments) == 2: // unlike fmin, they can return a NaN
	default:
		return n, false
	}
	b.delicate = b.delicate || delicateFunctions.Has(name)
	return n, n.op == verbatimOp || n.op.Arity() == len(arguments)
}

// resultKind returns the type of sin(x) and its like, which C++ overloads.
func (b *builder) resultKind(arguments []syntax.Value, isStd bool) kind {
	result := single
	for _, argument := range arguments {
		if k := b.nodes[argument.ID].kind; k == integer {
			result = double
		} else {
			result = common(result, k)
		}
	}
	switch {
	case isStd || b.overloadsPlainNames || result == double:
		return result
	case b.isCPP: // it depends on which headers are included
		return unsure
	}
	return double
}

// A helper is a macro or a function of the file that stands for a formula of
// its parameters, such as Power or SQUARE. It is expanded where it is used.
type helper struct {
	body       source.Span
	parameters []string
	types      []cType // of a function's parameters
	returns    cType
	isConstant bool // it is a macro without parameters
	isStatic   bool
	isUsed     bool
}

// These bound how much an expansion can grow.
const (
	longestHelper  = 80 // tokens
	mostExpansions = 3  // within each other
)

// An expansion is a helper being read, with the nodes of its arguments.
type expansion struct {
	*helper
	arguments []graph.ID
}

// argument returns the node that a name stands for in a helper's body, or 0.
func (b *builder) argument(name string) graph.ID {
	if len(b.calls) > 0 {
		call := b.calls[len(b.calls)-1]
		if i := slices.Index(call.parameters, name); i >= 0 {
			return call.arguments[i]
		}
	}
	return 0
}

func (b *builder) expand(name string, h *helper, arguments []syntax.Value, at source.Span) (syntax.Value, error) {
	isFunction := h.returns != cType{} || len(h.types) > 0
	notFormula := errorAbout(name, "is a macro")
	if isFunction {
		notFormula = errorAbout(name+"()", "may have effects")
	}
	if len(arguments) != len(h.parameters) || len(b.calls) == mostExpansions || b.checkValues(arguments...) != nil {
		return syntax.Value{}, notFormula
	}
	call, first := expansion{helper: h}, graph.ID(len(b.nodes))
	for i, argument := range arguments {
		first = min(first, b.nodes[argument.ID].first)
		if isFunction {
			if !h.types[i].isScalar() {
				return syntax.Value{}, notFormula
			}
			argument.ID = b.push(node{op: conversionOp, kind: h.types[i].kind, a: argument.ID, unwritten: true})
		}
		call.arguments = append(call.arguments, argument.ID)
	}
	b.calls = append(b.calls, call)
	root, err := b.expression(h.body)
	b.calls = b.calls[:len(b.calls)-1]
	if err != nil || b.checkValues(syntax.Value{ID: root}) != nil || isFunction && !h.returns.isScalar() {
		return syntax.Value{}, notFormula
	}
	if h.isUsed = true; h.isStatic {
		b.staticCalls = append(b.staticCalls, name)
	}
	result := node{op: conversionOp, kind: b.nodes[root].kind, a: root, first: first, at: at}
	if isFunction {
		result.kind = h.returns.kind
	}
	return b.value(result)
}

// constantMacro keeps a macro such as Pi by its name, once its type is known.
func (b *builder) constantMacro(name string, m *macro, at source.Span) (syntax.Value, error) {
	if m.formula == nil || !m.formula.isConstant {
		return syntax.Value{}, errorAbout(name, "is a macro")
	}
	before := len(b.nodes)
	value, err := b.expand(name, m.formula, nil, at)
	if err != nil {
		return value, err
	}
	k := b.nodes[value.ID].kind
	b.nodes = b.nodes[:before]
	return b.constant(name, k, at)
}
