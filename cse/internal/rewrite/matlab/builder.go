package matlab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/cse/internal/syntax"
)

var dialect = syntax.Dialect{
	Operators: []syntax.Operator{
		{Symbol: "+", Precedence: 1, Op: graph.Add},
		{Symbol: "-", Precedence: 1, Op: graph.Sub},
		{Symbol: "*", Precedence: 2, Op: graph.Mul},
		{Symbol: ".*", Precedence: 2, Op: graph.Mul},
		{Symbol: "/", Precedence: 2, Op: graph.Div},
		{Symbol: "./", Precedence: 2, Op: graph.Div},
		{Symbol: "-", Form: syntax.Prefix, Precedence: 3, Op: graph.Neg},
		{Symbol: "+", Form: syntax.Prefix, Precedence: 3},
		{Symbol: "^", Precedence: 4, Op: graph.Pow},
		{Symbol: ".^", Precedence: 4, Op: graph.Pow},
		{Symbol: "'", Form: syntax.Postfix, Precedence: 4},
		{Symbol: ".'", Form: syntax.Postfix, Precedence: 4},
	},
	CallBracket: '(', ListBrackets: "[", SpacedLists: true, Symbols: ":", LineComment: "%", Continuation: "...",
}

var functionOps = [graph.OpCount]string{
	graph.Sqrt: "sqrt", graph.Exp: "exp", graph.Expm1: "expm1",
	graph.Log: "log", graph.Log1p: "log1p", graph.Log2: "log2", graph.Log10: "log10",
	graph.Sin: "sin", graph.Cos: "cos", graph.Tan: "tan", graph.Asin: "asin", graph.Acos: "acos", graph.Atan: "atan",
	graph.Sinh: "sinh", graph.Cosh: "cosh", graph.Tanh: "tanh", graph.Asinh: "asinh", graph.Acosh: "acosh", graph.Atanh: "atanh",
	graph.Erf: "erf", graph.Erfc: "erfc", graph.Gamma: "gamma", graph.LogGamma: "gammaln",
	graph.Abs: "abs", graph.Sign: "sign", graph.Floor: "floor", graph.Ceil: "ceil",
	graph.Pow: "power", graph.Atan2: "atan2", graph.Hypot: "hypot", graph.Min: "min", graph.Max: "max", graph.Mod: "mod",
}

// These work element by element and have no effects, which is all that the optimiser is told.
const (
	smoothFunctions   source.Set = " sec csc cot sech csch coth acot sind cosd tand conj real imag deg2rad rad2deg "
	delicateFunctions source.Set = " round fix asec acsc asind acosd angle heaviside "
)

// functionOp returns the operation of a known function, or else None.
func functionOp(name string) graph.Op {
	if i := slices.Index(functionOps[:], name); i > 0 {
		return graph.Op(i)
	}
	if smoothFunctions.Has(name) || delicateFunctions.Has(name) {
		return graph.Call
	}
	return graph.None
}

// A Value's Tag holds these facts.
const (
	shaped   uint32 = 1 << iota // it may be an array
	gathered                    // it is a matrix literal, whose elements are slots
	colon
	power // it is a power, perhaps with a sign
)

// A builder turns an expression into the terms and slots of an assignment.
type builder struct {
	*reader
	parser     *syntax.Parser
	workspace  *workspace
	assignment *source.Assignment
}

func newBuilder(r *reader, text []byte) *builder {
	b := &builder{reader: r}
	b.parser = source.NewParser(text, &dialect, b)
	return b
}

func mayHaveEffects(name string) error { return fmt.Errorf("%s may have effects", name) }

// read reads the right side of an assignment.
func (b *builder) read(w *workspace, a *source.Assignment, at source.Span) (isScalar bool, err error) {
	b.workspace, b.assignment, a.Terms = w, a, make([]source.Term, 1)
	value, err := b.expression(at)
	if err != nil {
		return false, err
	}
	if a.Gathers = value.Tag&gathered != 0; !a.Gathers {
		a.Slots = []source.Slot{{Span: at, Term: value.ID}}
	} else if len(a.Slots) == 0 {
		return false, errors.New("its matrix is empty")
	}
	slices.SortFunc(a.Slots, func(s, t source.Slot) int { return cmp.Compare(s.Start, t.Start) })
	return value.Tag&shaped == 0, nil
}

