package grid

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file strengthens the counting bound with what holds only on a full grid:
// parity, and the way back along a line.

// Bound returns a cost that no order of the whole grid is below.
func (g *Grid) Bound() *big.Int {
	bound := new(big.Int)
	if g.model.HasOneWay() {
		bound = g.oneWayBound()
	}
	for _, relaxed := range g.model.Relaxations() {
		steps := g.under(relaxed.Model).stepsBound()
		bound = cost.Larger(bound, steps.Sub(steps, big.NewInt(relaxed.Rebate)))
	}
	return bound.Add(bound, big.NewInt(g.model.Combine(func(axis int) int64 { return cheapestEntry(&g.model.Axes[axis]) })))
}

// under returns the same grid under another model.
func (g *Grid) under(model *cost.Model) *Grid {
	var groups [][]int
	for _, d := range g.dims {
		groups = append(groups, d.axes)
	}
	return New(model, groups)
}

// stepsBound is Bound without the entry, for a model of Symmetric axes.
func (g *Grid) stepsBound() *big.Int {
	dims := slices.SortedStableFunc(slices.Values(g.dims), func(a, b *dimension) int { return cmp.Compare(b.cheapest(), a.cheapest()) })
	levels, settings := make([]cost.Level, len(dims)+1), big.NewInt(1)
	for j, d := range dims {
		settings = new(big.Int).Mul(settings, big.NewInt(int64(d.size)))
		levels[j] = cost.Level{Cheapest: d.cheapest(), Settings: settings}
	}
	bound := g.model.Bound(levels[:len(dims)])
	for j := 0; g.model.Closed && j < len(dims); j++ {
		bound.Add(bound, g.closing(dims[:j+1], dims[j+1:], levels[j].Cheapest-levels[j+1].Cheapest))
	}
	for i := range g.model.Axes {
		if g.model.Adds(i) {
			bound.Add(bound, g.model.Axes[i].Unevenness())
		}
	}
	return bound
}

// closing returns what a closed tour must add to one step for each setting of
// the dearer dimensions, whose steps cost at least lead more than the cheaper ones'.
func (g *Grid) closing(dearer, cheaper []*dimension, lead int64) *big.Int {
	odd := !slices.ContainsFunc(dearer, func(d *dimension) bool { return d.size%2 == 0 })
	lines := !slices.ContainsFunc(dearer, func(d *dimension) bool { return d.shape != cost.Line || !g.paysByNotch(d) })
	extra := new(big.Int)
	switch {
	case len(dearer) == 1:
		extra = g.wayBack(dearer[0], lead)
	case odd && lines:
		// On lines a closed tour moves an even number of notches.
		extra.SetInt64(lead)
	}
	if odd && g.model.Strict && len(cheaper) == 1 && cheaper[0].shape == cost.Line {
		// The tour crosses each gap of the last line an even number of times, so one
		// of the odd number of settings does not cross it, and takes a dearer step.
		idle := new(big.Int).Mul(big.NewInt(lead), big.NewInt(int64(cheaper[0].size-1)))
		return cost.Larger(extra, idle)
	}
	return extra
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
	return g.model.Strict || g.model.Adds(d.axes[0]) && len(d.axes) == 1 && d.slope() == d.cheapest()
}

// cheapestEntry returns a cost that the way to no notch is below. It prices a matrix by its cheapest change.
func cheapestEntry(a *cost.Axis) int64 {
	axis := *a
	if axis.Matrix != nil {
		axis.Settle, axis.Matrix = axis.Settle+axis.Matrix.Cheapest(), nil
	}
	least := min(axis.Entry(0), axis.Entry(axis.Size-1))
	for notch := range coord.Notch(len(axis.Places)) {
		least = min(least, axis.Entry(notch))
	}
	if origin := axis.Origin; origin != nil {
		least = min(least, axis.Entry(min(max(origin.Below, 0), axis.Size-1)), axis.Entry(min(max(origin.Above, 0), axis.Size-1)))
	}
	return least
}
