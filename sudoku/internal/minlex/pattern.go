package minlex

import (
	"bytes"

	"example.com/hapax/sudoku/internal/cells"
)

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
	s.twins = twinsAmong(empty)
	if alike == s.twins && s.ties&stackTies == 0 { // only empty lines are left to order
		return s.smallestNumbered(form)
	}
	s.retrace(&alike)
	return s.finish(form)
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

// smallestNumbered numbers the digits of each candidate, and keeps the smallest result.
func (s *Search) smallestNumbered(form *[81]uint8) *cells.Layout {
	best := &s.candidates[0].Layout
	s.number(form, best)
	for i := 1; i < len(s.candidates); i++ {
		var rival [81]uint8
		layout := &s.candidates[i].Layout
		if s.number(&rival, layout); bytes.Compare(rival[:], form[:]) < 0 {
			*form, best = rival, layout
		}
	}
	return best
}
