package search

import "example.com/hapax/tour/internal/subsets"

// MaxExact is the size of the largest problem that is solved exactly.
const MaxExact = subsets.MaxStops

// solveExactly returns the best order of the stops, and its total.
func (p problem) solveExactly() (order []int32, total int64) {
	exact := subsets.Problem{Stops: len(p.stops)}
	for to, stop := range p.stops {
		for from := range p.stops {
			exact.Into[to][from] = p.Step(p.stops[from], stop)
		}
		if !p.Closed {
			exact.Entry[to] = p.Entry(stop)
		} else if to > 0 {
			exact.Entry[to] = subsets.Barred // a cycle may as well begin at the first
		}
	}
	if p.Closed {
		exact.Exit = exact.Into[0]
	}
	return exact.Solve()
}
