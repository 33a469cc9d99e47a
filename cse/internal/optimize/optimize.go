// Package optimize rewrites formulas to take fewer operations, in safe or fast
// arithmetic.
//
// The graph is lowered to a circuit of sums and products, in which the rules of
// accuracy are marked. Two quick methods give circuits to start from: greedy
// factoring, and a Horner scheme from a sifted diagram. The most promising one
// is annealed, and raised into the graph again.
package optimize

import (
	"cmp"
	"context"
	"math/big"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/circuit"
)

// Options steer the optimiser. Threads and Progress do not affect the result.
type Options struct {
	Fast    bool // allow all that holds for real numbers
	Float32 bool // keep constants within its range
	Effort  int  // multiplies the length of the search; 0 is greedy only
	Threads int  // 0 for every core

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
	s := newSource(g, roots, options)
	given := s.lower()
	if given.Spoiled() {
		return Result{Roots: roots}, nil
	}
	search := &search{Options: options, ctx: ctx}
	candidates := []*circuit.Circuit{search.greedyStart(given)}
	if options.Effort > 0 && ctx.Err() == nil {
		candidates = append(candidates, search.improve(given, candidates[0]))
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}

	best, fewest := Result{Roots: roots}, g.Count(roots)
	for _, c := range candidates {
		if raised, ok := s.raise(c); ok {
			if counts := g.Count(raised); compareCounts(counts, fewest) < 0 {
				best, fewest = Result{raised, s.literals}, counts
			}
		}
	}
	return best, nil
}

// compareCounts prefers fewer operations, and then fewer slow ones.
func compareCounts(a, b graph.Counts) int {
	return cmp.Or(cmp.Compare(a.Total(), b.Total()), cmp.Compare(a.Divisions+a.Calls, b.Divisions+b.Calls))
}
