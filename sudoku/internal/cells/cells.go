// Package cells has the small loops over 81 cells that every puzzle passes
// through, each with a portable and an AVX2 kernel that give the same result.
// A cell is a digit from 1 to 9, or 0 for a blank.
package cells

import "math/bits"

// Outside fills the cells that a 4×4 or 6×6 grid does not use. Only Clues, Within,
// Pack and the methods of Lines take such a grid, and to them it is one more digit.
const Outside = 15

// A Set has a bit for each cell: cell i is bit i%64 of word i/64.
type Set [2]uint64

// Len returns the number of cells in s.
func (s Set) Len() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Without returns the cells of s that are not in other.
func (s Set) Without(other Set) Set { return Set{s[0] &^ other[0], s[1] &^ other[1]} }

// Decode reads digits, with '.' or '0' for a blank. It reports whether the
// text had no other character.
func Decode(grid *[81]uint8, text *[81]byte) bool {
	if UseAVX2 {
		return decodeAVX2(grid, text)
	}
	return decodePortable(grid, text)
}

// DecodePuzzle is Decode and Consistent in one, for text with one kind of blank.
// It reports whether the text is such a puzzle.
func DecodePuzzle(grid *[81]uint8, text *[81]byte) bool {
	if UseAVX2 {
		return decodePuzzleAVX2(grid, text)
	}
	return decodePuzzlePortable(grid, text)
}

// DecodeSolution reads digits, and reports whether they solve the puzzle.
func DecodeSolution(grid *[81]uint8, text *[81]byte, puzzle *[81]uint8) bool {
	if UseAVX2 {
		return decodeSolutionAVX2(grid, text, puzzle)
	}
	return decodeSolutionPortable(grid, text, puzzle)
}

// Encode writes digits, with '.' for a blank.
func Encode(text *[81]byte, grid *[81]uint8) {
	if UseAVX2 {
		encodeAVX2(text, grid)
	} else {
		encodePortable(text, grid)
	}
}

// Clues returns the cells that are not blank.
func Clues(grid *[81]uint8) (set Set) {
	if UseAVX2 {
		set[0], set[1] = cluesAVX2(grid)
		return set
	}
	return cluesPortable(grid)
}

// Consistent reports whether no row, column or box has a digit twice. No cell
// may be above 9.
func Consistent(grid *[81]uint8) bool {
	if UseAVX2 {
		return consistentAVX2(grid)
	}
	return consistentPortable(grid)
}

// Within reports whether large has every clue of small.
func Within(small, large *[81]uint8) bool {
	// Adding 15 carries into bit 4 of each cell that is not 0.
	differences := func(at int) uint64 {
		clues := word(small[at:])
		return (clues + 15*ones) & ((clues ^ word(large[at:])) + 15*ones)
	}
	return (differences(0)|differences(8)|differences(16)|differences(24)|differences(32)|differences(40)|
		differences(48)|differences(56)|differences(64)|differences(72)|differences(73))&(16*ones) == 0
}

// Pack writes two cells a byte: cell i in the low half of byte i, and cell 41+i
// in the high half.
func Pack(packed *[41]byte, grid *[81]uint8) {
	for at := 0; at < 40; at += 8 {
		putWord(packed[at:], word(grid[at:])|word(grid[41+at:])<<4)
	}
	packed[40] = grid[40]
}

// Number relabels the digits in the order of their first appearance, which gives
// the smallest grid that relabelling can. Absent digits come last.
func Number(labels *Line, grid *[81]uint8) {
	if UseAVX2 {
		numberAVX2(labels, grid)
	} else {
		numberPortable(labels, grid)
	}
}
