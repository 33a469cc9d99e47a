package search

import (
	"context"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file solves problems with one-way axes: an auction, patching, and then the local search.

// A patched tour of more than maxAlwaysSearched points is kept as it is, if it is within one
// part in nearAssignment of the assignment.
const maxAlwaysSearched, nearAssignment = 10_000, 300

// needsAuction reports whether the problem has passes that an auction should price.
func (p problem) needsAuction() bool { return p.HasOneWay() && !p.Strict && len(p.stops) > MaxExact }

// solveOneWay is solve from the penalties, edges and first tour that an auction gives.
// That needs an order that keeps the rules, which the plain search may have to find.
func (p problem) solveOneWay(ctx context.Context, effort float64) (order []int32, err error) {
	order = coord.UpTo(len(p.stops))
	plainFirst := p.total() >= cost.Penalty
	if plainFirst {
		if order, err = p.searchLocally(ctx, effort); err != nil {
			return nil, err
		}
	}
	ordered := p.permuted(order)
	g := newAuctionGraph(ordered)
	match, edges := assign(ctx, g)
	switch {
	case match == nil && plainFirst:
		return order, ctx.Err()
	case match == nil:
		return p.searchLocally(ctx, effort)
	}
	first, assigned := g.givenTour(), g.matchWeight(match)
	if tour := patched(g, match, edges); tour != nil && g.length(tour) < g.length(first) {
		first = tour
	}
	found := g.order(newCycle(first))
	if g.length(first) > assigned+assigned/nearAssignment || len(found) <= maxAlwaysSearched {
		found, err = searchFrom(ctx, newKDTree(g), edges, first, effort)
	}
	if err != nil || ordered.permuted(found).total() >= ordered.total() {
		return order, err
	}
	for i, index := range found {
		found[i] = order[index]
	}
	return found, nil
}
