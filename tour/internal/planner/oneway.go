package planner

import (
	"context"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/space"
)

// This file improves on nested loops for a full grid with one-way axes.

const (
	// Nested loops are kept within one part in nearLoops of the bound, and a spiral within one in nearSpiral.
	nearLoops, nearSpiral = 100, 33
	// maxTail is the most points of a grid that are searched for the sake of its returns.
	maxTail = 70_000
	// More than maxQuickTail are searched only if the tail before saved one part in minSaving.
	maxQuickTail, minSaving = 10_000, 100
)

// shareReturns returns the cheapest of an order, a spiral, and searches of ever more of the cheapest axes.
func shareReturns(ctx context.Context, sp *space.Space, best order.Order) (order.Order, error) {
	if isNearBound(ctx, sp, best, nearLoops) {
		return best, nil
	}
	best, err := cheaper(ctx, sp, best, order.Routed{Route: sp.Grid().Spiral()})
	if err != nil || searchable(sp, best) {
		return best, err
	}
	saved := true
	for _, tail := range sp.Grid().Tails(maxTail) {
		settings := order.Routed{Route: tail.Inner.Spiral()}
		if isNearBound(ctx, sp, best, nearSpiral) || !saved && !order.AtMost(settings, maxQuickTail) {
			break
		}
		if sp.IsFull(settings) {
			return orderList(ctx, sp, sp.List(ctx, best), true)
		}
		cycle, err := searchCycle(ctx, sp, settings)
		if err != nil {
			return nil, err
		}
		expanded := order.Routed{Route: tail.Expand(cycle)}
		before, _ := sp.Tally(ctx, best)
		after := expanded.Route.Tally(sp.Model)
		if saved = !isNear(&before.Cost, &after.Cost, minSaving); after.Beats(before) {
			best = expanded
		}
	}
	return best, ctx.Err()
}

// searchCycle returns a cheap cycle through some points, from the one nearest to the start.
func searchCycle(ctx context.Context, sp *space.Space, points order.Order) (cost.Points, error) {
	model := sp.Model.Unanchored()
	model.Closed = true
	searched, err := orderList(ctx, sp.With(model), sp.List(ctx, points), true)
	if err != nil {
		return cost.Points{}, err
	}
	cycle := sp.NotchesOf(searched.(order.Listed))
	return cycle.Permuted(fromNearest(sp.Model, cycle, cycle.Numbers())), nil
}

// isNearBound reports whether an order of the grid keeps the rules, and is near the bound.
func isNearBound(ctx context.Context, sp *space.Space, o order.Order, parts int64) bool {
	tally, err := sp.Tally(ctx, o)
	return err == nil && tally.Allowed() && isNear(&tally.Cost, gridBound(sp), parts)
}
