package grid

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/cost"
)

// Bound returns a cost that no order of the whole grid is below.
func (g *Grid) Bound() *big.Int {
	dims := slices.SortedStableFunc(slices.Values(g.dims), func(a, b *dimension) int { return cmp.Compare(b.cheapest(), a.cheapest()) })
	levels, settings := make([]cost.Level, len(dims)+1), big.NewInt(1)
	for j, d := range dims {
		settings = new(big.Int).Mul(settings, big.NewInt(int64(d.size)))
		levels[j] = cost.Level{Cheapest: d.cheapest(), Settings: settings}
	}
	bound := g.model.Bound(levels[:len(dims)])
	if g.model.Closed && len(dims) > 0 {
		bound.Add(bound, g.wayBack(dims[0], levels[0].Cheapest-levels[1].Cheapest))
		// On lines a closed tour moves an even number of notches, so it needs one
		// more than an odd number of settings, if every notch has its full price.
		for j := 0; j < len(dims) && dims[j].oddLine() && g.paysByNotch(dims[j]); j++ {
			if j > 0 {
				bound.Add(bound, big.NewInt(levels[j].Cheapest-levels[j+1].Cheapest))
			}
		}
	}
	return bound.Add(bound, big.NewInt(g.cheapestEntry()))
}

// wayBack returns what a closed tour must add because its dearest dimension is
// a line: of 2(k-1) notches, the counting bound has only k. Each other notch
// lengthens a jump, or is a step that costs lead more than the next dimension's.
func (g *Grid) wayBack(d *dimension, lead int64) *big.Int {
	perNotch := lead
	for _, axis := range d.axes {
		if g.model.Axes[axis].Shape != cost.Line {
			return new(big.Int)
		}
	}
	if !g.model.Strict {
		perNotch = min(lead, d.slope())
	}
	return new(big.Int).Mul(big.NewInt(perNotch), big.NewInt(int64(d.size-2)))
}

// slope returns the least that a further notch adds to a jump along a line.
func (d *dimension) slope() int64 {
	if !d.even || d.size < 3 {
		return 0
	}
	return d.change(0, 2) - d.change(0, 1)
}

// paysByNotch reports whether a step pays the cheapest change of d for each notch that d moves.
func (g *Grid) paysByNotch(d *dimension) bool {
	return g.model.Strict || !g.model.Simultaneous && len(d.axes) == 1 && d.slope() == d.cheapest()
}

// cheapestEntry returns a cost that the way to no point is below.
func (g *Grid) cheapestEntry() (total int64) {
	for i := range g.model.Axes {
		axis := &g.model.Axes[i]
		least := min(axis.Entry(0), axis.Entry(axis.Size-1))
		for notch := range int32(len(axis.Places)) {
			least = min(least, axis.Entry(notch))
		}
		if origin := axis.Origin; origin != nil {
			least = min(least, axis.Entry(min(max(origin.Below, 0), axis.Size-1)), axis.Entry(min(max(origin.Above, 0), axis.Size-1)))
		}
		total = g.model.Join(total, least)
	}
	return total
}
