package small

import (
	"slices"

	"example.com/hapax/sudoku/internal/cells"
)

// A Search finds canonical forms by trying every cell map. Numbering the digits
// in order of first appearance gives the smallest grid that a map can make.
type Search struct{ layouts []cells.Layout }

// Minlex returns every layout that makes the smallest equivalent of grid: one for
// each of its symmetries. They are valid until the next call.
func (s *Search) Minlex(grid *[81]uint8) []cells.Layout {
	return s.smallest(grid, CellMaps(Side(grid)))
}

// Pattern is Minlex among only the maps that give the smallest arrangement of clues.
func (s *Search) Pattern(grid *[81]uint8) []cells.Layout {
	var maps []CellMap
	best := ^uint64(0)
	for _, m := range CellMaps(Side(grid)) {
		var pattern uint64
		for _, cell := range m.from {
			pattern = pattern<<1 | uint64(min(grid[cell], 1))
		}
		if pattern < best {
			best, maps = pattern, maps[:0]
		}
		if pattern == best {
			maps = append(maps, m)
		}
	}
	return s.smallest(grid, maps)
}

func (s *Search) smallest(grid *[81]uint8, maps []CellMap) []cells.Layout {
	best := [6 * 6]uint8{cells.Outside} // above any grid
trials:
	for i := range maps {
		var labels cells.Line
		used, isSmaller := uint8(0), false
		for place, cell := range maps[i].from {
			digit := grid[cell]
			if digit != 0 && labels[digit] == 0 {
				used++
				labels[digit] = used
			}
			if label := labels[digit]; isSmaller || label < best[place] {
				best[place], isSmaller = label, true
			} else if label > best[place] {
				continue trials
			}
		}
		if isSmaller {
			s.layouts = s.layouts[:0]
		}
		s.layouts = append(s.layouts, maps[i].Layout(labels))
	}
	return s.layouts
}

// FindSubset returns a layout that puts all the clues of part within whole, if there is one.
func FindSubset(part, whole *[81]uint8) (cells.Layout, bool) {
	maps := CellMaps(Side(part))
trials:
	for _, m := range maps {
		var labels cells.Line
		for place, cell := range m.from {
			digit, wanted := part[cell], whole[maps[0].from[place]]
			switch {
			case digit == 0:
			case labels[digit] == 0 && !slices.Contains(labels[:], wanted): // so wanted is not blank
				labels[digit] = wanted
			case labels[digit] != wanted || wanted == 0:
				continue trials
			}
		}
		return m.Layout(labels), true
	}
	return cells.Layout{}, false
}
