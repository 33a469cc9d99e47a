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
		if err := b.refuseCaret(pair[1]); err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{condition: pair[1], value: pair[0]})
	}
	return pieces, nil
}

// sympyPiecewise is Piecewise((value, condition), ...).
func sympyPiecewise() function {
	return function{minArguments: 1, maxArguments: many, takesLists: true, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		pieces, err := b.pairs(x)
		return b.choose(pieces, b.g.Constant(graph.NaN)), err
	}}
}

// mathematicaPiecewise is Piecewise[{{value, condition}, ...}, otherwise].
func mathematicaPiecewise() function {
	return function{minArguments: 1, maxArguments: 2, takesLists: true, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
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
	return function{minArguments: 2, maxArguments: many, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		var pieces []piece
		for ; len(x) >= 2; x = x[2:] {
			if err := b.refuseCaret(x[0]); err != nil {
				return syntax.Value{}, err
			}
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

// ifThenElse is a condition itself if both of its branches are.
func ifThenElse() function {
	return function{minArguments: 3, maxArguments: 3, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		value, err := alternating(graph.NaN).build(b, x)
		if g := b.g; err == nil && b.isCondition(x[1]) && b.isCondition(x[2]) {
			test := g.AsCondition(x[0].ID)
			value.ID = g.Binary(graph.Or, g.Binary(graph.And, test, x[1].ID), g.Binary(graph.And, g.Unary(graph.Not, test), x[2].ID))
		}
		return value, err
	}}
}
