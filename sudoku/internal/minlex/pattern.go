package minlex

import (
	"bytes"
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// The pattern form is a lexicographic minimum in two phases: first of the places of
// the clues, by the minlex search with all digits made alike, and then of the
// digits, among the transforms that survive.

// allAlike makes the search blind to digits.
var allAlike = cells.Line{0, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// Pattern writes the equivalent of grid that has the smallest arrangement of
// clues and then the smallest digits, and returns a layout that makes it.
func (s *Search) Pattern(form, grid *[81]uint8) *cells.Layout {
	s.load(grid)
	if s.solved() {
		s.minimizeSolved()
		return s.finish(form)
	}
	best, empty := s.sparsest()
	alike := patternTwins(s.lines)
	s.twins = alike
	s.start(best, &allAlike)
	s.fillRows(1)
	if rowTies := s.rowTies(&alike); bits.OnesCount32(rowTies)+bits.OnesCount32(s.ties) <= maxTiesToList {
		return s.smallestNumbered(form, s.ordersWithin(rowTies), s.ordersWithin(s.ties))
	}
	s.twins = twinsAmong(empty)
	s.retrace(&alike)
	return s.finish(form)
}

// maxTiesToList is how many ties it is quicker to try in every order than to retrace.
const maxTiesToList = 2

// rowTies returns the rows of the pattern that repeat the one before in their band.
func (s *Search) rowTies(alike *twins) (ties positions) {
	if *alike == (twins{}) {
		return 0
	}
	lines := &s.candidates[0].Rows
	for row := 1; row < 9; row++ {
		ties |= bit(s.lines.Clues[lines[row]] == s.lines.Clues[lines[row-1]]) << row
	}
	return ties & columnTies
}

// retrace lets the digits settle what the pattern left open. Each candidate goes
// through its rows again, free only to exchange lines that are alike and to sort
// within ties.
func (s *Search) retrace(alike *twins) {
	var substitutes lineMap
	for line := range uint8(18) {
		substitutes[line] = alike.of(line)
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		c.Labels, c.unused = allFresh, rows|columns
	}
	for depth := range 9 {
		s.fillRow(depth, &substitutes, depth)
	}
}

// smallestNumbered numbers the digits of each candidate, in each of the given
// orders, and keeps the smallest result.
func (s *Search) smallestNumbered(form *[81]uint8, rowOrders, columnOrders []cells.Line) *cells.Layout {
	best := &s.candidates[0].Layout
	if s.number(form, best); len(s.candidates)*len(rowOrders)*len(columnOrders) == 1 {
		return best
	}
	s.chosen = *best
	var layout cells.Layout
	var rival [81]uint8
	for i := range s.candidates {
		c := &s.candidates[i]
		for j := range rowOrders {
			for row, source := range rowOrders[j][:9] {
				layout.Rows[row] = c.Rows[source]
			}
			for k := range columnOrders {
				if i+j+k == 0 {
					continue
				}
				permute(&layout.Columns, &c.Columns, &columnOrders[k])
				if s.number(&rival, &layout); bytes.Compare(rival[:], form[:]) < 0 {
					*form, s.chosen = rival, layout
				}
			}
		}
	}
	return &s.chosen
}
