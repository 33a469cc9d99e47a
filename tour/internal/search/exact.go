package search

import (
	"math/bits"
	"slices"
)

// This file solves small problems exactly, by Bellman, Held and Karp's dynamic
// programme: the cheapest way through a set of stops that ends at one of them follows
// from those through the same set without that one.

// MaxExact is the size of the largest problem that is solved exactly. It takes 8 MB.
const MaxExact = 16

// solveExactly returns the best order of the stops, and its total.
func (p problem) solveExactly() (order []int32, total int64) {
	n := len(p.stops)
	into := make([][MaxExact]int64, n) // the step into each stop, from each other
	for to := range into {
		for from := range n {
			into[to][from] = p.Step(p.stops[from], p.stops[to])
		}
	}
	cheapest := make([][MaxExact]int64, 1<<n) // by the set of stops, and the last of them
	// before returns the best stop of a set to take a step from, and the total with that step.
	before := func(set int, step *[MaxExact]int64) (best int, least int64) {
		least = infinite
		for rest := uint(set); rest != 0; rest &= rest - 1 {
			from := bits.TrailingZeros(rest) % MaxExact
			if sum := cheapest[set][from] + step[from]; sum <= least {
				best, least = from, sum
			}
		}
		return best, least
	}
	for set := range cheapest {
		for rest := uint(set); rest != 0; rest &= rest - 1 {
			switch last := bits.TrailingZeros(rest); {
			case set != 1<<last:
				_, cheapest[set][last] = before(set^1<<last, &into[last])
			case !p.Closed:
				cheapest[set][last] = p.Entry(p.stops[last])
			case last > 0:
				cheapest[set][last] = infinite // a cycle may as well begin at the first
			}
		}
	}
	set, step := 1<<n-1, new([MaxExact]int64)
	if p.Closed {
		step = &into[0]
	}
	_, total = before(set, step)
	for set != 0 {
		last, _ := before(set, step)
		order, set, step = append(order, int32(last)), set^1<<last, &into[last]
	}
	slices.Reverse(order)
	return order, total
}
