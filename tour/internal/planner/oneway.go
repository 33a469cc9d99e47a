package planner

import (
	"context"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/space"
)

// This file improves on nested loops for a full grid with one-way axes.

const (
	// Nested loops are kept within one part in nearLoops of the bound, and a spiral within one in nearSpiral.
	nearLoops, nearSpiral = 100, 33
	// Once a search has begun, quick ones go on until it is within one part in nearSearched.
	nearSearched = 50
	// maxTail is the most points of a grid that are searched for the sake of its returns.
	maxTail = 70_000
	// maxLiftedTail is the most that are lifted, which is far quicker.
	maxLiftedTail = 1 << 20
	// More than maxQuickTail are searched only if the tail before saved one part in minSaving.
	maxQuickTail, minSaving = 10_000, 100
)

// shareReturns returns the cheapest of an order, a spiral, a lift and a search.
func shareReturns(ctx context.Context, sp *space.Space, best order.Order) (order.Order, error) {
	if isNearBound(ctx, sp, best, nearLoops) {
		return best, nil
	}
	best, err := cheaper(ctx, sp, best, order.Routed{Route: sp.Grid().Spiral()})
	if err != nil || searchable(sp, best) || isNearBound(ctx, sp, best, nearSpiral) {
		return best, err
	}
	lifted, ok := liftTail(sp)
	if !ok {
		return searchTails(ctx, sp, best)
	}
	if !isNearBound(ctx, sp, lifted, nearSpiral) && searchMayBeat(sp, lifted) {
		if best, err = searchTails(ctx, sp, best); err != nil {
			return nil, err
		}
	}
	return cheaper(ctx, sp, best, lifted)
}

// liftTail returns the order that lifts as many of the cheapest axes as it can, if there are any.
func liftTail(sp *space.Space) (lifted order.Routed, ok bool) {
	for _, tail := range slices.Backward(sp.Grid().Tails(maxLiftedTail)) {
		if tail.Inner.Liftable() {
			return order.Routed{Route: tail.Expand(tail.Inner.Lifted())}, true
		}
	}
	return lifted, false
}

// searchMayBeat reports whether an order is well above the least that a search of a tail could reach.
func searchMayBeat(sp *space.Space, o order.Routed) bool {
	tails := sp.Grid().Tails(maxTail)
	if len(tails) == 0 {
		return false
	}
	tail := tails[len(tails)-1]
	least := new(big.Int).Mul(tail.Outer.Len(), tail.Inner.Bound())
	tally := o.Route.Tally(sp.Model)
	return !tally.Allowed() || !isNear(&tally.Cost, least, nearSpiral)
}

// searchTails returns the cheapest of an order and searches of ever more of the cheapest axes.
func searchTails(ctx context.Context, sp *space.Space, best order.Order) (order.Order, error) {
	saved := true
	for _, tail := range sp.Grid().Tails(maxTail) {
		settings := order.Routed{Route: tail.Inner.Spiral()}
		quick := order.AtMost(settings, maxQuickTail)
		if isNearBound(ctx, sp, best, nearSearched) || !quick && (!saved || isNearBound(ctx, sp, best, nearSpiral)) {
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
