package planner

import (
	"context"
	"math/big"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/rules"
	"example.com/hapax/tour/internal/search"
	"example.com/hapax/tour/internal/space"
)

// This file plans and bounds the trips between the visits to a reference.

const (
	// With up to fewTrips, it matters that the path ends near the reference.
	fewTrips = 8
	// A construction keeps streaming if it is within one part in nearTrips of the bound.
	nearTrips = 100
)

// betweenReferences returns the space in which the other points are ordered: an open
// path from the reference, if there is one.
func betweenReferences(sp *space.Space) *space.Space {
	r := sp.Rules.Reference
	if r == nil {
		return sp
	}
	model := sp.Model.Unanchored()
	for i, notch := range sp.Notches(nil, r.Point) {
		if !sp.Columns[i].Label {
			model.Axes[i].StandAt(notch)
		}
	}
	return sp.With(model)
}

// arrangeTrips is arrangeShaped for points that a reference will interrupt.
func arrangeTrips(ctx context.Context, sp *space.Space, points order.Order) (order.Order, string, error) {
	best, note, err := orderShaped(ctx, sp, points)
	if err != nil {
		return nil, "", err
	}
	if visits := sp.Rules.Reference.Visits(points.Len().Int64()); visits <= fewTrips+1 && !order.AtMost(points, rules.MaxExact) {
		closed := sp.Model.Clone()
		closed.Closed = true
		// There may be no cycle that keeps the rules, and then the path serves.
		if cycle, _, err := orderShaped(ctx, sp.With(closed), points); err == nil && tallyTrips(ctx, sp, cycle).Beats(tallyTrips(ctx, sp, best)) {
			best = cycle
		}
	}
	if order.AtMost(best, search.MaxPoints) && !order.AtMost(best, rules.MaxExact) {
		if best, err = improveTrips(ctx, sp, best); err != nil {
			return nil, "", err
		}
	}
	best, err = refineShort(ctx, sp, best)
	return best, note, err
}

func improveTrips(ctx context.Context, sp *space.Space, path order.Order) (order.Order, error) {
	given := tallyTrips(ctx, sp, path)
	if given.Allowed() && isNear(&given.Cost, radialBound(ctx, sp, path), nearTrips) {
		return path, ctx.Err()
	}
	list := sp.List(ctx, path)
	model, _ := sp.Model.Coarse()
	numbers, err := interruptibly(ctx, func() ([]int32, error) {
		return sp.Rules.PlanTrips(ctx, model, sp.NotchesOf(list), sp.Notches(nil, sp.Rules.Reference.Point), sp.Effort)
	})
	if err != nil {
		return nil, err
	}
	if planned := list.Permuted(numbers); tallyTrips(ctx, sp, planned).Beats(given) {
		return planned, ctx.Err()
	}
	return path, ctx.Err()
}

// tallyTrips prices an order with a few trips, or one that can be listed, as if it had its references.
func tallyTrips(ctx context.Context, sp *space.Space, o order.Order) *cost.Tally {
	if order.AtMost(o, search.MaxPoints) {
		tally, _ := tallyAll(ctx, sp, o)
		return tally
	}
	r, tally := sp.Rules.Reference, sp.Model.NewTally()
	length, reference := o.Len().Int64(), sp.Notches(nil, r.Point)
	for begin := int64(0); begin < length; begin += r.TripLength(length) {
		end := min(begin+r.TripLength(length), length)
		trip, _ := sp.Tally(ctx, o.Slice(big.NewInt(begin), big.NewInt(end))) // with the way out
		tally.Cost.Add(&tally.Cost, &trip.Cost)
		tally.Violations.Add(&tally.Violations, &trip.Violations)
		tally.Add(sp.Notches(nil, order.PointAt(o, big.NewInt(end-1))), reference)
	}
	return tally
}

// radialBound sharpens the bound of Haimovich and Rinnooy Kan for trips from a depot. A trip
// costs at least the way out to its furthest point and back, and those ways are least if
// the furthest points share their trips. The model must be a metric.
func radialBound(ctx context.Context, sp *space.Space, points order.Order) *big.Int {
	r := sp.Rules.Reference
	reference, total := sp.Notches(nil, r.Point), new(big.Int)
	var ways []int64
	for point := range walkNotches(ctx, sp, points) {
		ways = append(ways, sp.Model.Price(reference, point)+sp.Model.Price(point, reference))
	}
	slices.Sort(ways)
	for i := int64(len(ways)) - 1; i >= 0; i -= r.TripLength(int64(len(ways))) {
		total.Add(total, big.NewInt(ways[i]))
	}
	return total
}

// withReferences puts the references into an order, if the space has any.
func withReferences(sp *space.Space, o order.Order) order.Order {
	if r := sp.Rules.Reference; r != nil {
		return order.WithReference(o, r, sp.Labels())
	}
	return o
}

// countReferences returns the space in which the column of references has a value
// for each visit among some points.
func countReferences(sp *space.Space, points order.Order) (*space.Space, error) {
	r := sp.Rules.Reference
	if r == nil {
		return sp, nil
	}
	if !order.AtMost(points, order.MaxGenerated/2) || r.Visits(points.Len().Int64()) >= axis.MaxValues {
		return nil, diag.Errorf("%v: the sweep is too large; it may have %s points and %s references",
			diag.Option{Field: "Reference"}, space.Commas(big.NewInt(order.MaxGenerated/2)), space.Commas(big.NewInt(axis.MaxValues-1)))
	}
	counted, err := axis.Typed(sp.Columns[r.Column].Declaration, axis.Count(0, int(r.Visits(points.Len().Int64()))+1))
	return sp.WithColumn(r.Column, counted), err
}

// withoutReferences returns the other points of an order.
func withoutReferences(ctx context.Context, sp *space.Space, o order.Order) (order.Order, error) {
	r := sp.Rules.Reference
	if r == nil {
		return o, nil
	}
	if others, known := order.BetweenReferences(o); known {
		return others, nil
	}
	return sp.Filter(ctx, o, func(point []coord.Value) (bool, error) { return point[r.Column] == 0, nil })
}
