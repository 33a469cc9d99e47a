package planner

import (
	"context"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/search"
	"example.com/hapax/tour/internal/snake"
	"example.com/hapax/tour/internal/space"
)

// maxEvenSearched is the size of the largest even grid that is searched when its
// construction is not known to be optimal.
const maxEvenSearched = 1000

// optimal reports whether an order of the full grid keeps the rules and meets the bound.
func optimal(sp *space.Space, o order.Routed) bool {
	tally := o.Route.Tally(sp.Model)
	return tally.Allowed() && tally.Cost.Cmp(gridBound(sp)) <= 0
}

// searchable reports whether the points are few enough to search.
func searchable(sp *space.Space, points order.Order) bool {
	if sp.IsFull(points) && sp.Grid().Even() {
		return order.AtMost(points, maxEvenSearched)
	}
	return order.AtMost(points, search.MaxPoints)
}

func orderGrid(ctx context.Context, sp *space.Space) (order.Order, error) {
	best, err := orderNested(ctx, sp)
	if err != nil || !sp.Model.HasOneWay() || sp.Model.Strict {
		return best, err
	}
	return shareReturns(ctx, sp, best)
}

// orderNested returns the best nested loops, or the search's order if that is cheaper.
func orderNested(ctx context.Context, sp *space.Space) (order.Order, error) {
	g := sp.Grid()
	if sp.Model.Strict && sp.Model.Closed && !g.Closable() {
		return nil, whyNotClosable(sp)
	}
	constructed := order.Routed{Route: g.Best()}
	if sp.Model.HasMatrix() {
		var err error
		if constructed, err = searchHeads(ctx, sp, constructed); err != nil {
			return nil, err
		}
	}
	if !searchable(sp, constructed) || optimal(sp, constructed) {
		return constructed, nil
	}
	searched, err := orderList(ctx, sp, sp.List(ctx, constructed), true)
	if err != nil {
		return nil, err
	}
	return cheaper(ctx, sp, constructed, searched)
}

func whyNotClosable(sp *space.Space) error {
	varying := 0
	for _, group := range sp.Groups {
		if sp.Columns[group[0]].Len() > 1 {
			varying++
		}
	}
	if varying == 1 {
		return diag.Errorf("found no order: a single line cannot be a strict closed tour, since its ends are not neighbours; add %v or %v for it, or drop %v or %v", ringOption, choiceOption, strictOption, closedOption)
	}
	return diag.Errorf("found no order: every axis is a line of odd size, so the number of points is odd, but a strict closed tour on lines takes an even number of steps; "+
		"give one axis an even size, add %v or %v for one, or drop %v or %v", ringOption, choiceOption, strictOption, closedOption)
}

func orderSubset(ctx context.Context, sp *space.Space, points order.Filtered) (order.Order, error) {
	best, rising := points, points
	best.Route, rising.Route = sp.Grid().Best(), sp.Grid().Rising()
	if sp.Model.HasMatrix() {
		searched, err := searchHeads(ctx, sp, order.Routed{Route: best.Route})
		if err != nil {
			return nil, err
		}
		best.Route = searched.Route
	}
	if !sp.Model.HasOneWay() {
		return best, nil
	}
	return cheaper(ctx, sp, best, rising)
}

// cheaper returns b if it beats a, and otherwise a.
func cheaper(ctx context.Context, sp *space.Space, a, b order.Order) (order.Order, error) {
	first, _ := sp.Tally(ctx, a)
	second, err := sp.Tally(ctx, b)
	if second.Beats(first) {
		return b, err
	}
	return a, err
}

// orderList improves on the best snake, or on the order given if that is a better start.
func orderList(ctx context.Context, sp *space.Space, points order.Listed, ordered bool) (order.Order, error) {
	return interruptibly(ctx, func() (order.Order, error) { return searchList(ctx, sp, points, ordered) })
}

func searchList(ctx context.Context, sp *space.Space, points order.Listed, ordered bool) (order.Order, error) {
	notches := sp.NotchesOf(points)
	model, _ := sp.Model.Coarse()
	start, err := snake.Best(ctx, model, notches, ordered)
	if err != nil {
		return nil, err
	}
	if order.AtMost(points, search.MaxPoints) {
		tally, err := sp.Tally(ctx, points.Permuted(start))
		if err == nil && (!tally.Allowed() || tally.Cost.Cmp(countingBound(ctx, sp, points)) > 0) {
			start, err = search.Improve(ctx, model, notches, start, sp.Effort)
		}
		if err != nil {
			return nil, err
		}
	}
	if model.Closed {
		start = fromNearest(model, notches, start)
	}
	return points.Permuted(start), nil
}

// fromNearest rotates a cycle to begin where it is cheapest to enter.
func fromNearest(model *cost.Model, points cost.Points, cycle []int32) []int32 {
	nearest := 0
	for i, point := range cycle {
		if model.Entry(points.At(point)) < model.Entry(points.At(cycle[nearest])) {
			nearest = i
		}
	}
	return slices.Concat(cycle[nearest:], cycle[:nearest])
}
