package space

import (
	"context"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/pointfile"
)

// A Selection says which points belong to a sweep.
type Selection struct {
	List       *order.Points // nil for the full grid
	Conditions []Condition
	Skip       []*pointfile.Table
}

// A Condition is a test that a point must pass.
type Condition struct {
	Field string // of the sweep that gave it
	Reads []int  // the columns that it depends on
	Holds func(point []coord.Value) (bool, error)
}

// Select returns the points of a selection: those of a list in its order, and
// those of a grid as nested loops.
func (sp *Space) Select(ctx context.Context, s Selection) (points order.Order, err error) {
	if s.List != nil {
		points = order.Listed{Points: *s.List}
	} else {
		points = order.Routed{Route: sp.Grid().Raster()}
	}
	if len(s.Conditions) > 0 && points.Len().Sign() > 0 {
		if points, err = sp.where(ctx, points, s.Conditions); err != nil {
			return nil, err
		}
	}
	return sp.SkipAll(ctx, points, s.Skip)
}

// where keeps the points of a list, or of the full grid, that meet all conditions.
func (sp *Space) where(ctx context.Context, points order.Order, conditions []Condition) (order.Order, error) {
	keep := func(point []coord.Value) (bool, error) {
		for _, condition := range conditions {
			if holds, err := condition.Holds(point); err != nil {
				return false, diag.Errorf("%v: at %s: %v", diag.Option{Field: condition.Field}, sp.Describe(point), err)
			} else if !holds {
				return false, nil
			}
		}
		return true, nil
	}
	if _, isList := points.(order.Listed); isList {
		return sp.Filter(ctx, points, keep)
	}
	if err := sp.CheckFilterable(); err != nil {
		return nil, diag.Errorf("%v: %v", diag.Option{Field: conditions[0].Field}, err)
	}
	reads := []int{}
	for _, condition := range conditions {
		reads = append(reads, condition.Reads...)
	}
	subset := sp.Grid().NewSubset(reads)
	if err := subset.Fill(ctx, keep); err != nil {
		return nil, err
	}
	return filtered(sp.Grid().Raster(), subset), nil
}

// SkipAll drops the points that some tables list.
func (sp *Space) SkipAll(ctx context.Context, points order.Order, tables []*pointfile.Table) (_ order.Order, err error) {
	for _, table := range tables {
		if points, err = sp.skip(ctx, points, table); err != nil {
			return nil, err
		}
	}
	return points, nil
}
