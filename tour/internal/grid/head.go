package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file lets a search order a grid of any size. The search sees only the settings
// of the outer dimensions, and the inner ones snake at each of those.

// A Head is a grid cut into outer and inner dimensions.
type Head struct {
	start        []coord.Notch
	outer, inner []loop
}

func (g *Grid) head(dims []*dimension, outer int) Head {
	snake := g.snake(dims)[0]
	return Head{snake.first(), snake.loops[:outer], snake.loops[outer:]}
}

// Settings returns those of the outer dimensions, as a snake with the inner ones at their start.
func (h Head) Settings() Route { return Route{{h.start, h.outer}} }

// IsWhole reports whether there are no inner dimensions.
func (h Head) IsWhole() bool { return len(h.inner) == 0 }

// Expand returns the route of the whole grid that takes the Settings in some order.
func (h Head) Expand(settings cost.Points) Route {
	route := make(Route, settings.Len())
	for i := range route {
		route[i].base = settings.At(int32(i))
	}
	for _, l := range h.inner {
		route = route.nest(l)
	}
	return route
}

// MatrixHeads returns heads that hold every dimension with a matrix: as few of the
// dearest as do so, and those dimensions alone.
func (g *Grid) MatrixHeads() []Head {
	dims := g.dearestFirst(true)
	var with, without []*dimension
	last := 0
	for i, d := range dims {
		if slices.ContainsFunc(d.axes, func(axis int) bool { return g.model.Axes[axis].Matrix != nil }) {
			with, last = append(with, d), i+1
		} else {
			without = append(without, d)
		}
	}
	if last == len(with) {
		return []Head{g.head(dims, last)}
	}
	return []Head{g.head(dims, last), g.head(slices.Concat(with, without), len(with))}
}

// EvenHeads returns heads of ever more of the dearest dimensions, up to maxSettings but
// for the first. Where the grid allows, each has an even number of settings, so that
// every pass of an inner dimension is paired with one the other way. One-way
// dimensions have no such passes, so there are also heads that begin with them.
func (g *Grid) EvenHeads(maxSettings int64) (heads []Head) {
	nestings := [][]*dimension{g.dearestFirst(true)}
	if rising := oneWayFirst(nestings[0]); !slices.Equal(rising, nestings[0]) {
		nestings = append(nestings, rising)
	}
	for _, nesting := range nestings {
		even := slices.IndexFunc(nesting, func(d *dimension) bool { return d.size%2 == 0 })
		for outer := 1; outer <= len(nesting); outer++ {
			head := g.head(nesting, outer)
			if even >= outer {
				head = g.head(slices.Concat(nesting[:outer], nesting[even:even+1], nesting[outer:even], nesting[even+1:]), outer+1)
			}
			if outer > 1 && head.Settings().Len().Cmp(big.NewInt(maxSettings)) > 0 {
				break
			}
			if even != outer || outer == 1 {
				heads = append(heads, head)
			}
		}
	}
	return heads
}

// Heads returns heads of ever more of a route's outer loops, up to maxSettings but for
// the first. There are none unless the route is one nest of loops.
func (r Route) Heads(maxSettings int64) (heads []Head) {
	for outer := 1; len(r) == 1 && outer <= len(r[0].loops); outer++ {
		head := Head{r.first(), r[0].loops[:outer], r[0].loops[outer:]}
		if outer > 1 && head.Settings().Len().Cmp(big.NewInt(maxSettings)) > 0 {
			break
		}
		heads = append(heads, head)
	}
	return heads
}
