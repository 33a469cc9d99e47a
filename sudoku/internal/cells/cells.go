// Package cells has the small loops over 81 cells that every puzzle passes
// through. A cell is a digit from 1 to 9, or 0 for a blank.
package cells

import (
	"encoding/binary"
	"math/bits"
)

// A Set has a bit for each cell: cell i is bit i%64 of word i/64.
type Set [2]uint64

// Len returns the number of cells in s.
func (s Set) Len() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Without returns the cells of s that are not in other.
func (s Set) Without(other Set) Set { return Set{s[0] &^ other[0], s[1] &^ other[1]} }

// The portable loops treat a word as eight cells.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// wordStarts covers the grid with words. The last overlaps the one before.
var wordStarts = [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 73}

// nonzero returns 1 in each byte of word that is not zero, and 0 in the rest.
func nonzero(word uint64) uint64 { return (word&^highs + ^uint64(highs) | word) >> 7 & ones }

func decodePortable(grid *[81]uint8, text *[81]byte) bool {
	var overflow uint64
	for _, at := range &wordStarts {
		word := binary.LittleEndian.Uint64(text[at:])
		dots := nonzero(word^'.'*ones) ^ ones
		word = (word + dots*('0'-'.')) ^ '0'*ones
		overflow |= word | (word + (15-9)*ones)
		binary.LittleEndian.PutUint64(grid[at:], word)
	}
	return overflow&(0xf0*ones) == 0
}

func encodePortable(text *[81]byte, grid *[81]uint8) {
	for _, at := range &wordStarts {
		word := binary.LittleEndian.Uint64(grid[at:])
		binary.LittleEndian.PutUint64(text[at:], word+'.'*ones+nonzero(word)*('0'-'.'))
	}
}

func cluesPortable(grid *[81]uint8) Set {
	const gather = 0x0102040810204080 // moves the low bit of each byte to the top byte
	set := Set{1: uint64(min(grid[80], 1)) << (80 - 64)}
	for at := uint(0); at < 80; at += 8 {
		set[at/64] |= nonzero(binary.LittleEndian.Uint64(grid[at:])) * gather >> 56 << (at % 64)
	}
	return set
}

// tallies counts a cell in a field of four bits for its digit.
var tallies = [256]uint64{0, 1, 1 << 4, 1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28, 1 << 32}

func consistentPortable(grid *[81]uint8) bool {
	var seen uint64 // the tallies of all units, or-ed
	var columns [9]uint64
	for band := range 3 {
		rows := (*[27]uint8)(grid[27*band:])
		var top, middle, bottom uint64
		for first := 0; first < 9; first += 3 {
			var box uint64
			for column := first; column < first+3; column++ {
				a, b, c := tallies[rows[column]], tallies[rows[9+column]], tallies[rows[18+column]]
				top, middle, bottom = top+a, middle+b, bottom+c
				box += a + b + c
				columns[column] += a + b + c
			}
			seen |= box
		}
		seen |= top | middle | bottom
	}
	for _, column := range &columns {
		seen |= column
	}
	return seen&^0x111111111 == 0
}
