package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// The minlex form is the lexicographically smallest of a grid's equivalents. The
// transforms that produce it are a coset of the grid's automorphism group, so
// counting them gives the number of symmetries.

// Minlex writes the smallest equivalent of grid, and returns a layout that makes it.
func (s *Search) Minlex(form, grid *[81]uint8) *cells.Layout {
	s.load(grid)
	s.minimize()
	return s.finish(form)
}

// minimize leaves every layout that makes the minlex form as a candidate, but
// for the order of empty lines and empty stacks.
func (s *Search) minimize() {
	if s.solved() {
		s.minimizeSolved()
		return
	}
	s.seedFirstRow()
	s.fillRows(1)
}

// seedFirstRow makes a candidate of each layout that gives the smallest first row.
func (s *Search) seedFirstRow() {
	best, empty := s.sparsest()
	s.twins = twinsAmong(empty)
	if clues := s.start(best, &allFresh); clues != 0 {
		s.fork(clues)
		s.labelled = uint8(bits.OnesCount32(clues))
	}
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
