// Package optimize rewrites formulas to take less time, in safe or fast arithmetic.
//
// The graph is lowered to a circuit of sums and products, in which the rules of
// accuracy and range are marked. Two quick methods give circuits to start from:
// greedy factoring, and a Horner scheme from a sifted diagram. The most promising
// one is annealed, and raised into the graph again.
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
	choice := newChoice(g, roots)
	modes := []bool{false}
	if options.Fast {
		// A search with more freedom may still have less luck, so fast must beat safe's result.
		modes = append(modes, true)
	}
	for i, fast := range modes {
		s := &search{Options: options, ctx: ctx}
		if s.Fast = fast; options.Progress != nil {
			s.Progress = func(done, total int64) { options.Progress(int64(i)*total+done, int64(len(modes))*total) }
		}
		in := newInput(g, roots, s.Options)
		if lostToQuotients := choice.consider(in, s.run(in.lower())); lostToQuotients {
			in.keepDivisions()
			s.Progress = nil
			choice.consider(in, s.run(in.lower()))
		}
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
	}
	return choice.best, nil
}
