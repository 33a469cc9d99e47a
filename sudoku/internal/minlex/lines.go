package minlex

import (
	"math"

	"example.com/hapax/sudoku/internal/cells"
)

// Symmetry breaking: lines that the search cannot tell apart, such as the empty
// rows of a band, are taken in one order only.

// A lineSet has a bit for each of the 18 lines.
type lineSet = uint32

const (
	rows    lineSet = 0o777
	columns lineSet = 0o777_000
)

// A lineMap gives a set for each line. Its size spares the bounds checks.
type lineMap [32]lineSet

// sameBand has the lines of each line's band.
var sameBand = lineMap{
	0o7, 0o7, 0o7, 0o70, 0o70, 0o70, 0o700, 0o700, 0o700,
	0o7_000, 0o7_000, 0o7_000, 0o70_000, 0o70_000, 0o70_000, 0o700_000, 0o700_000, 0o700_000,
}

// anyLine has the lines of each line's orientation.
var anyLine = lineMap{
	rows, rows, rows, rows, rows, rows, rows, rows, rows,
	columns, columns, columns, columns, columns, columns, columns, columns, columns,
}

// twins are lines of one band that look the same to the search, which takes them
// in their given order and no other. Set i has the lines with a twin i+1 before.
type twins [2]lineSet

// waiting returns the lines that have an unused twin before them.
func (t *twins) waiting(unused lineSet) lineSet { return unused<<1&t[0] | unused<<2&t[1] }

// of returns the line and its twins.
func (t *twins) of(line uint8) lineSet {
	self := lineSet(1) << line
	return self | t.waiting(self) | self&t[0]>>1 | self&t[1]>>2
}

// twinsAmong makes twins of the given lines, where they share a band.
func twinsAmong(lines lineSet) twins {
	return twins{lines & (lines << 1) & 0o666_666, lines & (lines << 2) & 0o444_444}
}

// patternTwins finds the lines that have their clues in the same places.
func patternTwins(lines *cells.Lines) (t twins) {
	for first := 15; first >= 0; first -= 3 {
		band := (*[3]uint16)(lines.Clues[first:])
		t[0] = t[0]<<3 | bit(band[1] == band[0])<<1 | bit(band[2] == band[1])<<2
		t[1] = t[1]<<3 | bit(band[2] == band[0])<<2
	}
	return t
}

// sparsest returns the lines that can make the smallest first row, and the same
// lines again if they are empty.
func (s *Search) sparsest() (best, empty lineSet) {
	best, least := leastLines(&s.lines.Clues, s.firstRowRanks[:])
	return best, best * bit(least == 0)
}

// leastLines looks up the score of each line's code, and returns the lines with the least.
func leastLines(codes *[18]uint16, scores []uint8) (lines lineSet, least uint8) {
	if cells.UseAVX2 {
		return leastLinesAVX2(codes, &scores[0])
	}
	lowest := uint32(math.MaxUint8)
	for i := len(codes) - 1; i >= 0; i-- {
		score := uint32(scores[codes[i]])
		if lines *= 2; score < lowest {
			lines = 0
		}
		lowest = min(lowest, score)
		lines += bit(score == lowest)
	}
	return lines, uint8(lowest)
}
