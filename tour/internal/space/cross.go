package space

import (
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/order"
)

// maxCrossed is the most values that a list may have, once it is crossed with axes.
const maxCrossed = 100_000_000

// Cross returns each row of a list at every setting of some groups of axes. The list
// has the first columns of the space. The points are in the order of nested loops with
// the rows outermost, but for the rounds of a repeated sweep.
func (sp *Space) Cross(rows order.Points, groups [][]int) (order.Points, error) {
	width := len(sp.Columns)
	if width == rows.Width {
		return rows, nil
	}
	cells := rows.Len() * width
	for _, group := range groups {
		if cells *= sp.Columns[group[0]].Len(); cells > maxCrossed {
			return rows, diag.Errorf("the points, at every setting of the axes, have more than the limit of %s values", humanize.Comma(maxCrossed))
		}
	}
	outer := slices.DeleteFunc(slices.Clone(groups), func(group []int) bool {
		return len(sp.Rules.Nest) == 0 || group[0] != sp.Rules.Nest[0] || !sp.Columns[group[0]].Label
	})
	crossed, point := order.Points{Width: width, Cells: make([]coord.Value, 0, cells)}, make([]coord.Value, width)
	inner := slices.DeleteFunc(slices.Clone(groups), func(group []int) bool { return len(outer) > 0 && group[0] == outer[0][0] })
	sp.eachSetting(point, outer, func() {
		for row := range int32(rows.Len()) {
			copy(point, rows.At(row))
			sp.eachSetting(point, inner, func() { crossed.Cells = append(crossed.Cells, point...) })
		}
	})
	return crossed, nil
}

// eachSetting takes a point through nested loops over some groups of axes.
func (sp *Space) eachSetting(point []coord.Value, groups [][]int, visit func()) {
	if len(groups) == 0 {
		visit()
		return
	}
	for value := range coord.Value(sp.Columns[groups[0][0]].Len()) {
		for _, i := range groups[0] {
			point[i] = value
		}
		sp.eachSetting(point, groups[1:], visit)
	}
}
