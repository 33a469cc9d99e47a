package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// Tally prices a route under a model, ends included, without walking its points.
func (r Route) Tally(model *cost.Model) *cost.Tally {
	tally := model.NewTally()
	for i, b := range r {
		if i > 0 {
			tally.Add(r[i-1].last(), b.first())
		}
		b.addTo(tally)
	}
	if len(r) > 0 {
		tally.AddEnds(r.first(), r.last())
	}
	return tally
}

// addTo counts the steps inside a box. A loop makes as many passes as the loops
// around it have points, and its steps also rewind the loops inside that do so.
func (b box) addTo(tally *cost.Tally) {
	from, to := b.first(), b.first()
	for _, l := range b.loops {
		if l.rewinds {
			l.dim.set(from, l.last())
		}
	}
	passes := big.NewInt(1)
	for _, l := range b.loops {
		if back := new(big.Int).Rsh(passes, 1); l.spirals {
			l.addSpiralTo(tally, from, to, passes)
		} else {
			l.addTo(tally, from, to, new(big.Int).Sub(passes, back))
			l.after(1).addTo(tally, from, to, back)
		}
		l.dim.set(from, l.from)
		l.dim.set(to, l.from)
		passes.Mul(passes, big.NewInt(int64(l.count)))
	}
}

// addSpiralTo is addTo for a spiral. Each pass takes every step round the dimension but
// the one into its own start, which is one notch lower each time.
func (l loop) addSpiralTo(tally *cost.Tally, from, to []coord.Notch, passes *big.Int) {
	for pass := range l.period() {
		starting := l.after(pass)
		l.dim.set(from, starting.last())
		l.dim.set(to, starting.from)
		times := big.NewInt(l.period() - 1 - pass)
		times.Add(times, passes).Quo(times, big.NewInt(l.period()))
		if times.Sub(passes, times).Sign() > 0 {
			tally.AddTimes(from, to, times)
		}
	}
}

// addTo counts the steps of some passes. From and to give the other axes.
func (l loop) addTo(tally *cost.Tally, from, to []coord.Notch, passes *big.Int) {
	add := func(a, b, times coord.Notch) {
		if times > 0 && passes.Sign() > 0 {
			l.dim.set(from, a)
			l.dim.set(to, b)
			all := big.NewInt(int64(times))
			tally.AddTimes(from, to, all.Mul(all, passes))
		}
	}
	if !l.dim.even {
		for i := range l.count - 1 {
			add(l.at(i), l.at(i+1), 1)
		}
		return
	}
	// One step stands for all but the wrap. It is the highest, because
	// a one-way axis may fall to its lowest notch but to no other.
	plain, top := l.count-1, max(l.from, l.last())
	if l.wraps() {
		plain, top = plain-1, l.dim.size-1
	}
	step, wrap := []coord.Notch{top - 1, top}, []coord.Notch{top, 0}
	if l.step < 0 {
		slices.Reverse(step)
		slices.Reverse(wrap)
	}
	add(step[0], step[1], plain)
	if l.wraps() {
		add(wrap[0], wrap[1], 1)
	}
}

// A selection keeps the cheapest of the routes offered, and the first among equals.
type selection struct {
	model *cost.Model
	route Route
	tally *cost.Tally
}

// offer proposes a route. It may be nil, for a construction that does not apply.
func (c *selection) offer(route Route) {
	if route == nil {
		return
	}
	if tally := route.Tally(c.model); c.route == nil || tally.Beats(c.tally) {
		c.route, c.tally = route, tally
	}
}

// reached reports whether the best route is allowed and costs no more than bound.
func (c *selection) reached(bound *big.Int) bool {
	return c.route != nil && c.tally.Allowed() && c.tally.Cost.Cmp(bound) <= 0
}
