package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// maxPeels is how many dimensions deep to peel. Each peel leaves a third of
// the points at most, so further ones save next to nothing.
const maxPeels = 5

// peeled returns a strict cycle for a grid whose outermost dimension is odd, or
// nil if it finds none. It peels off the first layer of that dimension. The other
// layers are even in number, so they close cheaply, and the first is a grid with
// a dimension less, which gets a cycle of its own.
func (g *Grid) peeled(model *cost.Model, dims []*dimension, peels int) Route {
	if peels == 0 || len(dims) < 3 || dims[0].size%2 == 0 {
		return nil
	}
	outer, layer := dims[0], &Grid{model, dims[1:]}
	if !layer.Closable() {
		return nil
	}
	columns := g.route([]loop{outer.pass().part(1, outer.size-1)})
	others := columns.nest(dims[1].pass())
	if outer.shape != cost.Choice {
		others = lane(columns, dims[1].pass(), Route.nest)
	}
	for _, d := range dims[2:] {
		others = others.nest(d.pass())
	}
	return splice(layer.bestCycle(peels-1), others, outer)
}

// splice joins a cycle in the first layer of outer to one that covers the
// second. It cuts a step of each, side by side, and crosses over at both ends.
//
//	first    ──q  p──
//	           │  │
//	others   ──q  p──
func splice(first, others Route, outer *dimension) Route {
	beside := func(point []coord.Notch) []coord.Notch {
		point = slices.Clone(point)
		outer.set(point, 1)
		return point
	}
	ways := []Route{others, others.reversed()}
	for i := range first {
		step := first[i:i+1].Slice(new(big.Int), big.NewInt(2))
		q, p := step.first(), step.last()
		for _, way := range ways {
			if way = way.startingAt(beside(q)); slices.Equal(way.last(), beside(p)) {
				return append(first.startingAt(p), way...)
			}
		}
	}
	return nil
}