// readCompound reads Octave's x += y.
func (b *builder) readCompound(w *workspace, a *source.Assignment, target, at source.Span) (isScalar bool, err error) {
	b.workspace, b.assignment, a.Terms = w, a, make([]source.Term, 1)
	old, oldErr := b.expression(target)
	change, err := b.expression(at)
	if err = cmp.Or(oldErr, err); err != nil {
		return false, err
	}
	symbol := b.program.Slice(a.Compound)[:1]
	operator := slices.IndexFunc(dialect.Operators, func(o syntax.Operator) bool { return o.Symbol == symbol })
	value, err := b.Operate(&dialect.Operators[operator], []syntax.Value{old, change}, at)
	a.Slots = []source.Slot{{Span: at, Term: value.ID}}
	return value.Tag&shaped == 0, err
}

func (b *builder) expression(at source.Span) (syntax.Value, error) {
	// The parser would read the lines of a block comment as code.
	if text := b.program.Slice(at); strings.Contains(text, "%{") {
		return syntax.Value{}, source.ErrSyntax
	}
	value, err := source.Parse(b.parser, at)
	if err == nil && value.Tag&colon != 0 {
		err = source.ErrSyntax
	}
	return value, err
}

func (b *builder) push(term source.Term, tag uint32) (syntax.Value, error) {
	b.assignment.Terms = append(b.assignment.Terms, term)
	return syntax.Value{ID: graph.ID(len(b.assignment.Terms) - 1), Tag: tag}, nil
}

// Literal implements syntax.Builder.
func (b *builder) Literal(at source.Span) (syntax.Value, error) {
	literal := b.program.Slice(at)
	term, err := b.program.Number(literal)
	if err != nil || strings.ContainsAny(literal, "xX_") {
		return syntax.Value{}, fmt.Errorf("%s is not a real floating-point number", literal)
	}
	return b.push(term, 0)
}

// Name implements syntax.Builder.
func (b *builder) Name(at source.Span) (syntax.Value, error) {
	name := b.program.Slice(at)
	if name == ":" {
		return syntax.Value{Tag: colon}, nil
	}
	if constants.Has(name) && !b.workspace.variable(name).isDefined && !b.functions[name] {
		return b.input(b.workspace.variable(name).Whole(name), source.Operand{})
	}
	v, err := b.variable(name)
	if err != nil {
		return syntax.Value{}, err
	}
	var like source.Operand
	if v.shaped.holds {
		like.Shape = name
	}
	return b.input(v.Whole(name), like)
}

func (b *builder) variable(name string) (*variable, error) {
	if !b.isVariable(b.workspace, name) {
		return nil, mayHaveEffects(name)
	}
	v := b.workspace.variable(name)
	if v.exotic.holds {
		return nil, fmt.Errorf("%s may not be of class double", name)
	}
	return v, nil
}

func (b *builder) input(place *source.Place, like source.Operand) (syntax.Value, error) {
	if like.Shape != "" {
		return b.push(b.program.Read(place, like), shaped)
	}
	return b.push(b.program.Read(place, like), 0)
}

// Operate implements syntax.Builder.
func (b *builder) Operate(o *syntax.Operator, operands []syntax.Value, _ source.Span) (syntax.Value, error) {
	first, last := operands[0], operands[len(operands)-1]
	switch {
	case o.Form == syntax.Postfix && first.Tag&gathered != 0:
		return first, nil
	case o.Form == syntax.Postfix:
		return syntax.Value{}, errors.New("it transposes")
	case o.Symbol == "*" && first.Tag&last.Tag&shaped != 0, o.Symbol == "/" && last.Tag&shaped != 0,
		o.Symbol == "^" && (first.Tag|last.Tag)&shaped != 0:
		return syntax.Value{}, fmt.Errorf("%s may be a matrix operation, as its operands are not known to be scalar", o.Symbol)
	case o.Op == graph.Pow && last.Tag&power != 0 && b.Text[last.Start] != '(':
		return syntax.Value{}, source.ErrSyntax // a^-b^c is (a^-b)^c, which is not how the parser groups it
	case o.Op == graph.None && first.Tag&(gathered|colon) == 0:
		return first, nil
	}
	value, err := b.apply(o.Op, operands)
	if o.Op == graph.Pow || o.Op == graph.Neg && first.Tag&power != 0 {
		value.Tag |= power
	}
	return value, err
}

