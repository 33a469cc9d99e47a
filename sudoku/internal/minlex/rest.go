package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// lastRowToSort is the depth past which searching on is quicker than sortRest.
const lastRowToSort = 6

// sortRest ends the search for a lone candidate with no ties, whose rows only
// need sorting. It gives up if their order depends on labels not yet given, or
// if two are the same.
func (s *Search) sortRest(c *candidate, depth int) bool {
	first := c.Rows[0] / 9 * 9
	var keys [12]uint64
	readRows(&keys, (*[9]cells.Line)(s.lines.Cells[first:]), c)
	// Rows that are placed keep their order, ahead of the others.
	for i, line := range c.Rows[:depth] {
		keys[line-first] = uint64(i) - unplaced
	}
	var bands [4][3]uint64
	var doubts uint32
	for band := range uint64(3) {
		key := func(i uint64) uint64 { return (keys[3*band+i]+unplaced)<<4 | band<<2 | i }
		x, y, z := sort3(key(0), key(1), key(2))
		bands[band] = [3]uint64{x, y, z}
		doubts |= inDoubt(x, y) | inDoubt(y, z)
	}
	x, y, z := sort3(bands[0][0], bands[1][0], bands[2][0])
	if doubts|inDoubt(x, y)|inDoubt(y, z) != 0 {
		return false
	}
	for i, top := range [...]uint64{x, y, z} {
		band, rows := &bands[top>>2%4], (*[3]uint8)(c.Rows[3*i:])
		start := first + 3*uint8(top>>2%4)
		rows[0], rows[1], rows[2] = start+uint8(band[0]%4), start+uint8(band[1]%4), start+uint8(band[2]%4)
	}
	return true
}

const unplaced = 1 << 36

// inDoubt is 1 if two rows are equal up to a cell that is fresh in both, or to the end.
func inDoubt(a, b uint64) uint32 {
	both := a & b
	return bit(both&(both>>1)&0x444_444_444_0|0xf >= a^b)
}

// readRows gives the unused lines of a candidate as it would write them, at
// four bits a cell.
func readRows(rows *[12]uint64, lines *[9]cells.Line, c *candidate) {
	if cells.UseAVX2 {
		readRowsAVX2(rows, lines, c)
		return
	}
	for unused := (c.unused | c.unused>>9) & 0o777; unused != 0; unused &= unused - 1 {
		i := bits.TrailingZeros32(unused)
		cell := func(p int) uint64 { return uint64(c.Labels[lines[i][c.Columns[p]%16]%16]) }
		rows[i] = cell(0)<<32 | cell(1)<<28 | cell(2)<<24 | cell(3)<<20 | cell(4)<<16 | cell(5)<<12 | cell(6)<<8 | cell(7)<<4 | cell(8)
	}
}
