package cse

import (
	"context"

	"example.com/hapax/cse/internal/graph"
)

// Counts is a number of operations, by kind. Each + - * / is one. An integer
// power is its binary chain of multiplications, and a negative one adds a
// division. A call or any other power is one. A sign is free, as is a factor
// of 1 or -1, and the numbers in one product fold to one.
type Counts struct {
	Additions       int64 `json:"additions"` // and subtractions
	Multiplications int64 `json:"multiplications"`
	Divisions       int64 `json:"divisions"`
	Calls           int64 `json:"calls"` // and other powers, comparisons and conditionals
}

// Total returns the number of operations of all kinds.
func (c Counts) Total() int64 { return graph.Counts(c).Total() }

// Count returns the operations of an input as it is written.
func Count(ctx context.Context, in Input) (Counts, error) {
	p, err := in.read(ctx)
	if err == nil && p.source != nil && p.source.IsFragment() { // it declares little, and a count can do no harm
		in.Real, in.Pure = []string{"*"}, []string{"*"}
		p, err = in.read(ctx)
	}
	if err != nil {
		return Counts{}, err
	}
	return Counts(p.Given), nil
}
