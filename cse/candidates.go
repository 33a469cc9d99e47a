package cse

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/internal/base/stream"
)

// The cost of an elimination says only roughly how far the optimiser will shrink it. So the
// candidates go through rounds: the short ones get the quick methods, and the best of those a whole search.

const (
	// maxExcess is how much longer than the shortest a candidate may be, and still have a chance.
	maxExcess = 1.2
	// A search takes time in proportion to the operations, and the finalists have so many in all.
	finalOperations = 6000
	maxFinalists    = 3
)

// An entrant is a candidate in a graph of its own, as the last round has left it.
type entrant struct {
	candidate
	graph      *graph.Graph
	optimized  []graph.ID
	operations int64
}

// cheapest returns the best of the candidates. If that has had a whole search, it also returns the outcome.
func (p *Program) cheapest(ctx context.Context, candidates []candidate, s Search) (best candidate, optimized []graph.ID, err error) {
	if len(candidates) == 1 {
		return candidates[0], nil, nil
	}
	entrants := make([]*entrant, len(candidates))
	for i, c := range candidates {
		entrants[i] = &entrant{candidate: c, operations: p.graph.Count(c.roots()).Total()}
	}
	slices.SortStableFunc(entrants, byOperations)
	limit := maxExcess * float64(entrants[0].operations)
	entrants = slices.DeleteFunc(entrants, func(e *entrant) bool { return float64(e.operations) > limit })
	if err := p.runRound(ctx, entrants, s, Greedy); err != nil {
		return best, nil, err
	}
	finalists := min(int(finalOperations/(entrants[0].operations+1)), maxFinalists, len(entrants))
	if finalists < 2 || s.Math == Exact {
		return entrants[0].candidate, nil, nil
	}
	if err := p.runRound(ctx, entrants[:finalists], s, s.Effort); err != nil {
		return best, nil, err
	}
	return entrants[0].candidate, p.graph.Import(entrants[0].graph, entrants[0].optimized), nil
}

// runRound optimises each entrant afresh, and puts the best first.
func (p *Program) runRound(ctx context.Context, entrants []*entrant, s Search, effort int) error {
	var group errgroup.Group
	group.SetLimit(stream.Threads(s.Threads))
	for _, e := range entrants {
		group.Go(func() (err error) {
			e.graph = graph.New()
			options := Options{Math: s.Math, Effort: effort, Threads: 1, Float32: p.single && s.Math == Fast}
			if e.optimized, err = search(ctx, e.graph, e.graph.Import(p.graph, e.roots()), options); err == nil {
				e.operations = e.graph.Count(e.optimized).Total()
			}
			return err
		})
	}
	err := group.Wait()
	slices.SortStableFunc(entrants, byOperations)
	return err
}

func byOperations(a, b *entrant) int { return cmp.Compare(a.operations, b.operations) }

// replaced returns the roots with each that is among the old ones replaced by its improved form.
func replaced(roots, old, improved []graph.ID) []graph.ID {
	replacements := make(map[graph.ID]graph.ID, len(old))
	for i, id := range old {
		replacements[id] = improved[i]
	}
	roots = slices.Clone(roots)
	for i, root := range roots {
		roots[i] = cmp.Or(replacements[root], root)
	}
	return roots
}
