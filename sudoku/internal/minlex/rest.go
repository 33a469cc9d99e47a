package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// sortRest ends the search for a lone candidate with no ties, whose rows only
// need sorting. It gives up if their order depends on labels not yet given, or
// if two are the same. The vector kernel also gives up if placed rows are.
func (s *Search) sortRest(c *candidate, depth int) bool {
	first := c.Rows[0] / 9 * 9
	lines := (*[9]cells.Line)(s.lines.Cells[first:])
	if cells.UseAVX2 {
		return sortRestAVX2(c, lines, first)
	}
	var keys lineKeys
	readRows(&keys, lines, c)
	// Rows that are placed keep their order, ahead of the others.
	for i, line := range c.Rows[:depth] {
		keys[line-first] = uint64(i)
	}
	return sortLines((*[9]uint8)(c.Rows[:]), &keys, first)
}

// readRows gives the unused lines of a candidate as it would write them, each
// with a 1 in front.
func readRows(rows *lineKeys, lines *[9]cells.Line, c *candidate) {
	for unused := (c.unused | c.unused>>9) & 0o777; unused != 0; unused &= unused - 1 {
		i := bits.TrailingZeros32(unused)
		cell := func(p int) uint64 { return uint64(c.Labels[lines[i][c.Columns[p]%16]%16]) }
		rows[i] = 1<<rowBits | cell(0)<<32 | cell(1)<<28 | cell(2)<<24 | cell(3)<<20 |
			cell(4)<<16 | cell(5)<<12 | cell(6)<<8 | cell(7)<<4 | cell(8)
	}
}
