package formula

import (
	"fmt"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A vocabulary has the functions of a notation, by name.
type vocabulary = map[string]function

// tableFunctions returns the operations of the table, by their names in one column.
func tableFunctions(column func(graph.Spellings) string) vocabulary {
	functions := make(vocabulary, 256)
	for op := range graph.OpCount {
		for name := range strings.FieldsSeq(column(op.Row().Names)) {
			if op.Arity() > 0 {
				functions[name] = primitive(op)
			}
		}
	}
	return functions
}

// add gives a function some names, with spaces between them.
func add(functions vocabulary, names string, f function) {
	for name := range strings.FieldsSeq(names) {
		functions[name] = f
	}
}

// addReciprocals adds sec, csc and cot, their hyperbolic forms, and the inverses of
// all six. Spell gets "" or "arc", and the name of the function itself.
func addReciprocals(functions vocabulary, spell func(arc, name string) string) {
	for _, f := range []struct {
		name    string
		op, arc graph.Op
	}{
		{"csc", graph.Sin, graph.Asin}, {"sec", graph.Cos, graph.Acos}, {"cot", graph.Tan, graph.Atan},
		{"csch", graph.Sinh, graph.Asinh}, {"sech", graph.Cosh, graph.Acosh}, {"coth", graph.Tanh, graph.Atanh},
	} {
		functions[spell("", f.name)] = unary(func(g *graph.Graph, x graph.ID) graph.ID { return inverse(g, g.Unary(f.op, x)) })
		functions[spell("arc", f.name)] = unary(func(g *graph.Graph, x graph.ID) graph.ID { return g.Unary(f.arc, inverse(g, x)) })
	}
}

// addComplexParts adds the functions of a complex number, as they are for a real one.
// A value that is not real is NaN here, so they must pass that on.
func addComplexParts(functions vocabulary, realPart, conjugate, imaginaryPart, argument string) {
	noted := func(f function) function {
		build := f.build
		f.build = func(b *builder, x []syntax.Value) (syntax.Value, error) {
			b.takesParts = true
			return build(b, x)
		}
		return f
	}
	functions[realPart], functions[conjugate] = noted(wrapper()), noted(wrapper())
	ifReal := func(g *graph.Graph, x, part graph.ID) graph.ID {
		return g.Select(g.Binary(graph.NotEqual, x, x), x, part)
	}
	functions[imaginaryPart] = noted(unary(func(g *graph.Graph, x graph.ID) graph.ID {
		if op := g.Node(x).Op; op == graph.Input || op == graph.Number {
			return g.Integer(0)
		}
		return ifReal(g, x, g.Integer(0))
	}))
	functions[argument] = noted(unary(func(g *graph.Graph, x graph.ID) graph.ID {
		return ifReal(g, x, g.Select(g.Binary(graph.Less, x, g.Integer(0)), g.Constant(graph.Pi), g.Integer(0)))
	}))
}

// Why a function is refused. One that acts on the form of an argument would give
// another result for a temporary, and calls of a random one must not be shared.
const (
	symbolic      = "is not arithmetic; work it out, or put a name in its place"
	complexValued = "has complex values, and only real numbers are supported"
	random        = "gives another value at each call; put a name in its place"
)

func refused(name, reason string) function {
	return ofLists(0, many, func(*builder, []syntax.Value) (syntax.Value, error) {
		return syntax.Value{}, fmt.Errorf("%s %s", name, reason)
	})
}

func refuse(functions vocabulary, reason, names string) {
	for name := range strings.FieldsSeq(names) {
		functions[name] = refused(name, reason)
	}
}
