package minlex

import (
	"encoding/binary"
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// fresh is the label of a digit that has none yet.
const fresh = 15

var allFresh = cells.Line{0, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh}

// meetFresh forks where the fresh digits of a row are tied, and labels them.
func (s *Search) meetFresh(depth int, freshCells positions) {
	// A sorted stack that has a fresh digit has one in its last cell.
	if forks := s.ties & (freshCells&columnTies | freshCells>>2&stackTies); forks != 0 {
		s.fork(forks&columnTies, 1)
		s.fork(forks&stackTies, 3)
		s.ties &^= forks
	}
	s.label(depth, freshCells)
}

// fork tries every order of the tied columns, or stacks, of the given width.
// Each in turn stays, or changes places with one that it is tied to.
func (s *Search) fork(ties positions, width int) {
	for rest := ties; rest != 0; rest &= rest - 1 {
		last, originals := bits.TrailingZeros32(rest), s.candidates
		s.addSwapped(originals, last, last-width, width)
		if ties>>(last-width)&1 != 0 {
			s.addSwapped(originals, last, last-2*width, width)
		}
	}
}

// addSwapped adds copies of candidates with some columns at p and q exchanged.
func (s *Search) addSwapped(originals []candidate, p, q, width int) {
	copies := s.addCandidates(len(originals))
	for i := range copies {
		from, to := &originals[i], &copies[i]
		*to = *from
		for j := range width {
			to.Columns[(p+j)&15], to.Columns[(q+j)&15] = from.Columns[(q+j)&15], from.Columns[(p+j)&15]
		}
	}
}

// label gives the next labels to the fresh digits of a row. It changes whole
// words, because a processor is slow to load a vector over a newly stored byte.
func (s *Search) label(depth int, freshCells positions) {
	candidates := s.candidates
	for i := range candidates {
		c := &candidates[i]
		line := &s.lines.Cells[c.Rows[depth]]
		low, high := binary.LittleEndian.Uint64(c.Labels[:]), binary.LittleEndian.Uint64(c.Labels[8:])
		drop := uint64(fresh - s.labelled) // from fresh to the label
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
