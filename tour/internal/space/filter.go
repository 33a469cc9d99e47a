package space

import (
	"context"
	"encoding/binary"
	"iter"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/pointfile"
)

// Filter lists the points that keep accepts.
func (sp *Space) Filter(ctx context.Context, points order.Order, keep func([]coord.Value) (bool, error)) (order.Order, error) {
	kept := order.Listed{Points: order.Points{Width: len(sp.Columns)}}
	for point := range order.Walk(ctx, points) {
		if ok, err := keep(point); err != nil {
			return nil, err
		} else if ok {
			kept.Points.Cells = append(kept.Points.Cells, point...)
		}
	}
	return kept, ctx.Err()
}

// skip drops the points that a table lists. A result stands for one run, so it
// drops one copy of a repeated point, where a row of any other table drops all.
// Rows that name only some axes are left to Exclusions.
func (sp *Space) skip(ctx context.Context, points order.Order, table *pointfile.Table) (order.Order, error) {
	mapping, err := table.MapPatterns(ctx, sp.Columns)
	if err != nil {
		return nil, err
	}
	rows := func(yield func([]coord.Value) bool) {
		point := make([]coord.Value, len(sp.Columns))
		for row := range table.Len() {
			if mapping.Point(row, point) && !slices.Contains(point, pointfile.Any) && !yield(point) {
				return
			}
		}
	}
	return sp.Drop(ctx, points, rows, sp.Identity(mapping.Has), !table.Results)
}

// An Identity gives the same bytes for the same point, valid until its next call.
type Identity func(point []coord.Value) []byte

// AllCarried and NoCarried say which carried columns count for an Identity.
func AllCarried(int) bool { return true }
func NoCarried(int) bool  { return false }

// Identity tells points apart by their axes, and by the carried columns that count.
func (sp *Space) Identity(counts func(column int) bool) Identity {
	var key []byte
	return func(point []coord.Value) []byte {
		key = key[:0]
		for i, value := range point {
			if c := sp.Columns[i]; !c.Carried || counts(i) {
				key = binary.AppendUvarint(key, uint64(c.Canonical(value)))
			}
		}
		return key
	}
}

// Drop returns the points without the unwanted ones, in the same order. Each
// of those takes out one copy of a repeated point, or all.
func (sp *Space) Drop(ctx context.Context, points order.Order, unwanted iter.Seq[[]coord.Value], key Identity, allCopies bool) (order.Order, error) {
	if _, isList := points.(order.Listed); isList {
		copies := make(map[string]int32)
		for point := range unwanted {
			copies[string(key(point))]++
		}
		return sp.Filter(ctx, points, func(point []coord.Value) (bool, error) {
			left := copies[string(key(point))]
			if left > 0 && !allCopies {
				copies[string(key(point))]--
			}
			return left == 0, nil
		})
	}
	constructed, isRoute := points.(order.Routed)
	if isRoute && sp.CheckFilterable() != nil {
		var ranks []*big.Int
		rankOf := constructed.Route.Ranker()
		for point := range unwanted {
			if rank := rankOf(point); rank != nil {
				ranks = append(ranks, rank)
			}
		}
		return order.Routed{Route: constructed.Route.Without(ranks)}, nil
	}
	subset, err := sp.subsetOf(ctx, points)
	if err != nil {
		return nil, err
	}
	for point := range unwanted {
		if sp.InStep(point) {
			subset.Remove(point)
		}
	}
	route := constructed.Route
	if !isRoute {
		route = points.(order.Filtered).Route
	}
	return filtered(route, subset), nil
}
