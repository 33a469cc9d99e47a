// Package optimize rewrites formulas to take fewer operations, in safe or fast
// arithmetic.
//
// The graph is lowered to a circuit of sums and products, in which the rules of
// accuracy are marked. Two quick methods give circuits to start from: greedy
// factoring, and a Horner scheme from a sifted diagram. The most promising one
// is annealed, and raised into the graph again.
package optimize

import (
	"context"
	"math/big"

	"example.com/hapax/cse/internal/graph"
)

// Options steer the optimiser. Threads and Progress do not affect the result.
type Options struct {
	Fast    bool // allow all that holds for real numbers
	Float32 bool // the formulas are computed in 32 bits
	Effort  int  // multiplies the length of the search; 0 is greedy only
	Threads int  // 0 for every core

	// Verbatim lists nodes whose every bit matters outside the graph. They, and all
	// that they depend on, are computed exactly as written.
	Verbatim []graph.ID

	// Progress, if not nil, is called as the search goes, by one goroutine at a time.
	Progress func(done, total int64)
}

// A Result is equal to the input in exact arithmetic, once the input's merged
// Literals are given their new values.
type Result struct {
	Roots    []graph.ID
	Literals map[graph.ID]*big.Rat
}

// Run adds to g a cheaper form of the roots. If it finds none, it returns the
// roots themselves. It fails only if ctx ends.
func Run(ctx context.Context, g *graph.Graph, roots []graph.ID, options Options) (Result, error) {
	in := newInput(g, roots, options)
	choice := newChoice(in)
	search := &search{Options: options, ctx: ctx}
	choice.consider(search.run(in.lower()))
	if choice.lostToQuotients {
		in.keepDivisions()
		search.Progress = nil
		choice.consider(search.run(in.lower()))
	}
	return choice.best, ctx.Err()
}
