// Package subsets finds the cheapest path through a few stops by Bellman, Held and
// Karp's dynamic programme: the cheapest way through a set of stops that ends at one of
// them follows from those through the same set without that one.
package subsets

import (
	"math/bits"
	"slices"
)

const (
	// MaxStops is the size of the largest problem. It takes 8 MB.
	MaxStops = 16
	// Barred is the cost of a way that may not be taken. So is the sum of two costs, if either is.
	Barred = 1 << 60
)

// A Set has a bit for each stop.
type Set uint32

// Costs has a cost for each stop.
type Costs [MaxStops]int64

// A Problem is some stops, and the costs of the ways to, between and from them.
type Problem struct {
	Stops       int
	Entry, Exit Costs           // of beginning and of ending at each stop
	Into        [MaxStops]Costs // of the step into each stop, from each other
	// Step, if not nil, takes the place of Into, for costs that depend on the stops visited.
	Step func(visited Set, from, to int) int64

	cheapest []Costs // by the set of stops, and the last of them
}

// Solve returns the cheapest order and its cost, or nil and Barred if there is none.
func (p *Problem) Solve() (order []int32, total int64) {
	all := Set(1)<<p.Stops - 1
	if len(p.cheapest) != int(all)+1 {
		p.cheapest = make([]Costs, all+1)
	}
	for set := range all + 1 {
		for rest := set; rest != 0; rest &= rest - 1 {
			if last := rest.first(); set == 1<<last {
				p.cheapest[set][last] = p.Entry[last]
			} else {
				_, p.cheapest[set][last] = p.before(set^1<<last, last)
			}
		}
	}
	last, total := p.bestEnd(all, &p.Exit)
	if total >= Barred {
		return nil, Barred
	}
	for set := all; set != 0; last, _ = p.before(set, last) {
		order, set = append(order, int32(last)), set^1<<last
	}
	slices.Reverse(order)
	return order, total
}

// before returns the best stop of a set from which to go on to another, and the total with that step.
func (p *Problem) before(visited Set, to int) (from int, total int64) {
	if p.Step == nil {
		return p.bestEnd(visited, &p.Into[to])
	}
	var steps Costs
	for rest := visited; rest != 0; rest &= rest - 1 {
		if from := rest.first(); p.cheapest[visited][from] < Barred {
			steps[from] = p.Step(visited, from, to)
		}
	}
	return p.bestEnd(visited, &steps)
}

// bestEnd returns the best stop of a set to end at, if each has a further cost, and the total with that.
func (p *Problem) bestEnd(set Set, further *Costs) (best int, least int64) {
	least = Barred
	sofar := &p.cheapest[set]
	for rest := set; rest != 0; rest &= rest - 1 {
		stop := rest.first()
		if sum := sofar[stop] + further[stop]; sum <= least {
			best, least = stop, sum
		}
	}
	return best, least
}

// first returns the lowest stop of a set. The mask spares its callers a bounds check.
func (s Set) first() int { return bits.TrailingZeros32(uint32(s)) & (MaxStops - 1) }
