package formula

import (
	"bytes"
	"errors"
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A chain is comparisons in a row, such as a < b <= c, or only one.
type chain struct {
	operands   []syntax.Value
	unequals   int  // how many of its signs say that two differ
	isEquation bool // it is one "equals" alone
}

// maxChain bounds the tests of a chain in which all must differ, which grow as its square.
const maxChain = 100

// compare builds a comparison. As in Python and Mathematica, a < b < c means
// that a < b and b < c.
func (b *builder) compare(op graph.Op, left, right syntax.Value, at syntax.Span) (syntax.Value, error) {
	c, chained := b.comparisons[left.Span]
	if !chained {
		c.operands = []syntax.Value{left}
	}
	delete(b.comparisons, left.Span)
	others := c.operands[len(c.operands)-1:]
	if op == graph.NotEqual {
		c.unequals++
	}
	if b.unequalMeansAll && c.unequals > 1 {
		if others = c.operands; c.unequals < len(others) || len(others) > maxChain {
			return syntax.Value{}, errors.New("write this chain of comparisons with &&")
		}
	}
	value := left
	for i, other := range others {
		if test := b.apply(op, other, right); i == 0 && !chained {
			value = test
		} else {
			value = b.apply(graph.And, value, test)
		}
	}
	c.operands, c.isEquation = append(c.operands, right), op == graph.Equal && !chained
	b.comparisons[at] = c
	return value, nil
}

// compareAll builds the chain of some operands, given the sign after each.
func (b *builder) compareAll(operands []syntax.Value, sign func(i int) graph.Op) (value syntax.Value, err error) {
	inner := syntax.Span{Start: -1} // no text has this span
	defer delete(b.comparisons, inner)
	value = syntax.Value{ID: operands[0].ID, Tag: operands[0].Tag}
	for i := 1; i < len(operands) && err == nil; i++ {
		value, err = b.compare(sign(i-1), value, operands[i], inner)
		value.Span = inner
	}
	return value, err
}

// relation is Less[a, b, c] or its like.
func relation(op graph.Op) function {
	return function{minArguments: 2, maxArguments: many, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		return b.compareAll(x, func(int) graph.Op { return op })
	}}
}

var relations = []graph.Op{graph.Less, graph.LessEqual, graph.Greater, graph.GreaterEqual, graph.Equal, graph.NotEqual}

// inequality is Inequality[0, Less, x, LessEqual, 1].
func inequality() function {
	return function{minArguments: 3, maxArguments: many, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		operands, signs := []syntax.Value{x[0]}, []graph.Op(nil)
		for x = x[1:]; len(x) > 0; x = x[2:] {
			i := slices.IndexFunc(relations, func(op graph.Op) bool { return op.Row().Names.Mathematica == string(b.source(x[0].Span)) })
			if i < 0 || len(x) == 1 {
				return syntax.Value{}, b.errorAt(x[0], "expected a comparison, such as Less, and then a value")
			}
			b.mentioned[x[0].ID] = true
			operands, signs = append(operands, x[1]), append(signs, relations[i])
		}
		return b.compareAll(operands, func(i int) graph.Op { return signs[i] })
	}}
}

// connective is a function of conditions that is defined through And, Or and Not.
// It counts as one operation for each argument after the first.
func connective(maxArguments int, define func(g *graph.Graph, x []graph.ID) graph.ID) function {
	return function{minArguments: 2, maxArguments: maxArguments, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		conditions := make([]graph.ID, len(x))
		for i, value := range x {
			conditions[i] = b.g.AsCondition(value.ID)
		}
		b.given.Calls += int64(len(x) - 1)
		return syntax.Value{ID: define(b.g, conditions)}, nil
	}}
}

func joined(g *graph.Graph, op graph.Op, x []graph.ID) graph.ID {
	all := x[0]
	for _, next := range x[1:] {
		all = g.Binary(op, all, next)
	}
	return all
}

func isOddlyMany(g *graph.Graph, x []graph.ID) graph.ID {
	odd := x[0]
	for _, next := range x[1:] {
		odd = g.Binary(graph.Or, g.Binary(graph.And, odd, g.Unary(graph.Not, next)), g.Binary(graph.And, g.Unary(graph.Not, odd), next))
	}
	return odd
}

func xor() function { return connective(many, isOddlyMany) }

func implies() function {
	return connective(2, func(g *graph.Graph, x []graph.ID) graph.ID { return g.Binary(graph.Or, g.Unary(graph.Not, x[0]), x[1]) })
}

// addConnectives adds those that SymPy and Mathematica name alike.
func addConnectives(f vocabulary) {
	f["Xor"], f["Implies"] = xor(), implies()
	f["Xnor"] = connective(many, func(g *graph.Graph, x []graph.ID) graph.ID { return g.Unary(graph.Not, isOddlyMany(g, x)) })
	f["Nand"] = connective(many, func(g *graph.Graph, x []graph.ID) graph.ID { return g.Unary(graph.Not, joined(g, graph.And, x)) })
	f["Nor"] = connective(many, func(g *graph.Graph, x []graph.ID) graph.ID { return g.Unary(graph.Not, joined(g, graph.Or, x)) })
	f["Equivalent"] = connective(many, func(g *graph.Graph, x []graph.ID) graph.ID {
		return g.Binary(graph.Or, joined(g, graph.And, x), g.Unary(graph.Not, joined(g, graph.Or, x)))
	})
}

const caretIsAmbiguous = "this ^ may be a power or an exclusive or; write ** or Xor(a, b)"

// caretXor builds x ^ y, of which one at least is a condition. SymPy prints Xor so.
func (b *builder) caretXor(x, y syntax.Value, at syntax.Span) (syntax.Value, error) {
	if !b.isCondition(x) || !b.isCondition(y) {
		return syntax.Value{}, errors.New(caretIsAmbiguous)
	}
	b.xors[at] = true
	return xor().build(b, []syntax.Value{x, y})
}

// refuseCaret reports a ^ b where a condition belongs, since a and b may be true or false.
func (b *builder) refuseCaret(condition syntax.Value) error {
	if b.caretMayBeXor && b.g.Op(condition.ID) == graph.Pow && bytes.ContainsRune(b.source(condition.Span), '^') {
		return b.errorAt(condition, caretIsAmbiguous)
	}
	return nil
}
