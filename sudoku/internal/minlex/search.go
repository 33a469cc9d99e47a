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
	ties       positions
	twins      twins
	labelled   uint8    // how many digits have a label
	openers    lineMap  // the successors that choose the first row
	winners    []winner // for the portable kernel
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

// successorsAt takes each row from the band in hand, or from any band once that is used up.
var successorsAt = [9]*lineMap{1: &sameBand, &sameBand, &anyLine, &sameBand, &sameBand, &anyLine, &sameBand, &sameBand}

// mostLines is how many lines one candidate can try at each depth.
var mostLines = [9]int{9, 2, 1, 6, 2, 1, 3, 2, 1}

// fillRows runs the search from the given row to the last. To retrace is to
// let each candidate take only the openers of the row that it has already.
func (s *Search) fillRows(first int, retrace bool) {
	sorters := &tables().sorters
	candidates, spare := s.candidates, s.spare
	var step step
	step.ties, step.twins[0], step.twins[1] = s.ties, s.twins[0], s.twins[1]
	for depth := first; depth < 9; depth++ {
		if len(candidates) == 1 && step.ties == 0 && depth <= lastRowToSort && !retrace && s.sortRest(&candidates[0], depth) {
			break
		}
		step.depth, step.guide, step.successors = depth, depth-1, successorsAt[depth]
		if depth == 0 || retrace {
			step.guide, step.successors = depth, &s.openers
		}
		if room := len(candidates)*mostLines[depth] + 1; cap(spare) < room {
			spare = make([]candidate, 2*room)
		}

		var count int
		var repeats, freshCells positions
		if cells.UseAVX2 {
			count, repeats, freshCells = extendAVX2(&spare[:1][0], &candidates[0], len(candidates), &s.lines, &step, &sorters[uint8(step.ties>>1)])
		} else {
			count, repeats, freshCells = s.extendPortable(spare[:cap(spare)], candidates, &step)
		}
		candidates, spare = spare[:count], candidates
		step.ties &= repeats
		if freshCells == 0 {
			continue
		}
		// A sorted stack that has a fresh digit has one in its last cell.
		if forks := step.ties & (freshCells&columnTies | freshCells>>2&stackTies); forks != 0 {
			candidates = fork(candidates, forks)
			step.ties &^= forks
		}
		s.label(candidates, depth, freshCells)
	}
	s.candidates, s.spare, s.ties = candidates, spare, step.ties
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
