package grid

import (
	"math/big"
	"slices"
	"sort"

	"example.com/hapax/tour/internal/cost"
)

// This file bounds grids with one-way lines, by amortization. Whatever such a line rises,
// it must fall again. So any part of the cost of the fall may be charged to the rise
// instead. If all of it is, a return is free, and the question is how many steps can be returns.

// An amortized dimension has some of its cost for each notch that it falls charged to the rise.
type amortized struct {
	size       int64
	rise, fall int64 // the cheapest change each way, before that
	maxMoved   int64 // the cost of a notch of falling; 0 unless it is a one-way line
	moved      int64
}

// oneWayBound returns a cost that the steps of no order are below. Any amounts moved
// give a true bound, and it tries those at which two prices meet.
func (g *Grid) oneWayBound() *big.Int {
	dims := make([]amortized, len(g.dims))
	for i, d := range g.dims {
		dims[i] = amortized{size: int64(d.size), rise: d.cheapest(), fall: d.cheapest()}
		if g.isOneWayLine(d) {
			dims[i].rise, dims[i].fall, dims[i].maxMoved = d.change(0, 1), d.change(1, 0), d.change(2, 0)-d.change(1, 0)
		}
	}
	best := g.blockBound(dims)
	for _, share := range []int64{0, 1} {
		for i := range dims {
			dims[i].moved = share * dims[i].maxMoved
		}
		best = cost.Larger(best, g.improveAmortized(dims))
	}
	for i, d := range dims {
		if d.isLine() && len(dims) > 1 && len(dims) <= maxLineBounds {
			best = cost.Larger(best, g.lineBound(dims, i))
		}
	}
	return best
}

// isOneWayLine reports whether a dimension is a single one-way line that is paid by the notch.
func (g *Grid) isOneWayLine(d *dimension) bool {
	return d.rewinds && d.even && d.shape == cost.Line && len(d.axes) == 1 && g.model.Adds(d.axes[0])
}

// These keep the bound quick on a grid of very many axes.
const maxAmortizedTrials, maxLineBounds = 500, 30

// improveAmortized tries other amounts for one dimension after another, and returns the best bound.
func (g *Grid) improveAmortized(dims []amortized) *big.Int {
	best, trials := g.amortizedBound(dims), 0
	for i := range dims {
		d := &dims[i]
		amounts := []int64{0, d.maxMoved, (d.fall - d.rise) / 2}
		for _, price := range prices(dims) {
			amounts = append(amounts, price-d.rise, d.fall-price)
		}
		for _, amount := range amounts {
			if kept := d.moved; amount != kept && amount >= 0 && amount <= d.maxMoved && trials < maxAmortizedTrials {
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

// amortizedBound is the counting bound at the amortized prices. For each price, it counts
// the changes that must cost at least that.
func (g *Grid) amortizedBound(dims []amortized) *big.Int {
	bound, levels := new(big.Int), prices(dims)
	for j, price := range levels[1:] {
		changes := dearChanges(dims, price)
		bound.Add(bound, changes.Mul(changes, big.NewInt(price-levels[j])))
	}
	for _, d := range dims {
		bound.Sub(bound, big.NewInt(d.moved*g.lastRise(d)))
	}
	return bound
}

// dearChanges returns how many changes of at least some price any order has. It must show
// every setting of the dimensions whose rise costs that much, and only a cheaper return
// can lead to one for less.
//
// Call a setting even if an even number of the dimensions with such returns are at their
// lowest. Only a return or a rise from the lowest changes that parity, and each return but
// the first undoes such a rise. So there is a dear change for each step into an even setting.
func dearChanges(dims []amortized, price int64) *big.Int {
	all, evenLessOdd, returning := big.NewInt(1), big.NewInt(1), int64(0)
	for _, d := range dims {
		if d.rise+d.moved < price {
			continue
		}
		all.Mul(all, big.NewInt(d.size))
		if d.fall-d.moved < price {
			d.size, returning = d.size-2, returning+1
		}
		evenLessOdd.Mul(evenLessOdd, big.NewInt(d.size))
	}
	even := all.Add(all, evenLessOdd).Rsh(all, 1)
	// One return of each dimension needs no rise, and that can spare every other one a dear change.
	return even.Sub(even, big.NewInt(1+returning/2))
}

// lineBound returns a cost that the steps of no order are below, from the ways to cover
// each line of one dimension. An order that comes to a line m times pays for m-1 changes
// of the others that the counting bound lacks. One that comes just once cannot have a
// cheap return: it must rise all the way, or else return from the top.
func (g *Grid) lineBound(dims []amortized, along int) *big.Int {
	d, others := dims[along], slices.Delete(slices.Clone(dims), along, along+1)
	lines, revisit := big.NewInt(1), others[0].rise
	for i, other := range others {
		others[i].moved, revisit = 0, min(revisit, other.rise, other.fall)
		lines.Mul(lines, big.NewInt(other.size))
	}
	// Amounts are in parts of a unit, since the best to move is often a fraction.
	parts := 8 * d.size
	times := func(a *big.Int, n int64) *big.Int { return new(big.Int).Mul(a, big.NewInt(n)) }
	sum := func(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }
	whole := func(cost int64) *big.Int { return times(big.NewInt(cost), parts) }
	lineCosts := func(share int64) *big.Int {
		moved := times(big.NewInt(d.maxMoved), share)
		rise, lowReturn := sum(whole(d.rise), moved), sum(whole(d.fall), times(moved, -1))
		topReturn := sum(lowReturn, times(sum(whole(d.maxMoved), times(moved, -1)), d.size-2))
		visits := func(m int64) *big.Int { return sum(times(rise, d.size-1-m), times(whole(revisit), m-1)) }
		least := slices.MinFunc([]*big.Int{
			sum(visits(1), rise), sum(visits(1), topReturn),
			sum(visits(2), rise), sum(visits(2), lowReturn), // the cost is linear in m from here to the next row
			sum(visits(d.size-1), rise), sum(visits(d.size-1), lowReturn),
			times(whole(revisit), d.size-1),
		}, (*big.Int).Cmp)
		return sum(least.Mul(least, lines), times(moved, -g.lastRise(d)))
	}
	// The cost is concave in the share that is moved.
	share := sort.Search(int(parts), func(share int) bool { return lineCosts(int64(share)+1).Cmp(lineCosts(int64(share))) <= 0 })
	bound := lineCosts(int64(share))
	return bound.Div(bound, big.NewInt(parts)).Add(bound, g.amortizedBound(others))
}

// lastRise returns the notches that a dimension may rise and never fall again.
func (g *Grid) lastRise(d amortized) int64 {
	if g.model.Closed {
		return 0
	}
	return d.size - 1
}
