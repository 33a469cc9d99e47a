package minlex

import (
	"bytes"
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// Minlex writes the smallest equivalent of grid, and returns a layout that makes it.
func (s *Search) Minlex(form, grid *[81]uint8) *cells.Layout {
	s.load(grid)
	s.minimize()
	return s.finish(form)
}

func (s *Search) load(grid *[81]uint8) {
	if s.searchTables == nil {
		s.searchTables = tables()
	}
	s.lines.Load(grid)
}

// minimize leaves every layout that makes the minlex form as a candidate, but
// for the order of empty lines and empty stacks.
func (s *Search) minimize() {
	if s.solved() {
		s.minimizeSolved()
		return
	}
	best, empty := s.sparsest()
	s.twins = twinsAmong(empty)
	s.meetFresh(0, s.start(best, &allFresh))
	s.fillRows(1)
}

// Symmetries counts the cell maps that keep grid as it is, up to relabelling.
func (s *Search) Symmetries(grid *[81]uint8) int {
	s.load(grid)
	s.minimize()
	side := anyLine[s.candidates[0].Rows[0]]
	// The second of a group doubles the count of its orders, and the third triples it.
	second, third := s.twins[0]|s.twins[1], s.twins[0]&s.twins[1]
	tiedThird := s.ties&(s.ties<<1)&0o444 | s.ties&(s.ties<<3)&0o100
	count := len(s.candidates) << (bits.OnesCount32(second&side) + bits.OnesCount32(s.ties))
	for range bits.OnesCount32(third&side) + bits.OnesCount32(tiedThird) {
		count = count / 2 * 3
	}
	return count
}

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
	alike := patternTwins(&s.lines)
	s.twins = alike
	s.start(best, &allAlike)
	s.fillRows(1)
	if s.ties == 0 && (alike[0]|alike[1])&anyLine[s.candidates[0].Rows[0]] == 0 {
		return s.smallestNumbered(form)
	}

	// The digits settle what the pattern left open. Each candidate goes through
	// its rows again, free only to exchange twins and to sort within ties.
	var substitutes lineMap
	for line := range uint8(18) {
		substitutes[line] = alike.of(line)
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		c.Labels, c.unused = allFresh, rows|columns
	}
	s.twins = twinsAmong(empty)
	for depth := range 9 {
		s.fillRow(depth, &substitutes, depth)
	}
	return s.finish(form)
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

// number completes a layout with the best labels, and writes the grid that it makes.
func (s *Search) number(form *[81]uint8, layout *cells.Layout) {
	layout.Labels = cells.InOrder
	s.lines.Arrange(form, layout)
	cells.Number(&layout.Labels, form)
	s.lines.Arrange(form, layout)
}
