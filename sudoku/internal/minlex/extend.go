package minlex

import "math/bits"

// A row is compared as a number with four bits a cell, the first cell highest.
const rowBits = 9 * 4

// A winner is a line that made the smallest row so far.
type winner struct {
	parent uint32
	line   uint8
	stacks [3]uint8 // in their new order, each the low byte of a sortedStack
}

// A sortedStack holds three labels of four bits, above a byte that says where
// they came from: the stack, times 8, plus an index into cells.OrdersOfThree.
type sortedStack = uint32

// extendPortable tries each parent's next lines, and writes a child for each
// that makes the smallest row, with its columns sorted within the ties. Equal
// cells keep their order. It also describes that row.
func (s *Search) extendPortable(children, parents []candidate, successors *lineMap) (count int, repeats, freshCells positions) {
	if len(s.winners) < len(children) {
		s.winners = make([]winner, len(children))
	}
	row, count := s.findWinners(parents, successors)
	sources := &portableTables().sources
	for i, w := range s.winners[:count] {
		parent, child := &parents[w.parent], &children[i]
		*child = *parent
		child.Rows[s.depth] = w.line
		child.unused &^= 1 << (w.line % 32)
		if s.ties != 0 {
			for stack, origin := range w.stacks {
				from, to := &sources[origin%32], (*[3]uint8)(child.Columns[3*stack:])
				to[0], to[1], to[2] = parent.Columns[from[0]%16], parent.Columns[from[1]%16], parent.Columns[from[2]%16]
			}
		}
	}
	repeats, freshCells = describeRow(row)
	return count, repeats, freshCells
}

// findWinners returns the smallest row, and how many lines make it.
func (s *Search) findWinners(parents []candidate, successors *lineMap) (smallest uint64, count int) {
	sorted, ties, winners := &portableTables().sorted, s.ties, s.winners
	left, middle, right := &sorted[ties>>1%4], &sorted[ties>>4%4], &sorted[ties>>7%4]
	smallest = 1 << rowBits
	for i := range parents {
		c := &parents[i]
		next := c.unused & successors[c.Rows[s.guide]%32] &^ s.twins.waiting(c.unused)
		for ; next != 0; next &= next - 1 {
			number := bits.TrailingZeros32(next)
			line := &s.lines.Cells[number]
			cell := func(p int) uint { return uint(c.Labels[line[c.Columns[p]%16]%16]) }
			x := left[(cell(0)<<8|cell(1)<<4|cell(2))%4096]
			y := middle[(cell(3)<<8|cell(4)<<4|cell(5))%4096] + 8
			z := right[(cell(6)<<8|cell(7)<<4|cell(8))%4096] + 16
			if ties&stackTies != 0 {
				x, y, z = sortWithin(x, y, z, ties&(1<<3) != 0, ties&(1<<6) != 0)
			}
			// Which line wins is a coin toss, so no branch depends on it.
			row := uint64(x>>8)<<24 | uint64(y>>8)<<12 | uint64(z>>8)
			count &= int(bit(row < smallest)) - 1
			smallest = min(smallest, row)
			w := &winners[count]
			w.parent, w.line, w.stacks[0], w.stacks[1], w.stacks[2] = uint32(i), uint8(number), uint8(x), uint8(y), uint8(z)
			count += int(bit(row == smallest))
		}
	}
	return smallest, count
}

// describeRow returns the cells and stacks that repeat the one before, laid out
// as ties, and the cells that are fresh.
func describeRow(row uint64) (repeats, freshCells positions) {
	stacks := row ^ row>>12
	repeats = zeroCells(row^row>>4)&columnTies | bit(stacks&0xfff_000 == 0)<<3 | bit(stacks&0xfff == 0)<<6
	return repeats, zeroCells(^row)
}

// zeroCells finds the cells of a row whose four bits are all zero.
func zeroCells(row uint64) positions {
	row |= row >> 2
	flags := ^(row | row>>1) & 0x111_111_111
	// Multiplying gathers a stack's flags in reverse order, and then the stacks'.
	stacks := flags * (1<<10 | 1<<5 | 1) >> 8 & 0x007_007_007
	return positions(stacks*(1<<30|1<<15|1)>>24) & 0o777
}
