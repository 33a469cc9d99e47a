// Package minlex finds the smallest equivalent of a grid.
//
// The search is breadth first, one output row at a time. A candidate is a
// layout whose rows so far are the smallest possible. Each candidate tries the
// lines that may come next, and those that give the smallest row survive.
//
// Two things keep the candidates few. Columns that have been equal in every row
// so far are tied: their order is left open, and a line is simply sorted within
// the ties. And a digit that has no label yet is fresh: it will get the next
// label whichever digit it is, so it sorts after all the others. Only where
// tied columns both hold fresh digits must a candidate fork.
package minlex

import (
	"math/bits"
	"slices"

	"example.com/hapax/sudoku/internal/cells"
)

// A Search holds the working memory. The zero value is ready for use. Layouts
// that its methods return are valid until the next call. A form may overwrite its grid.
type Search struct {
	step
	stacks   *stackTables      // for the portable kernel
	winners  []winner          // likewise
	pairs    linePairs         // for solved grids
	openings [2 * 18]opening   // likewise
	chosen   cells.Layout      // a result that is not a candidate
	orders   [256][]cells.Line // by their ties, shifted right by 1; each is made on first use
}

// The vector kernels know where the fields of a candidate and of a step are.
type candidate struct {
	cells.Layout
	unused lineSet
}

// A trial is the vector kernel's note of a line that it has tried.
type trial struct{ _ [4]uint64 }

// A step is the candidates, and what they have in common as they take their next row.
type step struct {
	candidates []candidate
	spare      []candidate  // room for their children
	trials     []trial      // at least as much room, for the vector kernel
	lines      *cells.Lines // allocated alone, which aligns it for vectors
	*searchTables

	// A candidate may take the successors of the line in its row guide.
	successors *lineMap
	guide      int
	depth      int // the row to fill
	ties       positions
	twins      twins
	labelled   uint8 // how many digits have a label in the rows before
}

// positions has a bit for each cell of an output row.
//
// As ties, bit p says that column p may change places with the column before
// it or, if p starts a stack, that the stack may with the stack before it.
type positions = uint32

const (
	stackTies  positions = 0o110
	columnTies positions = 0o666
)

func (s *Search) load(grid *[81]uint8) {
	if s.searchTables == nil {
		s.searchTables, s.lines = tables(), new(cells.Lines)
	}
	s.lines.Load(grid)
	s.candidates = s.candidates[:0]
}

// addCandidates returns room for more, which holds anything.
func (s *Search) addCandidates(count int) []candidate {
	end := len(s.candidates)
	s.candidates = slices.Grow(s.candidates, count)[:end+count]
	return s.candidates[end:]
}

// start takes the first row, which depends only on where a line's clues are.
// It returns the cells that hold them.
func (s *Search) start(openers lineSet, labels *cells.Line) (clues positions) {
	openers &^= s.twins.waiting(rows | columns)
	candidates, tables, lines := s.addCandidates(bits.OnesCount32(openers)), s.searchTables, s.lines
	var row *firstRow
	for i := range candidates {
		c, line := &candidates[i], bits.TrailingZeros32(openers)
		openers &= openers - 1
		row = &tables.firstRows[lines.Clues[line]%512]
		*c = tables.openers[line]
		c.Columns, c.Labels = row.columns, *labels
	}
	s.depth, s.ties, s.labelled = 0, row.repeats, 0
	return row.clues
}

// successorsAt takes each row from the band in hand, or from any band once that is used up.
var successorsAt = [9]*lineMap{1: &sameBand, &sameBand, &anyLine, &sameBand, &sameBand, &anyLine, &sameBand, &sameBand}

// fillRows runs the search from the given row to the last.
func (s *Search) fillRows(first int) {
	for depth := first; depth < 9; depth++ {
		if len(s.candidates) == 1 && s.ties == 0 && s.sortRest(&s.candidates[0], depth) {
			return
		}
		s.fillRow(depth, successorsAt[depth], depth-1)
	}
}

// maxLines is how many lines one candidate can try at each depth.
var maxLines = [9]int{3, 2, 1, 6, 2, 1, 3, 2, 1}

// fillRow replaces the candidates with those that are one row longer.
func (s *Search) fillRow(depth int, successors *lineMap, guide int) {
	s.makeRoom(len(s.candidates) * maxLines[depth])
	s.depth, s.guide, s.successors = depth, guide, successors
	var count int
	var freshCells positions
	if cells.UseAVX2 {
		count, freshCells = extendAVX2(&s.step)
	} else {
		count, freshCells = s.extendPortable()
	}
	s.candidates, s.spare = s.spare[:count], s.candidates
	if freshCells == 0 {
		return
	}
	if s.forks(freshCells) != 0 {
		s.fork(freshCells)
	}
	s.labelled += uint8(bits.OnesCount32(freshCells))
}

// makeRoom prepares for so many trials, and as many children.
func (s *Search) makeRoom(trials int) {
	if trials >= min(cap(s.spare), len(s.trials)) {
		s.grow(trials + 1) // the vector kernel writes trials in pairs
	}
}

// grow leaves new memory untouched, since most of it is seldom used.
func (s *Search) grow(trials int) {
	if cap(s.spare) < trials {
		s.spare = make([]candidate, trials+trials/4)
	}
	if len(s.trials) < trials {
		s.trials = make([]trial, trials+trials/4)
	}
}

// finish writes the form that the candidates agree on.
func (s *Search) finish(form *[81]uint8) *cells.Layout {
	layout := &s.candidates[0].Layout
	if s.labelled == 9 {
		s.lines.Arrange(form, layout)
	} else {
		s.number(form, layout)
	}
	return layout
}

// number completes a layout with the best labels, and writes the grid that it makes.
func (s *Search) number(form *[81]uint8, layout *cells.Layout) {
	layout.Labels = cells.InOrder
	s.lines.Arrange(form, layout)
	cells.Number(&layout.Labels, form)
}
