package grid

import (
	"iter"
	"math/big"

	"example.com/hapax/tour/internal/coord"
)

// A Run says when a part of a route is at some notches of an axis. Each of them has as
// many points, and the sum of those points' ranks changes evenly from notch to notch.
type Run struct {
	Low, Count coord.Notch
	Points     *big.Int // at each notch
	Ranks      *big.Int // their sum, at Low
	Slope      *big.Int // what each further notch adds to that
}

// Runs yields runs that together have each point of the route once. It never walks the points.
func (r Route) Runs(axis int) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		offset := new(big.Int)
		for _, b := range r {
			for _, run := range b.runs(axis, offset) {
				if !yield(run) {
					return
				}
			}
			offset.Add(offset, b.len())
		}
	}
}

// runs returns those of a box whose first point has the rank offset.
func (b box) runs(axis int, offset *big.Int) []Run {
	size, passes := b.len(), big.NewInt(1)
	// twiceMean is twice the mean rank in the box.
	twiceMean := new(big.Int).Lsh(offset, 1)
	twiceMean.Add(twiceMean, size).Sub(twiceMean, big.NewInt(1))
	for _, l := range b.loops {
		count := big.NewInt(int64(l.count))
		if !l.dim.has(axis) {
			passes.Mul(passes, count)
			continue
		}
		points := new(big.Int).Quo(size, count)
		stay := new(big.Int).Quo(points, passes) // the points at one notch in one pass
		if l.spirals || l.dim.table != nil {
			return l.runsByNotch(axis, passes, stay, twiceMean)
		}
		// A pass back cancels the slope of a pass forth.
		if !l.rewinds {
			passes.SetUint64(uint64(passes.Bit(0)))
		}
		slope := stay.Mul(stay, stay).Mul(stay, passes)
		// part returns the run of some steps of the loop, which do not wrap.
		part := func(first, steps coord.Notch) Run {
			if l.step < 0 {
				first += steps - 1
			}
			ranks := new(big.Int).Mul(slope, big.NewInt(2*int64(first)-int64(l.count-1)))
			ranks.Add(ranks, new(big.Int).Mul(points, twiceMean)).Rsh(ranks, 1)
			return Run{l.at(first), steps, points, ranks, new(big.Int).Mul(slope, big.NewInt(int64(l.step)))}
		}
		if !l.wraps() {
			return []Run{part(0, l.count)}
		}
		before := max(l.index(0), l.index(l.dim.size-1))
		return []Run{part(0, before), part(before, l.count-before)}
	}
	ranks := twiceMean.Mul(twiceMean, size)
	return []Run{{b.base[axis], 1, size, ranks.Rsh(ranks, 1), new(big.Int)}}
}

// runsByNotch returns a run for each notch of an axis whose loop spirals, or goes
// through a table. Each step of its passes stays for so many points.
func (l loop) runsByNotch(axis int, passes, stay, twiceMean *big.Int) []Run {
	// For each notch, the steps of a pass that are at it, and twice their summed offsets from the middle.
	size := l.dim.model.Axes[axis].Size
	steps, offsets := make([]int64, size), make([]int64, size)
	counted, times := int64(1), passes
	if l.spirals {
		// The offsets of a whole period cancel.
		counted, times = new(big.Int).Mod(passes, big.NewInt(l.period())).Int64(), big.NewInt(1)
	}
	for i := range l.count {
		steps[l.dim.notchOf(axis, l.at(i))]++
		for pass := range counted {
			offsets[l.dim.notchOf(axis, l.after(pass).at(i))] += 2*int64(i) - int64(l.count-1)
		}
	}
	var runs []Run
	for notch := range size {
		if steps[notch] > 0 {
			points, ranks := big.NewInt(steps[notch]), big.NewInt(offsets[notch])
			points.Mul(points, passes).Mul(points, stay)
			ranks.Mul(ranks, times).Mul(ranks, stay).Mul(ranks, stay)
			ranks.Add(ranks, new(big.Int).Mul(points, twiceMean)).Rsh(ranks, 1)
			runs = append(runs, Run{notch, 1, points, ranks, new(big.Int)})
		}
	}
	return runs
}
