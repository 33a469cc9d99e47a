package rules

import (
	"math/bits"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/subsets"
)

// This file finds the cheapest order of a few points by the dynamic programme of package
// subsets. Whether a step keeps the rules depends only on its two ends and on the set of
// points visited, so the rules fit into that programme.

// MaxExact is the most points that Exact takes.
const MaxExact = subsets.MaxStops

type programme struct {
	subsets.Problem
	// finished lists, for each step, the blocks and lines that it must not leave partly visited.
	finished [MaxExact][MaxExact][]subsets.Set
	every    int64 // how many points come between two references; 0 if none interrupts them
}

// Exact returns the cheapest order that keeps the rules, or nil if there is none.
// If the reference is not nil, the ways to it and back count. The model must be Coarse.
func (s *Set) Exact(model *cost.Model, points cost.Points, reference []coord.Notch) (order []int32) {
	p := s.newProgramme(model, points)
	for i := range int32(p.Stops) {
		switch point := points.At(i); {
		case reference != nil:
			p.Entry[i], p.Exit[i], p.every = priceOf(model, reference, point), priceOf(model, point, reference), s.Reference.Every
		case model.AllowsEntry(point):
			p.Entry[i] = model.EntryPrice(point)
		default:
			p.Entry[i] = subsets.Barred
		}
	}
	if !model.Closed || reference != nil {
		order, _ = p.Solve()
		return order
	}
	entry, best := p.Entry, int64(subsets.Barred)
	for first := range p.Stops {
		for i := range p.Stops {
			p.Entry[i] = subsets.Barred
		}
		p.Entry[first], p.Exit = entry[first], p.Into[first]
		if found, total := p.Solve(); total < best {
			order, best = found, total
		}
	}
	return order
}

func (s *Set) newProgramme(model *cost.Model, points cost.Points) *programme {
	p := new(programme)
	p.Stops, p.Step = points.Len(), p.step
	all := points.Numbers()
	require := func(columns []int, applies func(from, to []coord.Notch) bool) {
		for _, part := range Partition(points, all, columns) {
			var members subsets.Set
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
			p.Into[j][i] = priceOf(model, points.At(i), points.At(j))
		}
	}
	return p
}

func priceOf(model *cost.Model, from, to []coord.Notch) int64 {
	if !model.Allows(from, to) {
		return subsets.Barred
	}
	return model.Price(from, to)
}

// step returns the cost of going on from the last of the visited points.
func (p *programme) step(visited subsets.Set, from, to int) int64 {
	for _, part := range p.finished[from][to] {
		if seen := visited & part; seen != 0 && seen != part {
			return subsets.Barred
		}
	}
	if p.every > 0 && int64(bits.OnesCount32(uint32(visited)))%p.every == 0 {
		return p.Exit[from] + p.Entry[to] // by way of the reference
	}
	return p.Into[to][from]
}
