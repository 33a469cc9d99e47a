package tour

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"golang.org/x/text/unicode/norm"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/where"
)

// points returns the sweep's points, in no useful order.
func (sp *space) points(ctx context.Context, s *Sweep) (points order, err error) {
	if s.Points != nil {
		points = listed{s.Points.rows}
	} else {
		points = routed{sp.grid().Raster()}
	}
	if len(s.Where) > 0 && points.len().Sign() > 0 {
		if points, err = sp.where(ctx, points, s.Where); err != nil {
			return nil, err
		}
	}
	for _, table := range s.Skip {
		if points, err = sp.skip(ctx, points, table); err != nil {
			return nil, err
		}
	}
	return points, nil
}

// where keeps the points of a list, or of the full grid, that meet all conditions.
func (sp *space) where(ctx context.Context, points order, sources []string) (order, error) {
	var conditions []*where.Condition
	read := []int{}
	for _, source := range sources {
		condition, err := where.Compile(source, sp.variable)
		if err != nil {
			return nil, err
		}
		conditions, read = append(conditions, condition), append(read, condition.Columns...)
	}
	keep := func(point []int32) (bool, error) {
		for _, condition := range conditions {
			if holds, err := condition.Holds(point); err != nil {
				return false, fmt.Errorf("--where: at %s: %w", sp.describe(point), err)
			} else if !holds {
				return false, nil
			}
		}
		return true, nil
	}
	if _, isList := points.(listed); isList {
		return sp.filter(ctx, points, keep)
	}
	if err := sp.checkSiftable(); err != nil {
		return nil, fmt.Errorf("--where: %w", err)
	}
	subset := sp.grid().NewSubset(read)
	if err := subset.Fill(ctx, keep); err != nil {
		return nil, err
	}
	return sp.sift(subset), nil
}

func (sp *space) variable(name string) (where.Column, error) {
	i, err := sp.find(name)
	c := &sp.columns[i]
	variable := where.Column{Index: i, Text: func(value int32) string { return norm.NFC.String(c.Value(int(value))) }}
	if c.Numeric() {
		kept := make([]exact.Number, min(c.Len(), mostKeptValues))
		for value := range kept {
			kept[value] = c.number(value)
		}
		variable.Number = func(value int32) exact.Number {
			if int(value) < len(kept) {
				return kept[value]
			}
			return c.number(int(value))
		}
	}
	return variable, err
}

// filter lists the points that keep accepts.
func (sp *space) filter(ctx context.Context, points order, keep func([]int32) (bool, error)) (order, error) {
	kept := listed{cost.Points{Width: len(sp.columns)}}
	for point := range walk(ctx, points) {
		if ok, err := keep(point); err != nil {
			return nil, err
		} else if ok {
			kept.points.Notches = append(kept.points.Notches, point...)
		}
	}
	return kept, ctx.Err()
}

// skip drops the points that a table lists. A result stands for one run, so it
// drops one copy of a repeated point, where a row of any other table drops all.
func (sp *space) skip(ctx context.Context, points order, table *Table) (order, error) {
	reading, err := table.reading(sp.columns)
	if err != nil {
		return nil, err
	}
	rows := func(yield func([]int32) bool) {
		point := make([]int32, len(sp.columns))
		for row := range table.lines {
			if reading.point(row, point) && !yield(point) {
				return
			}
		}
	}
	return sp.drop(ctx, points, rows, sp.identity(reading.has), !table.results)
}

// strayNote names the first value in the tables to skip that the sweep lacks. They
// may be from a wider sweep, but a misspelt value would otherwise go unnoticed.
func (sp *space) strayNote(tables []*Table) string {
	for _, table := range tables {
		reading, err := table.reading(sp.columns)
		for column := 0; err == nil && column < len(sp.columns); column++ {
			if code := slices.Index(reading.values[column], -1); code >= 0 {
				source := reading.sources[column]
				return table.faultAt(source, code, "the sweep has no value %q, so rows with it skip nothing", table.values[source][code]).Error()
			}
		}
	}
	return ""
}

// An identity gives the same bytes for the same point, valid until its next call.
type identity func(point []int32) []byte

func allCarried(int) bool { return true }
func noCarried(int) bool  { return false }

// identity tells points apart by their notches, and by the carried columns that count.
func (sp *space) identity(counts func(column int) bool) identity {
	var key []byte
	return func(point []int32) []byte {
		key = key[:0]
		for i, value := range point {
			if c := &sp.columns[i]; !c.carried {
				key = binary.AppendUvarint(key, uint64(c.Notch(int(value))))
			} else if counts(i) {
				key = binary.AppendUvarint(key, uint64(value))
			}
		}
		return key
	}
}

// drop returns the points without the unwanted ones, in the same order. Each
// of those takes out one copy of a repeated point, or all.
func (sp *space) drop(ctx context.Context, points order, unwanted iter.Seq[[]int32], key identity, allCopies bool) (order, error) {
	if _, isList := points.(listed); isList {
		copies := make(map[string]int32)
		for point := range unwanted {
			copies[string(key(point))]++
		}
		return sp.filter(ctx, points, func(point []int32) (bool, error) {
			left := copies[string(key(point))]
			if left > 0 && !allCopies {
				copies[string(key(point))]--
			}
			return left == 0, nil
		})
	}
	constructed, isRoute := points.(routed)
	if isRoute && sp.checkSiftable() != nil {
		var ranks []*big.Int
		rankOf := constructed.route.Ranker()
		for point := range unwanted {
			if rank := rankOf(point); rank != nil {
				ranks = append(ranks, rank)
			}
		}
		return routed{constructed.route.Without(ranks)}, nil
	}
	subset, err := sp.subsetOf(ctx, points)
	if err != nil {
		return nil, err
	}
	for point := range unwanted {
		if sp.zipped(point) {
			subset.Remove(point)
		}
	}
	route := constructed.route
	if !isRoute {
		route = points.(sifted).route
	}
	return sifted{route, subset, int64(subset.Len())}, nil
}
