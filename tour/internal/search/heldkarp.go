package search

import (
	"context"
	"slices"
)

// This file is the Held–Karp bound: a Lagrangian relaxation of the tour to a
// spanning tree, with its node penalties found by subgradient ascent.

// A relaxation drops the demand that each node has two edges. What is left is a
// spanning tree, with one more edge to start and one to end, and the lightest
// such tree weighs no more than the best tour. That holds under any penalties.
// Held and Karp's bound comes from raising the penalties of nodes with too many
// edges, and lowering those of leaves, until the tree is nearly a path.
type relaxation struct {
	*forest
	nearby  []edge // the only edges that the ascent looks at
	scratch []edge
	excess  []int64 // each node's edges in the tree, less those it has in a tour
}

func newRelaxation(g *graph, nearby []edge) *relaxation {
	return &relaxation{forest: newForest(g), nearby: nearby, excess: make([]int64, g.start)}
}

// cheapestAt returns the lightest penalized edge at start or end.
func (g *graph) cheapestAt(terminal node) link {
	best := link{weight: infinite}
	for v, weight := range g.terminal[terminal-g.start] {
		if weight += g.nodePenalty[v]; weight < best.weight {
			best = link{node(v), weight}
		}
	}
	return best
}

// measure returns the bound that the present tree gives, and sets excess.
func (r *relaxation) measure() int64 {
	var bound int64
	wanted := int64(2 - r.directed) // besides the fixed edge
	for v := range r.excess {
		r.excess[v] = -wanted
		bound -= wanted * r.nodePenalty[v]
	}
	for _, e := range r.edges {
		bound += e.weight
		r.excess[e.a]++
		r.excess[e.b]++
	}
	for _, l := range [2]link{r.cheapestAt(r.start), r.cheapestAt(r.end)} {
		bound += l.weight
		r.excess[l.to]++
	}
	return bound
}

func (r *relaxation) spanNearby() int64 {
	r.scratch = slices.Grow(r.scratch[:0], len(r.nearby))[:len(r.nearby)]
	r.span(r.nearby, r.scratch)
	return r.measure()
}

const (
	// An ascent looks at about ascentEdges edges in all, within these rounds.
	ascentEdges          = 120_000_000
	minRounds, maxRounds = 30, 400

	momentum      = 14 // sixteenths of each change of penalty that carry over to the next
	firstStride   = 4  // the first stride is the mean weight of an edge over this
	strideDecay   = 7  // the last stride is smaller by a factor of about e to this power
	largestExcess = 4  // more counts for no more, or a hub's penalty would overshoot
)

// ascend sets the penalties by subgradient ascent, and returns the bound that they
// give. It is only an estimate, since it leaves most edges out.
func (r *relaxation) ascend(ctx context.Context, effort float64) (int64, error) {
	best, bestPenalty := r.spanNearby(), slices.Clone(r.nodePenalty)
	rounds := min(max(ascentEdges/(len(r.nearby)+1), minRounds), maxRounds)
	rounds = int(float64(rounds) * min(max(effort, 0.25), 4))
	stride := r.meanWeight() / firstStride
	var heights heights
	if r.auctioned {
		// Those penalties are nearly right. They can make a long return as light as any
		// step, so the tree's edges may be far heavier than a tour's.
		stride = min(stride, 2*r.meanAssigned/firstStride) / firstStride
		if h := r.heights(r.oneWay[0]); h.passes <= maxSteeredPasses {
			heights = h
		}
	}
	change := make([]int64, r.start)
	for round := 0; round < rounds && slices.Max(r.excess) > 0; round++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for v, excess := range r.excess {
			change[v] = change[v]*momentum/16 + stride*min(excess, largestExcess)
		}
		heights.addCrossings(change, r.excess, stride)
		for v := range change {
			r.nodePenalty[v] += change[v]
		}
		stride -= stride * strideDecay / int64(rounds+strideDecay)
		if bound := r.spanNearby(); bound > best {
			best = bound
			copy(bestPenalty, r.nodePenalty)
		}
	}
	copy(r.nodePenalty, bestPenalty)
	return r.spanNearby(), nil
}

// meanWeight returns that of the tree's edges, without penalties.
func (r *relaxation) meanWeight() int64 {
	var sum int64
	for _, e := range r.edges {
		sum += e.weight - r.nodePenalty[e.a] - r.nodePenalty[e.b]
	}
	return sum / int64(len(r.edges)+1)
}

// needsForbiddenEdge is true only if there is no order, and so no bound worth giving.
func (r *relaxation) needsForbiddenEdge() bool {
	isForbidden := func(e edge) bool { return r.weight(e.a, e.b) >= forbidden }
	return slices.ContainsFunc(r.edges, isForbidden) ||
		isForbidden(edge{a: r.start, b: r.cheapestAt(r.start).to}) || isForbidden(edge{a: r.end, b: r.cheapestAt(r.end).to})
}

const (
	boundRounds = 6
	// The ascents take so much effort, and end within one part in so many of their estimate.
	// An auction leaves them less to do, and the tours that follow it end further above.
	plainEffort, plainCloseness     = 2.0, int64(2000)
	auctionEffort, auctionCloseness = 1.0, int64(100)
	// boundSteps limits the work on trees over all edges, in steps of the k-d
	// tree times axes.
	boundSteps = 2_000_000_000
)

// heldKarpBound returns a weight that no tour can beat. Penalties are found over
// the nearby edges, and then tried on all. If the tree then takes other edges,
// those join the nearby ones, and the ascent goes on.
func heldKarpBound(ctx context.Context, tree *kdTree, nearby []edge) (int64, error) {
	g := tree.graph
	r := newRelaxation(g, nearby)
	maxSteps := tree.steps + boundSteps/int64(len(g.Axes)+overheadAxes)
	stop := func() bool { return tree.steps > maxSteps || ctx.Err() != nil }
	effort, closeness := plainEffort, plainCloseness
	if g.auctioned {
		effort, closeness = auctionEffort, auctionCloseness
		maxSteps *= 2 // each point is two nodes
	}
	var best int64
	for range boundRounds {
		estimate, err := r.ascend(ctx, effort)
		if err != nil || !r.spanAll(tree, r.nearby, stop) || r.needsForbiddenEdge() {
			break
		}
		best = max(best, r.measure())
		if best >= estimate-estimate/closeness {
			break
		}
		for _, e := range r.edges {
			r.nearby = append(r.nearby, edge{e.a, e.b, g.weight(e.a, e.b)})
		}
		r.nearby = distinct(r.nearby)
	}
	return best, ctx.Err()
}
