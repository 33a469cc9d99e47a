package space

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/pointfile"
)

// Exclusions returns the conditions that stand for the rows of a table that name only
// some axes. Such a row drops every point that has the values that it names.
func (sp *Space) Exclusions(ctx context.Context, table *pointfile.Table) (conditions []Condition, err error) {
	mapping, err := table.MapPatterns(ctx, sp.Columns)
	if err != nil {
		return nil, err
	}
	var key []byte
	keyOf := func(point []coord.Value, columns []int) []byte {
		key = key[:0]
		for _, i := range columns {
			key = binary.AppendUvarint(key, uint64(sp.Columns[i].Canonical(point[i])))
		}
		return key
	}
	excluded := make(map[string]map[string]bool) // by the columns named, and then by their values
	point := make([]coord.Value, len(sp.Columns))
	for row := range table.Len() {
		if !mapping.Point(row, point) || !slices.Contains(point, pointfile.Any) {
			continue
		}
		var named []int
		for i, value := range point {
			if value != pointfile.Any && mapping.Has(i) {
				named = append(named, i)
			}
		}
		if named == nil {
			return nil, table.FaultAtRow(row, "this row names no value, so it would skip every point")
		}
		values := excluded[fmt.Sprint(named)]
		if values == nil {
			values = make(map[string]bool)
			excluded[fmt.Sprint(named)] = values
			conditions = append(conditions, Condition{Field: "Skip", Reads: named, Holds: func(point []coord.Value) (bool, error) {
				return !values[string(keyOf(point, named))], nil
			}})
		}
		values[string(keyOf(point, named))] = true
	}
	return conditions, nil
}
