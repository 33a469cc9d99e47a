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
	"encoding/binary"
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
	labelled uint8 // how many digits have a label
	*searchTables
	winners []winner // for the portable kernel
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
	guide int // the row whose line decides which may come next
	depth int // the row to fill
	ties  positions
	twins twins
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

// start takes the first row, which depends only on where a line's clues are.
// It returns the cells that hold them.
func (s *Search) start(openers lineSet, labels *cells.Line) (clues positions) {
	openers &^= s.twins.waiting(rows | columns)
	count := bits.OnesCount32(openers)
	s.candidates = slices.Grow(s.candidates[:0], count)[:count]
	var row *firstRow
	for i := range s.candidates {
		c, line := &s.candidates[i], bits.TrailingZeros32(openers)
		openers &= openers - 1
		row = &s.firstRows[s.lines.Clues[line]%512]
		c.Columns, c.Labels, c.Rows[0], c.unused = row.columns, *labels, uint8(line), anyLine[line]&^(1<<(line%32))
	}
	s.ties, s.labelled = row.repeats, 0
	return row.clues
}

// successorsAt takes each row from the band in hand, or from any band once that is used up.
var successorsAt = [9]*lineMap{1: &sameBand, &sameBand, &anyLine, &sameBand, &sameBand, &anyLine, &sameBand, &sameBand}

// fillRows runs the search from the given row to the last.
func (s *Search) fillRows(first int) {
	for depth := first; depth < 9; depth++ {
		if len(s.candidates) == 1 && s.ties == 0 && depth <= lastRowToSort && s.sortRest(&s.candidates[0], depth) {
			return
		}
		s.fillRow(depth, successorsAt[depth], depth-1)
	}
}

// mostLines is how many lines one candidate can try at each depth.
var mostLines = [9]int{9, 2, 1, 6, 2, 1, 3, 2, 1}

// fillRow replaces the candidates with those that are one row longer. Each may
// take the successors of the line in its row guide.
func (s *Search) fillRow(depth int, successors *lineMap, guide int) {
	parents, children := s.candidates, s.spare[:cap(s.spare)]
	if room := len(parents)*mostLines[depth] + 1; len(children) < room {
		children = make([]candidate, 2*room)
	}
	step := &s.step
	step.depth, step.guide = depth, guide

	var count int
	var repeats, freshCells positions
	if cells.UseAVX2 {
		count, repeats, freshCells = extendAVX2(&children[0], &parents[0], len(parents), &s.lines, step, successors, &s.sorters[uint8(s.ties>>1)])
	} else {
		count, repeats, freshCells = s.extendPortable(children, parents, successors)
	}
	s.candidates, s.spare = children[:count], parents
	s.ties &= repeats
	if freshCells != 0 {
		s.meetFresh(depth, freshCells)
	}
}

// meetFresh forks where the fresh digits of a row are tied, and labels them.
func (s *Search) meetFresh(depth int, freshCells positions) {
	// A sorted stack that has a fresh digit has one in its last cell.
	if forks := s.ties & (freshCells&columnTies | freshCells>>2&stackTies); forks != 0 {
		s.candidates = fork(s.candidates, forks)
		s.ties &^= forks
	}
	s.label(s.candidates, depth, freshCells)
}

// fork tries every order of the tied columns, and then of the tied stacks. Each
// in turn stays, or changes places with one that it is tied to.
func fork(candidates []candidate, ties positions) []candidate {
	for width, group := 1, ties&columnTies; width <= 3; width, group = 3*width, ties&stackTies {
		for rest := group; rest != 0; rest &= rest - 1 {
			last, originals := bits.TrailingZeros32(rest), len(candidates)
			for other := last - width; ; other -= width {
				end := len(candidates)
				candidates = slices.Grow(candidates, originals)[:end+originals]
				for i := range originals {
					candidates[end+i].copySwapped(&candidates[i], last, other, width)
				}
				if group>>(other&15)&1 == 0 {
					break
				}
			}
		}
	}
	return candidates
}

// copySwapped copies a candidate with some columns at p and q exchanged.
func (c *candidate) copySwapped(from *candidate, p, q, width int) {
	*c = *from
	for i := range width {
		c.Columns[(p+i)&15], c.Columns[(q+i)&15] = from.Columns[(q+i)&15], from.Columns[(p+i)&15]
	}
}

// label gives the next labels to the fresh digits of a row. It changes whole
// words, because a processor is slow to load a vector over a newly stored byte.
func (s *Search) label(candidates []candidate, depth int, freshCells positions) {
	for i := range candidates {
		c := &candidates[i]
		line := &s.lines.Cells[c.Rows[depth]]
		low, high := binary.LittleEndian.Uint64(c.Labels[:]), binary.LittleEndian.Uint64(c.Labels[8:])
		drop := uint64(fresh - s.labelled)
		for rest := freshCells; rest != 0; rest &= rest - 1 {
			drop--
			unit := &labelUnits[line[c.Columns[bits.TrailingZeros32(rest)%16]%16]%16]
			low, high = low-drop*unit[0], high-drop*unit[1]
		}
		binary.LittleEndian.PutUint64(c.Labels[:], low)
		binary.LittleEndian.PutUint64(c.Labels[8:], high)
	}
	s.labelled += uint8(bits.OnesCount32(freshCells))
}

// labelUnits has a 1 in each digit's byte of the two words of labels.
var labelUnits = [16][2]uint64{{1}, {1 << 8}, {1 << 16}, {1 << 24}, {1 << 32}, {1 << 40}, {1 << 48}, {1 << 56}, {0, 1}, {0, 1 << 8}}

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
