package cells

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// The portable kernels treat a word as eight cells.
const ones = 0x0101010101010101

func word(cells []uint8) uint64          { return binary.LittleEndian.Uint64(cells) }
func putWord(cells []uint8, word uint64) { binary.LittleEndian.PutUint64(cells, word) }

// wordStarts covers the grid with words. The last overlaps the one before.
var wordStarts = [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 73}

// nonzero returns 1 in each cell of the word that is not blank, and 0 in the rest.
func nonzero(word uint64) uint64 { return (word + 15*ones) >> 4 & ones }

// clueBits has bit i set if cell i of the word is not blank.
func clueBits(word uint64) uint64 {
	const gather = 0x0102040810204080 // moves the low bit of each byte to the top byte
	return nonzero(word) * gather >> 56
}

// spell writes a digit where isDigit has a 1, and a dot elsewhere.
func spell(digits, isDigit uint64) uint64 { return digits + '.'*ones + isDigit*('0'-'.') }

func decodePortable(grid *[81]uint8, text *[81]byte) bool {
	var misspelt, overflow uint64
	for _, at := range &wordStarts {
		chars := word(text[at:])
		isDigit := chars >> 4 & ones
		digits := chars & (isDigit * 15)
		misspelt |= chars ^ spell(digits, isDigit)
		overflow |= digits + (15-9)*ones
		putWord(grid[at:], digits)
	}
	return misspelt|overflow&(0x10*ones) == 0
}

func decodePuzzlePortable(grid *[81]uint8, text *[81]byte) bool {
	return decodePortable(grid, text) && consistentPortable(grid) && (bytes.IndexByte(text[:], '.') < 0 || bytes.IndexByte(text[:], '0') < 0)
}

func decodeSolutionPortable(grid *[81]uint8, text *[81]byte, puzzle *[81]uint8) bool {
	return decodePortable(grid, text) && bytes.IndexByte(grid[:], 0) < 0 && Within(puzzle, grid) && consistentPortable(grid)
}

func encodePortable(text *[81]byte, grid *[81]uint8) {
	for _, at := range &wordStarts {
		digits := word(grid[at:])
		putWord(text[at:], spell(digits, nonzero(digits)))
	}
}

func cluesPortable(grid *[81]uint8) Set {
	var low uint64
	for at := 56; at >= 0; at -= 8 {
		low = low<<8 | clueBits(word(grid[at:]))
	}
	return Set{low, clueBits(word(grid[64:])) | clueBits(word(grid[72:]))<<8 | clueBits(uint64(grid[80]))<<16}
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

func numberPortable(labels *Line, grid *[81]uint8) {
	*labels = Line{}
	next := uint8(1)
	meet := func(digit uint8) uint8 {
		label := labels[digit%16]
		isNew := (label - 1) >> 7 // no branch: this one is a coin toss
		label |= next & -isNew
		labels[digit%16], next = label, next+isNew
		return label
	}
	for i, clues := range cluesPortable(grid) {
		for ; clues != 0; clues &= clues - 1 {
			cell := &grid[64*i+bits.TrailingZeros64(clues)]
			*cell = meet(*cell)
		}
	}
	for digit := uint8(1); next <= 9; digit++ {
		meet(digit)
	}
}

func loadPortable(lines *Lines, grid *[81]uint8) {
	columns := (*[9]Line)(lines.Cells[9:])
	for i := range 9 {
		row := (*[9]uint8)(grid[9*i:])
		*(*[9]uint8)(lines.Cells[i][:]) = *row
		columns[0][i], columns[1][i], columns[2][i] = row[0], row[1], row[2]
		columns[3][i], columns[4][i], columns[5][i] = row[3], row[4], row[5]
		columns[6][i], columns[7][i], columns[8][i] = row[6], row[7], row[8]
	}
	for i := range lines.Cells {
		line := &lines.Cells[i]
		lines.Clues[i] = uint16(clueBits(word(line[:]))) | (uint16(line[8])+15)<<4&(1<<8)
	}
}

func arrangePortable(grid *[81]uint8, lines *Lines, layout *Layout) {
	for i, number := range layout.Rows[:9] {
		line, row := &lines.Cells[number], (*[9]uint8)(grid[9*i:])
		cell := func(j int) uint8 { return layout.Labels[line[layout.Columns[j]%16]%16] }
		row[0], row[1], row[2] = cell(0), cell(1), cell(2)
		row[3], row[4], row[5] = cell(3), cell(4), cell(5)
		row[6], row[7], row[8] = cell(6), cell(7), cell(8)
	}
}
