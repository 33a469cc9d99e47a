package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

const (
	stepsPerPoint, minSteps = 6_000, 100_000
	// The work of a step grows with the axes: the rest of it takes about as long
	// as pricing overheadAxes more.
	maxWork, overheadAxes = 1_000_000_000, 10

	// Kicks seldom change a tour's large-scale plan, so half of the steps go to
	// restarts from different tours, if each gets enough to tell them apart.
	maxRestarts      = 8
	minStepsPerPoint = 250

	// While forbidden steps remain, the search goes on this many times longer.
	persistence = 4
)

// solve returns the indices of the stops in the best order that it can find.
func (p problem) solve(ctx context.Context, effort float64) ([]int32, error) {
	if p.needsAuction() {
		return p.solveOneWay(ctx, effort)
	}
	found, err := p.searchLocally(ctx, effort)
	if err != nil || len(p.stops) < 2 || len(p.stops) > MaxExact {
		return found, err
	}
	// The local search wins a tie, so that a sweep's order does not depend on MaxExact.
	if best, least := p.solveExactly(); least < p.permuted(found).total() {
		return best, nil
	}
	return found, nil
}

// permuted returns the problem with its stops in another order.
func (p problem) permuted(order []int32) problem {
	return p.firstOf(slices.Collect(slices.Chunk(order, 1)))
}

// searchLocally is solve by iterated Lin–Kernighan.
func (p problem) searchLocally(ctx context.Context, effort float64) ([]int32, error) {
	if len(p.stops) < 2 {
		return coord.UpTo(len(p.stops)), nil
	}
	g := newGraph(p)
	tree := newKDTree(g)
	edges, err := tree.nearbyEdges(ctx)
	if err != nil {
		return nil, err
	}
	return searchFrom(ctx, tree, edges, g.givenTour(), effort)
}

// searchFrom improves on a given tour, with some edges.
func searchFrom(ctx context.Context, tree *kdTree, edges []edge, given []node, effort float64) ([]int32, error) {
	g := tree.graph
	relaxed := newRelaxation(g, edges)
	goal, err := relaxed.ascend(ctx, effort)
	if err != nil {
		return nil, err
	}
	candidates, noise := relaxed.candidates(), goal/int64(2*g.size())

	usual := g.usualSteps()
	steps := int64(min(effort, 1e9) * float64(usual))
	restarts := min(max(steps/2/(minStepsPerPoint*int64(g.size())), 1), maxRestarts*int64(max(effort, 1)))
	if g.auctioned {
		restarts = 1 // greedy tours lose the plan of the passes
	}
	finished := func(s *linKernighan) bool { return g.cost(s.length) <= g.cost(goal) }

	var best *linKernighan
	rng := rng{rand.NewPCG(1, 1)}
	for restart := int64(0); restart < restarts && ctx.Err() == nil && (best == nil || !finished(best)); restart++ {
		tour := tree.joinFragments(greedyFragments(g, candidates, min(restart, 1)*noise, rng))
		if restart == 0 && g.length(given) <= g.length(tour) {
			tour = given
		}
		s := newLinKernighan(g, tour, candidates, rng)
		s.descend(ctx, max(steps, usual)/2)
		s.iterate(ctx, steps/2/restarts-s.spent(), func() bool { return finished(s) })
		if best == nil || s.length < best.length {
			best = s
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	best.iterate(ctx, steps/2, func() bool { return finished(best) })
	best.iterate(ctx, persistence*max(steps, usual), func() bool { return len(best.violators) == 0 })
	return g.order(best.tour), ctx.Err()
}

// usualSteps returns the steps that the search may take at an effort of 1.
func (g *graph) usualSteps() int64 {
	// With two nodes a point, a large problem's steps take about twice as long.
	limit := maxWork / int64(len(g.Axes)+overheadAxes) >> g.directed
	return min(max(stepsPerPoint*int64(g.size()), minSteps), limit)
}

type rng struct{ *rand.PCG }

// below returns a random number under n. Unlike the library's IntN, it is the
// same in every release of Go, so a sweep is planned alike by every build.
func (d rng) below(n int) int { return int(d.Uint64() >> 32 * uint64(n) >> 32) }
