package planner

import (
	"context"
	"errors"
	"math/big"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/search"
	"example.com/hapax/tour/internal/space"
)

// This file orders and bounds full grids with changeover matrices, whose values have
// no order that a loop could follow.

// maxHead is the most settings of the outer axes that are searched. Each becomes a box of the route.
const maxHead = 20_000

// searchHeads returns the cheapest of a route, and those that search the settings of
// the outer axes and snake through the others.
func searchHeads(ctx context.Context, sp *space.Space, best order.Routed) (order.Routed, error) {
	for _, head := range sp.Grid().MatrixHeads() {
		settings := order.Routed{Route: head.Settings()}
		if head.IsWhole() || !order.AtMost(settings, maxHead) {
			continue
		}
		searched, err := orderList(ctx, sp, sp.List(ctx, settings), true)
		if err != nil {
			return best, err
		}
		if route := head.Expand(sp.NotchesOf(searched.(order.Listed))); route.Tally(sp.Model).Beats(best.Route.Tally(sp.Model)) {
			best.Route = route
		}
	}
	return best, nil
}

// gridBound returns a cost that no order of the full grid is below. The grid's own
// bound prices each change in a matrix as its cheapest. The rest is at least that of
// the best way through the matrix's values.
func gridBound(sp *space.Space) *big.Int {
	bound := sp.Grid().Bound()
	for i, axis := range sp.Model.Axes {
		// With one axis, the bound of the search itself does as well.
		if axis.Matrix == nil || !sp.Model.Adds(i) || len(sp.Model.Axes) == 1 && axis.Size > search.MaxExact {
			continue
		}
		if surplus := sp.Model.Surplus(i); surplus.Axes[0].Matrix.Dearest() > 0 {
			values := cost.Points{Width: 1}
			for notch := range axis.Size {
				values.Cells = append(values.Cells, notch)
			}
			// A surplus has a few hundred values at most, so this is too quick to need stopping.
			least, _ := searchBound(context.Background(), surplus, values)
			bound.Add(bound, least)
		}
	}
	return bound
}

// checkChanges refuses what is left of a plan if it makes a forbidden change. The other
// rules can be kept by passing through settings, but to pass through a product is to make it.
func checkChanges(ctx context.Context, sp *space.Space, rest order.Order) error {
	if !sp.Model.HasForbiddenChanges() {
		return nil
	}
	model := sp.Model.Clone()
	model.Strict = false
	for i := range model.Axes {
		model.Axes[i].OneWay = false
	}
	sp = sp.With(model)
	if tally, err := sp.Tally(ctx, rest); err != nil || tally.Allowed() {
		return err
	}
	var from, to []coord.Notch
	for point := range order.Walk(ctx, rest) {
		to = sp.Notches(nil, point)
		for i := range model.Axes {
			if err := checkChange(sp, i, from, to); err != nil {
				return err
			}
		}
		from = to
	}
	return ctx.Err()
}

// checkChange names the change of one axis in a step, if its matrix forbids that.
// From is nil on the way to the first point.
func checkChange(sp *space.Space, axis int, from, to []coord.Notch) error {
	alone, c := cost.Model{Axes: sp.Model.Axes[axis : axis+1]}, sp.Columns[axis]
	text := func(notch coord.Notch) string { return c.Text(c.ValueAt(notch)) }
	var before string
	var remedy error
	switch {
	case from == nil && !alone.AllowsEntry(to[axis:]):
		before, remedy = "its start", diag.Errorf("say with %v that the rig stands elsewhere", diag.Option{Field: "Start"})
		if a := alone.Axes[0]; a.Origin.Above == a.Origin.Below && a.Origin.Above >= 0 && a.Origin.Above < a.Size {
			before = text(a.Origin.Above)
		}
	case from != nil && !alone.Allows(from[axis:], to[axis:]):
		before, remedy = text(from[axis]), errors.New("run again a point that can come between them, by deleting its result")
	default:
		return nil
	}
	return diag.Errorf("the points that are left need %s to change from %s to %s, which an empty cell of %v forbids; give that change a cost, or %v",
		c.Name, before, text(to[axis]), diag.Option{Field: "Changeover", Value: c.Name}, remedy)
}
