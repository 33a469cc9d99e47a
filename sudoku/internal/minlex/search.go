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
// that its methods return are valid until the next call.
type Search struct {
	lines      cells.Lines
	candidates []candidate
	spare      []candidate
	step
	labelled uint8   // how many digits have a label
	openers  lineMap // the successors that choose the first row
	winners  []winner
}

type candidate struct {
	cells.Layout
	unused lineSet
}

// A lineSet has a bit for each of the 18 lines.
type lineSet = uint32

const (
	rows    lineSet = 0o777
	columns lineSet = 0o777_000
)

// A lineMap gives a set for each line. Its size spares the bounds checks.
type lineMap [32]lineSet

// A step is what all candidates have in common as they take their next row.
type step struct {
	// A candidate may take the unused lines of successors[Rows[guide]].
	successors *lineMap
	guide      int
	depth      int // the row to fill
	ties       positions
	twins      twins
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

// fresh is the label of a digit that has none yet.
const fresh = 15

var allFresh = cells.Line{0, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh}

// start makes one candidate of the rows and one of the columns, with everything tied.
func (s *Search) start(labels *cells.Line) {
	s.candidates = slices.Grow(s.candidates[:0], 2)[:2]
	for i, unused := range [...]lineSet{rows, columns} {
		c := &s.candidates[i]
		c.Columns, c.Labels, c.Rows[0], c.unused = cells.InOrder, *labels, 0, unused
	}
	s.ties, s.labelled = stackTies|columnTies, 0
}

// fillRows runs the search from the given row to the last.
func (s *Search) fillRows(first int) {
	for depth := first; depth < 9; depth++ {
		s.fillRow(depth)
	}
}

// fillRow takes the next row from the band in hand, or from any band if that is used up.
func (s *Search) fillRow(depth int) {
	s.depth, s.guide = depth, max(depth-1, 0)
	switch depth {
	case 0:
		s.successors = &s.openers
	case 3, 6:
		s.successors = &anyLine
	default:
		s.successors = &sameBand
	}
	s.advance()
}

// mostLines is how many lines one candidate can try at each depth.
var mostLines = [9]int{9, 2, 1, 6, 2, 1, 3, 2, 1}

// advance replaces the candidates with those that are one row longer.
func (s *Search) advance() {
	room := len(s.candidates)*mostLines[s.depth] + 1
	children := slices.Grow(s.spare[:0], room)[:room]
	count, repeats, freshCells := s.extend(children)
	s.candidates, s.spare = children[:count], s.candidates
	s.ties &= repeats
	if freshCells == 0 {
		return
	}
	// A sorted stack that has a fresh digit has one in its last cell.
	if forks := s.ties & (freshCells&columnTies | freshCells>>2&stackTies); forks != 0 {
		s.fork(forks&columnTies, 1)
		s.fork(forks&stackTies, 3)
		s.ties &^= forks
	}
	s.label(freshCells)
}

// fork tries every order of the tied columns, or stacks, of the given width.
// Each in turn stays, or changes places with one that it is tied to.
func (s *Search) fork(ties positions, width int) {
	for rest := ties; rest != 0; rest &= rest - 1 {
		last := bits.TrailingZeros32(rest)
		originals := len(s.candidates)
		s.appendSwapped(originals, last, last-width, width)
		if ties>>(last-width)&1 != 0 {
			s.appendSwapped(originals, last, last-2*width, width)
		}
	}
}

// appendSwapped copies the first candidates with the columns at p and q exchanged.
func (s *Search) appendSwapped(originals, p, q, width int) {
	end := len(s.candidates)
	s.candidates = slices.Grow(s.candidates, originals)[:end+originals]
	copies := s.candidates[end:]
	for i := range copies {
		from, to := &s.candidates[i], &copies[i]
		*to = *from
		for j := range width {
			to.Columns[(p+j)&15], to.Columns[(q+j)&15] = from.Columns[(q+j)&15], from.Columns[(p+j)&15]
		}
	}
}

// label gives the next labels to the fresh digits of the newest row.
func (s *Search) label(freshCells positions) {
	candidates, depth := s.candidates, s.depth
	for i := range candidates {
		c := &candidates[i]
		line, label := &s.lines.Cells[c.Rows[depth]], s.labelled
		for rest := freshCells; rest != 0; rest &= rest - 1 {
			label++
			c.Labels[line[c.Columns[bits.TrailingZeros32(rest)&15]]&15] = label
		}
	}
	s.labelled += uint8(bits.OnesCount32(freshCells))
}

// finish labels the digits that the grid lacks, and writes the form that the
// candidates agree on.
func (s *Search) finish(form *[81]uint8) *cells.Layout {
	layout := &s.candidates[0].Layout
	for digit, label := 1, s.labelled; label < 9; digit++ {
		if layout.Labels[digit] == fresh {
			label++
			layout.Labels[digit] = label
		}
	}
	s.lines.Arrange(form, layout)
	return layout
}
