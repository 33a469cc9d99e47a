package formula

import (
	"errors"
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A piece is one case of a conditional.
type piece struct{ condition, value syntax.Value }

// choose returns the value of the first piece whose condition holds.
func (b *builder) choose(pieces []piece, otherwise graph.ID) syntax.Value {
	for _, p := range slices.Backward(pieces) {
		condition := b.g.AsCondition(p.condition.ID)
		if b.g.Op(condition).Arity() > 0 {
			b.given.Calls++
		}
		otherwise = b.g.Select(condition, b.g.AsNumber(p.value.ID), b.g.AsNumber(otherwise))
	}
	return syntax.Value{ID: otherwise}
}

// pairs reads pieces that are each a list of a value and its condition.
func (b *builder) pairs(lists []syntax.Value) ([]piece, error) {
	var pieces []piece
	for _, list := range lists {
		pair := b.items(list)
		if len(pair) != 2 || slices.ContainsFunc(pair, isList) {
			return nil, b.errorAt(list, "each piece of a Piecewise must be a value and its condition")
		}
		pieces = append(pieces, piece{condition: pair[1], value: pair[0]})
	}
	return pieces, nil
}

// sympyPiecewise is Piecewise((value, condition), ...).
func sympyPiecewise() function {
	return function{least: 1, most: many, takesLists: true, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		pieces, err := b.pairs(x)
		return b.choose(pieces, b.g.Constant(graph.NaN)), err
	}}
}

// mathematicaPiecewise is Piecewise[{{value, condition}, ...}, otherwise].
func mathematicaPiecewise() function {
	return function{least: 1, most: 2, takesLists: true, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		x = append(slices.Clip(x), b.integer(0))
		if !isList(x[0]) || isList(x[1]) {
			return syntax.Value{}, errors.New("expected a list of pieces, and then at most one value")
		}
		pieces, err := b.pairs(b.items(x[0]))
		return b.choose(pieces, x[1].ID), err
	}}
}

// alternating takes a condition, its value, and so on, and then perhaps a value
// for all other cases. Without one, that is NaN or the number 0.
func alternating(otherwise graph.Op) function {
	return function{least: 2, most: many, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		var pieces []piece
		for ; len(x) >= 2; x = x[2:] {
			pieces = append(pieces, piece{condition: x[0], value: x[1]})
		}
		switch {
		case len(x) == 1:
			return b.choose(pieces, x[0].ID), nil
		case otherwise == graph.Number:
			return b.choose(pieces, b.g.Integer(0)), nil
		}
		return b.choose(pieces, b.g.Constant(otherwise)), nil
	}}
}

func ifThenElse() function {
	f := alternating(graph.NaN)
	f.least, f.most = 3, 3
	return f
}

// inequality is Inequality[0, Less, x, LessEqual, 1].
func inequality() function {
	return function{least: 5, most: 5, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		var sides [2]syntax.Value
		for i := range sides {
			relation := x[2*i+1]
			f, known := b.functions[string(b.source(relation.Span))]
			if !known || f.least != 2 {
				return syntax.Value{}, b.parser.Errorf(int(relation.Start), "expected a comparison, such as Less")
			}
			var err error
			if sides[i], err = f.build(b, []syntax.Value{x[2*i], x[2*i+2]}); err != nil {
				return syntax.Value{}, err
			}
		}
		return b.apply(graph.And, sides[0], sides[1]), nil
	}}
}

// compare builds a comparison. As in Python and Mathematica, a < b < c means
// that a < b and b < c.
func (b *builder) compare(op graph.Op, left, right syntax.Value, at syntax.Span) syntax.Value {
	var value syntax.Value
	if middle, chained := b.lastCompared[left.Span]; chained {
		delete(b.lastCompared, left.Span)
		value = b.apply(graph.And, left, b.apply(op, middle, right))
	} else {
		value = b.apply(op, left, right)
	}
	b.lastCompared[at] = right
	return value
}
