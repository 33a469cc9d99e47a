package rules

import (
	"math"
	"math/bits"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file finds the cheapest order of a few points by Bellman, Held and Karp's
// dynamic programme over subsets. Whether a step keeps the rules depends only on its
// two ends and on the set of points visited, so the rules fit into that programme.

// MaxExact is the most points that Exact takes.
const MaxExact = 16

// A subset has a bit for each point.
type subset uint32

type programme struct {
	points cost.Points
	price  [MaxExact][MaxExact]int64 // from and to; unreached if the step is not allowed
	// finished lists, for each step, the blocks and lines that it must not leave partly visited.
	finished [MaxExact][MaxExact][]subset

	reference *Reference
	out, back [MaxExact]int64 // the ways from and to the reference
}

const unreached = math.MaxInt64

// Exact returns the cheapest order that keeps the rules, or nil if there is none.
// If the reference is not nil, the ways to it and back count. The model must be Coarse.
func (s *Set) Exact(model *cost.Model, points cost.Points, reference []coord.Notch) (order []int32) {
	p := s.newProgramme(model, points)
	n := int32(points.Len())
	var entry, exit [MaxExact]int64
	for i := range n {
		if entry[i] = model.EntryPrice(points.At(i)); !model.AllowsEntry(points.At(i)) {
			entry[i] = unreached
		}
		if reference != nil {
			p.out[i], p.back[i] = priceOf(model, reference, points.At(i)), priceOf(model, points.At(i), reference)
		}
	}
	if reference != nil {
		p.reference, entry, exit = s.Reference, p.out, p.back
	}
	table := make([]int64, int(n)<<n)
	if !model.Closed || reference != nil {
		order, _ = p.solve(table, entry, exit)
		return order
	}
	best := int64(unreached)
	for first := range n {
		var only [MaxExact]int64
		for i := range n {
			only[i], exit[i] = unreached, p.price[i][first]
		}
		only[first] = entry[first]
		if found, total := p.solve(table, only, exit); total < best {
			order, best = found, total
		}
	}
	return order
}

func (s *Set) newProgramme(model *cost.Model, points cost.Points) *programme {
	p := &programme{points: points}
	all := upTo(points.Len())
	require := func(columns []int, applies func(from, to []coord.Notch) bool) {
		for _, part := range Partition(points, all, columns) {
			var members subset
			for _, i := range part {
				members |= 1 << i
			}
			for _, i := range all {
				for _, j := range all {
					if len(part) > 1 && applies(points.At(i), points.At(j)) {
						p.finished[i][j] = append(p.finished[i][j], members)
					}
				}
			}
		}
	}
	for _, columns := range s.Blocks() {
		require(columns, func(from, to []coord.Notch) bool { return !Agree(from, to, columns) })
	}
	for _, pass := range s.Passes {
		require(pass.Line, func(from, to []coord.Notch) bool { return pass.Phase(to) < pass.Phase(from) })
	}
	for _, i := range all {
		for _, j := range all {
			p.price[i][j] = priceOf(model, points.At(i), points.At(j))
		}
	}
	return p
}

func priceOf(model *cost.Model, from, to []coord.Notch) int64 {
	if !model.Allows(from, to) {
		return unreached
	}
	return model.Price(from, to)
}

// step returns the cost of going on from the last of the visited points.
func (p *programme) step(visited subset, from, to int) int64 {
	for _, part := range p.finished[from][to] {
		if seen := visited & part; seen != 0 && seen != part {
			return unreached
		}
	}
	if r := p.reference; r != nil && r.Every > 0 && int64(bits.OnesCount32(uint32(visited)))%r.Every == 0 {
		return add(p.back[from], p.out[to])
	}
	return p.price[from][to]
}

func add(a, b int64) int64 {
	if a == unreached || b == unreached {
		return unreached
	}
	return a + b
}

// solve fills the table with the cost of visiting each subset and ending at each of
// its points, and traces the best order back through it.
func (p *programme) solve(table []int64, entry, exit [MaxExact]int64) (order []int32, total int64) {
	n := p.points.Len()
	all := subset(1)<<n - 1
	at := func(visited subset, last int) *int64 { return &table[int(visited)*n+last] }
	for i := range table {
		table[i] = unreached
	}
	for i := range n {
		*at(1<<i, i) = entry[i]
	}
	for visited := range all {
		for from := range n {
			sofar := *at(visited, from)
			for left := all &^ visited; left != 0 && sofar != unreached; left &= left - 1 {
				to := bits.TrailingZeros32(uint32(left))
				best := at(visited|1<<to, to)
				*best = min(*best, add(sofar, p.step(visited, from, to)))
			}
		}
	}
	last, total := 0, int64(unreached)
	for i := range n {
		if sum := add(*at(all, i), exit[i]); sum <= total {
			last, total = i, sum
		}
	}
	for visited := all; visited != 0 && total != unreached; {
		order = append(order, int32(last))
		wanted, to := *at(visited, last), last
		visited &^= 1 << to
		for last = n - 1; last > 0 && add(*at(visited, last), p.step(visited, last, to)) != wanted; {
			last--
		}
	}
	slices.Reverse(order)
	return order, total
}