func (b *builder) apply(op graph.Op, operands []syntax.Value) (syntax.Value, error) {
	first, last := operands[0], operands[len(operands)-1]
	tags := first.Tag | last.Tag
	if tags&gathered != 0 {
		return syntax.Value{}, errors.New("it computes with a matrix literal")
	}
	if tags&colon != 0 {
		return syntax.Value{}, source.ErrSyntax
	}
	term := source.Term{Op: op, A: first.ID}
	if len(operands) == 2 {
		term.B = last.ID
	}
	return b.push(term, tags&shaped)
}

// Call implements syntax.Builder.
func (b *builder) Call(nameAt source.Span, arguments []syntax.Value, at source.Span) (syntax.Value, error) {
	name := b.program.Slice(nameAt)
	isBuiltIn := !b.workspace.variable(name).isDefined && !b.functions[name]
	switch op := functionOp(name); {
	case len(arguments) == 0:
	case isBuiltIn && name == "reshape" && arguments[0].Tag&gathered != 0:
		return b.reshape(arguments)
	case isBuiltIn && op == graph.Call && len(arguments) == 1:
		b.assignment.Delicate = b.assignment.Delicate || delicateFunctions.Has(name)
		function, _ := b.push(source.Term{Op: graph.Function, A: b.program.Input(&source.Operand{Text: name}).A}, 0)
		return b.apply(op, []syntax.Value{function, arguments[0]})
	case isBuiltIn && op != graph.Call && op.Arity() == len(arguments):
		return b.apply(op, arguments)
	default:
		return b.subscripted(name, arguments, at)
	}
	return syntax.Value{}, mayHaveEffects(name)
}

// subscripted reads an element, x(2), or a slice, in1(2,:).
func (b *builder) subscripted(name string, arguments []syntax.Value, at source.Span) (syntax.Value, error) {
	v, err := b.variable(name)
	if err != nil {
		return syntax.Value{}, err
	}
	var subscripts []string
	for _, argument := range arguments {
		if argument.Tag&colon == 0 && b.assignment.Terms[argument.ID].Op != graph.Number {
			return syntax.Value{}, fmt.Errorf("%s may be a call, as its subscripts are not literals", name)
		}
		subscripts = append(subscripts, b.program.Slice(argument.Span))
	}
	text := b.program.Slice(at)
	if place, isElement := element(v, subscripts, text); isElement {
		return b.input(place, source.Operand{Costly: true})
	}
	shape := name + " "
	for _, subscript := range subscripts { // in1(2,:) and in1(3,:) have one size
		shape += strings.Trim(subscript, "0123456789") + ","
	}
	return b.input(v.Part(text), source.Operand{Costly: true, Shape: shape})
}

// List implements syntax.Builder.
func (b *builder) List(items []syntax.Value, _ source.Span) (syntax.Value, error) {
	terms := b.assignment.Terms
	for _, item := range items {
		if item.Tag&colon != 0 {
			return syntax.Value{}, source.ErrSyntax
		}
		if term := terms[item.ID]; item.Tag&gathered == 0 {
			isLiteral := term.Op == graph.Number || term.Op == graph.Neg && terms[term.A].Op == graph.Number
			b.assignment.Slots = append(b.assignment.Slots, source.Slot{Span: item.Span, Term: item.ID, IsLiteral: isLiteral})
		}
	}
	return syntax.Value{Tag: gathered | shaped}, nil
}

// reshape keeps the slots of the matrix, and not those of its sizes.
func (b *builder) reshape(arguments []syntax.Value) (syntax.Value, error) {
	a := b.assignment
	areLiterals := !slices.ContainsFunc(arguments[1:], func(size syntax.Value) bool {
		return size.Tag&gathered == 0 && a.Terms[size.ID].Op != graph.Number
	})
	for len(a.Slots) > 0 && a.Slots[len(a.Slots)-1].Start >= arguments[0].End {
		areLiterals = areLiterals && a.Slots[len(a.Slots)-1].IsLiteral
		a.Slots = a.Slots[:len(a.Slots)-1]
	}
	if !areLiterals {
		return syntax.Value{}, errors.New("the sizes for reshape are not literals")
	}
	return arguments[0], nil
}

// Index implements syntax.Builder. MATLAB's subscripts look like calls.
func (b *builder) Index(syntax.Value, []syntax.Value, source.Span) (syntax.Value, error) {
	return syntax.Value{}, source.ErrSyntax
}

// Cast implements syntax.Builder. MATLAB has no casts.
func (b *builder) Cast(source.Span, syntax.Value, source.Span) (syntax.Value, error) {
	return syntax.Value{}, source.ErrSyntax
}
