package grid

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// Best returns the cheapest route that the constructions give. It breaks a
// strict or one-way rule only if all of them do.
func (g *Grid) Best() Route {
	nearest := make([]coord.Notch, len(g.model.Axes))
	for _, d := range g.dims {
		d.set(nearest, d.nearest())
	}
	if g.model.Closed {
		return g.bestCycle(maxPeels).startingAt(nearest)
	}
	best := selection{model: g.model}
	for _, dims := range g.nestings() {
		best.offer(g.snake(dims))
	}
	// A snake begins at a corner, but a cycle can begin wherever the rig stands.
	if g.model.HasOrigin() && !best.reached(g.Bound()) {
		cycle := g.bestCycle(maxPeels)
		best.offer(cycle.startingAt(nearest))
		best.offer(cycle.reversed().startingAt(nearest))
	}
	return best.route
}

// Rising returns the snake with the one-way axes outermost. If there is just
// one, it never falls, whichever points are left out.
func (g *Grid) Rising() Route { return g.snake(oneWayFirst(g.dearestFirst(true))) }

// snake returns the reflected Gray code, from the corner nearest to the origin.
func (g *Grid) snake(dims []*dimension) Route {
	loops := make([]loop, len(dims))
	odd := true // the passes of the next loop
	for i, d := range dims {
		loops[i] = d.pass()
		switch up, down := loops[i], loops[i].reversed(); {
		case d.oneWay():
		case d.directed() && (odd || d.shape == cost.Ring):
			// One direction is cheaper, and a ring can keep to it.
			if g.passCost(down)+d.entry(down.from) < g.passCost(up)+d.entry(up.from) {
				loops[i] = down
			}
			loops[i].rewinds = d.shape == cost.Ring && i > 0 && d.change(loops[i].last(), loops[i].from) < g.passCost(loops[i].reversed())-g.passCost(loops[i])
		case d.shape != cost.Line && d.change(d.size-1, 0) <= d.change(0, 1):
			loops[i].from = d.nearest()
		case d.entry(d.size-1) < d.entry(0):
			loops[i] = down
		}
		odd = odd && d.size%2 == 1
	}
	return g.route(loops)
}

// passCost returns the cost of one pass of a loop, up to the most that can be added to.
func (g *Grid) passCost(l loop) int64 {
	tally := g.model.NewTally()
	g.route([]loop{l})[0].addTo(tally)
	if tally.Cost.BitLen() > 61 {
		return 1 << 61
	}
	return tally.Cost.Int64()
}

// nestings returns the orders of the dimensions that are worth a try, outermost first.
func (g *Grid) nestings() [][]*dimension {
	best := g.dearestFirst(true)
	nestings := [][]*dimension{best}
	if g.model.HasOneWay() {
		// A rewind is free if it hides in a dearer move, and barred if steps are strict.
		nestings = append(nestings, g.dearestFirst(false), oneWayFirst(best))
	}
	// The outermost dimension need only go its cheaper way.
	for i, d := range best {
		if i > 0 && d.directed() {
			nestings = append(nestings, slices.Concat(best[i:i+1], best[:i], best[i+1:]))
		}
	}
	return nestings
}

// dearestFirst sorts the dimensions by the cost of a pass, for each notch of it.
// Swapping two neighbours of that order never makes a snake cheaper.
func (g *Grid) dearestFirst(countRewinds bool) []*dimension {
	perNotch := make(map[*dimension]*big.Rat)
	for _, d := range g.dims {
		tally := g.model.NewTally()
		g.route([]loop{d.pass()})[0].addTo(tally)
		if d.rewinds && countRewinds {
			tally.Cost.Add(&tally.Cost, big.NewInt(d.change(d.size-1, 0)))
		}
		notches := int64(d.size - 1)
		if d.directed() && !d.rewinds {
			g.route([]loop{d.pass().reversed()})[0].addTo(tally)
			notches *= 2
		}
		perNotch[d] = new(big.Rat).SetFrac(&tally.Cost, big.NewInt(notches))
	}
	return slices.SortedStableFunc(slices.Values(g.dims), func(a, b *dimension) int { return perNotch[b].Cmp(perNotch[a]) })
}

func oneWayFirst(dims []*dimension) []*dimension {
	place := func(d *dimension) int {
		if d.rewinds {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(dims), func(a, b *dimension) int { return cmp.Compare(place(a), place(b)) })
}

func (d *dimension) oneWay() bool {
	return slices.ContainsFunc(d.axes, func(axis int) bool { return d.model.Axes[axis].OneWay })
}

// directed reports whether a pass may cost more one way than the other.
func (d *dimension) directed() bool {
	return slices.ContainsFunc(d.axes, func(axis int) bool { return d.model.Axes[axis].Back != nil || d.model.Axes[axis].Matrix != nil })
}

// bestCycle returns the cheapest closed tour among the nestings, each also with
// a dimension moved to the front where that helps to close it. A strict tour
// cannot jump, so it may also be peeled, that many times over.
func (g *Grid) bestCycle(peels int) Route {
	model := g.model.Unanchored()
	model.Closed = true
	best := selection{model: model}
	bound := (&Grid{model, g.dims}).Bound()
	for _, dims := range g.nestings() {
		for _, variant := range promotions(dims) {
			if best.offer(g.cycle(model, variant)); best.reached(bound) {
				return best.route
			}
		}
	}
	if model.Strict {
		best.offer(g.peeled(model, g.dearestFirst(true), peels))
	}
	if slices.ContainsFunc(g.dims, (*dimension).directed) {
		best.offer(best.route.reversed())
		best.offer(g.snake(g.dearestFirst(true)))
	}
	return best.route
}

// promotions returns dims, and the orders with one of these in first or second
// place: the second dimension, the first of even size, the first that wraps.
func promotions(dims []*dimension) [][]*dimension {
	orders := [][]*dimension{dims}
	for _, from := range []int{
		slices.IndexFunc(dims, func(d *dimension) bool { return d.size%2 == 0 }),
		slices.IndexFunc(dims, func(d *dimension) bool { return d.shape != cost.Line }),
		min(1, len(dims)-1),
	} {
		for to := range min(from, 2) {
			order := slices.Insert(slices.Delete(slices.Clone(dims), from, from+1), to, dims[from])
			if !slices.ContainsFunc(orders, func(seen []*dimension) bool { return slices.Equal(seen, order) }) {
				orders = append(orders, order)
			}
		}
	}
	return orders
}

// Closable reports whether a strict cycle exists, one-way axes aside.
func (g *Grid) Closable() bool {
	if len(g.dims) == 1 {
		return g.dims[0].shape != cost.Line || g.dims[0].size == 2
	}
	return len(g.dims) == 0 || slices.ContainsFunc(g.dims, func(d *dimension) bool { return !d.oddLine() })
}
