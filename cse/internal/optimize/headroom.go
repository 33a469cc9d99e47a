package optimize

import (
	"math"

	"example.com/hapax/cse/internal/graph"
)

// Range analysis lets modest constants and ordinary inputs move freely. This file
// holds the exceptions, in which the input has made room for a value by its order.

// keepHeadroom restricts a product, quotient or power, once the wide values are known.
// It is given the number of inputs of which each node is a plain product.
func (a *rangeAnalysis) keepHeadroom(id graph.ID, inputs []uint8) {
	switch n := a.Node(id); n.Op {
	case graph.Input:
		inputs[id] = 1
	case graph.Neg:
		inputs[id] = inputs[n.A]
	case graph.Mul:
		inputs[id] = min(inputs[n.A]+inputs[n.B], 2)
		// In (a*b)*(c*d), someone has paired the factors.
		a.confined[id] = a.confined[id] || inputs[n.A] == 2 && inputs[n.B] == 2 && n.A != n.B
		a.confined[id] = a.confined[id] || a.KeepsGrouping(id) || a.isRatio(n.A) || a.isRatio(n.B)
		a.pinned[id] = a.scalesDown(n.A, n.B) || a.scalesDown(n.B, n.A)
	case graph.Div:
		a.confined[id] = a.confined[id] || a.KeepsGrouping(id) || a.isRatio(n.A) || a.isRatio(n.B)
		// A wide denominator may have no reciprocal, so no factor of the numerator may meet it first.
		a.opaque[id] = a.opaque[id] || a.confined[id] && a.growths[n.A].conflicts(a.growths[n.B])
	case graph.Pow:
		// x**-2 is in range for longer than x*x is.
		a.invertedFirst[id] = a.exponent(id) < -1 && a.growths[n.A].isWide()
	}
}

// isRatio reports whether a node is a quotient of two inputs, which may be there to scale one by the other.
func (a *rangeAnalysis) isRatio(id graph.ID) bool {
	n := a.Node(id)
	return n.Op == graph.Div && a.Op(n.A) == graph.Input && a.Op(n.B) == graph.Input
}

// scalesDown reports whether a product makes a wide input smaller without rounding
// it, as 0.5*a + 0.5*b does so that the sum cannot overflow.
func (a *rangeAnalysis) scalesDown(factor, value graph.ID) bool {
	if a.Op(factor) != graph.Number || a.Op(value) != graph.Input || !a.growths[value].isWide() {
		return false
	}
	size := math.Abs(a.Value(factor).Float)
	return size < 1 && isPowerOfTwo(size)
}
