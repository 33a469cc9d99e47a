// Package budget measures a search in steps, never in seconds, so that it ends
// at the same place on any machine.
package budget

import "example.com/hapax/cse/internal/optimize/rng"

// A Budget is what one attempt at a search is given.
type Budget struct {
	Seed  rng.Source
	Steps int

	// Report is told of steps as they are taken. It returns false to cancel.
	Report func(steps int) bool

	taken int
}

// Take notes some steps, and reports whether the search may go on.
func (b *Budget) Take(steps int) bool {
	b.taken += steps
	return b.Report(steps) && b.taken < b.Steps
}

// Left returns the fraction of the steps that remain.
func (b *Budget) Left() float64 { return max(0, float64(b.Steps-b.taken)/float64(b.Steps)) }
