package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file orders and bounds grids with one-way lines inside other axes.
//
// Whatever such a line rises, it must fall again. So the cost of the fall may be charged
// to the rise instead, and then a return is free. A return that reaches a new point is
// therefore a step saved, and the best orders have as many of those as they can.

// maxSpiralPasses limits the passes of a Spiral, each of which is a box.
const maxSpiralPasses = 1 << 17

// Spirals returns routes in which one-way lines follow the modular Gray code: each pass
// begins where the last one ended, and makes its return on the way.
func (g *Grid) Spirals() (routes []Route) {
	for _, dims := range g.nestings() {
		route, spirals := g.route(nil), false
		for i, l := range g.snake(dims)[0].loops {
			if i == 0 || !l.dim.rewinds || !l.dim.even || route.Len().Cmp(big.NewInt(maxSpiralPasses)) > 0 {
				route = route.nest(l)
				continue
			}
			l.rewinds = false
			route, spirals = route.turning(l), true
		}
		if spirals {
			routes = append(routes, route)
		}
	}
	return routes
}

// turning nests a loop in a route, so that each pass begins at the notch where the last ended.
func (r Route) turning(turn loop) (nested Route) {
	for point := range Points(r.Tiles()) {
		nested = append(nested, box{coord.Append([]coord.Notch(nil), point), []loop{turn}})
		turn.from = turn.last()
	}
	return nested
}

// An amortized dimension has some of its cost for each notch that it falls charged to the rise.
type amortized struct {
	size       int64
	rise, fall int64 // the cheapest change each way, before that
	most       int64 // the cost of a notch of falling; 0 unless it is a one-way line
	moved      int64
}

// oneWayBound returns a cost that the steps of no order are below. Any amounts moved
// give a true bound, and it tries those at which two prices meet.
func (g *Grid) oneWayBound() *big.Int {
	dims := make([]amortized, len(g.dims))
	for i, d := range g.dims {
		dims[i] = amortized{size: int64(d.size), rise: d.cheapest(), fall: d.cheapest()}
		if d.rewinds && d.even && d.shape == cost.Line && len(d.axes) == 1 && g.model.Adds(d.axes[0]) {
			dims[i].rise, dims[i].fall, dims[i].most = d.change(0, 1), d.change(1, 0), d.change(2, 0)-d.change(1, 0)
		}
	}
	best := new(big.Int)
	for _, share := range []int64{0, 1} {
		for i := range dims {
			dims[i].moved = share * dims[i].most
		}
		if bound := g.improveAmortized(dims); bound.Cmp(best) > 0 {
			best = bound
		}
	}
	return best
}

// maxAmortizedTrials keeps the bound quick on a grid of very many axes.
const maxAmortizedTrials = 500

// improveAmortized tries other amounts for one dimension after another, and returns the best bound.
func (g *Grid) improveAmortized(dims []amortized) *big.Int {
	best, trials := g.amortizedBound(dims), 0
	for i := range dims {
		d := &dims[i]
		amounts := []int64{0, d.most, (d.fall - d.rise) / 2}
		for _, price := range prices(dims) {
			amounts = append(amounts, price-d.rise, d.fall-price)
		}
		for _, amount := range amounts {
			if kept := d.moved; amount != kept && amount >= 0 && amount <= d.most && trials < maxAmortizedTrials {
				d.moved, trials = amount, trials+1
				if bound := g.amortizedBound(dims); bound.Cmp(best) > 0 {
					best = bound
				} else {
					d.moved = kept
				}
			}
		}
	}
	return best
}

// prices returns 0 and the prices of all changes, in rising order.
func prices(dims []amortized) []int64 {
	all := []int64{0}
	for _, d := range dims {
		all = append(all, d.rise+d.moved, d.fall-d.moved)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// amortizedBound is the counting bound at the amortized prices. For each price, it takes
// the dimensions whose rise costs at least that. The first visit to each of their
// settings is a step of that price too, unless a cheaper return can lead there.
func (g *Grid) amortizedBound(dims []amortized) *big.Int {
	bound, levels := new(big.Int), prices(dims)
	for j, price := range levels[1:] {
		settings := big.NewInt(1)
		for _, d := range dims {
			switch {
			case d.rise+d.moved < price:
			case d.fall-d.moved < price:
				settings.Mul(settings, big.NewInt(d.size-1))
			default:
				settings.Mul(settings, big.NewInt(d.size))
			}
		}
		steps := settings.Sub(settings, big.NewInt(1))
		bound.Add(bound, steps.Mul(steps, big.NewInt(price-levels[j])))
	}
	for _, d := range dims {
		if !g.model.Closed { // the last rise need never be undone
			bound.Sub(bound, big.NewInt(d.moved*(d.size-1)))
		}
	}
	return bound
}
