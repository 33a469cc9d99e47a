// Package small is the engine for 4×4 and 6×6 puzzles.
//
// These have only 128 and 3,456 cell maps, so forms, symmetries and subsets are
// found by exhaustive search, and solutions by plain backtracking.
//
// A small grid lies in the top left corner of a 9×9 one, whose other cells hold
// [cells.Outside]. So it shows its own size, and transforms, keys and sets of
// clues need no second version.
package small

import (
	"math"
	"slices"
	"sync"

	"example.com/hapax/sudoku/internal/cells"
)

// BoxHeight returns the number of rows in a box, in a grid of any side.
func BoxHeight(side int) int {
	if side == 9 {
		return 3
	}
	return 2
}

// Side returns the number of rows of a grid: 4, 6 or 9.
func Side(grid *[81]uint8) int {
	switch {
	case grid[80] != cells.Outside:
		return 9
	case grid[4] == cells.Outside:
		return 4
	}
	return 6
}

// SideOf returns the side of the largest square that so many cells can fill.
func SideOf(cells int) int { return int(math.Sqrt(float64(cells))) }

// Blank returns the grid of a side that has no clues.
func Blank(side int) (grid [81]uint8) {
	for cell := range grid {
		if cell/9 >= side || cell%9 >= side {
			grid[cell] = cells.Outside
		}
	}
	return grid
}

// Box returns the number of a cell's box, from 0, in a grid of any side.
func Box(side, cell int) int {
	height := BoxHeight(side)
	return cell/9/height*height + cell%9/(side/height)
}

// A CellMap moves cells, and keeps the rules of Sudoku.
type CellMap struct {
	rows, columns cells.Line // as in cells.Layout
	from          []uint8    // for each cell, row by row, the one that moves there
}

var (
	mapsOfFour = sync.OnceValue(func() []CellMap { return listCellMaps(4) })
	mapsOfSix  = sync.OnceValue(func() []CellMap { return listCellMaps(6) })
)

// CellMaps returns all those of a side. The first changes nothing.
func CellMaps(side int) []CellMap {
	if side == 4 {
		return mapsOfFour()
	}
	return mapsOfSix()
}

func listCellMaps(side int) (maps []CellMap) {
	boxHeight, boxWidth := BoxHeight(side), side/BoxHeight(side)
	rowOrders, columnOrders := lineOrders(nil, side, boxHeight), lineOrders(nil, side, boxWidth)
	for _, transpose := range []bool{false, true} {
		if transpose && boxWidth != boxHeight {
			break
		}
		for _, rows := range rowOrders {
			for _, columns := range columnOrders {
				maps = append(maps, newCellMap(rows, columns, transpose))
			}
		}
	}
	return maps
}

func newCellMap(rows, columns []uint8, transpose bool) CellMap {
	m := CellMap{rows: cells.InOrder, columns: cells.InOrder, from: make([]uint8, 0, len(rows)*len(columns))}
	copy(m.rows[:], rows)
	copy(m.columns[:], columns)
	rowStride, columnStride := uint8(9), uint8(1)
	if transpose {
		rowStride, columnStride = 1, 9
		cells.AddToEach(m.rows[:], m.rows[:], 9)
	}
	for _, row := range rows {
		for _, column := range columns {
			m.from = append(m.from, row*rowStride+column*columnStride)
		}
	}
	return m
}

// lineOrders lists the orders of lines that begin with start, and keep the lines of each box together.
func lineOrders(start []uint8, side, perBox int) (orders [][]uint8) {
	n := len(start)
	if n == side {
		return [][]uint8{slices.Clone(start)}
	}
	for line := range uint8(side) {
		if !slices.Contains(start, line) && (n%perBox == 0 || int(line)/perBox == int(start[n-1])/perBox) {
			orders = append(orders, lineOrders(append(start, line), side, perBox)...)
		}
	}
	return orders
}

// Layout returns the transform that moves cells by m, and relabels digits. Digits
// without a label get the unused ones, in order.
func (m *CellMap) Layout(labels cells.Line) cells.Layout {
	layout := cells.Layout{Rows: [12]uint8(m.rows[:]), Columns: m.columns, Labels: labels}
	layout.LabelRest()
	return layout
}
