package minlex

import "math/bits"

// One step of the breadth-first search. Each candidate tries each line that may
// come next, with its cells relabelled and sorted within the tied columns. Only the
// trials that give the smallest row are kept, so the search is a branch and bound
// whose bound is exact.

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

// extendPortable tries each candidate's next lines, and writes a child to the
// spare room for each that makes the smallest row, with its columns sorted
// within the ties and its fresh digits labelled. Equal cells keep their order.
// It leaves the ties that the row does not break.
func (s *Search) extendPortable() (count int, freshCells positions) {
	parents, children := s.candidates, s.spare[:cap(s.spare)]
	if len(s.winners) < len(children) {
		s.winners, s.stacks = make([]winner, len(children)), portableTables()
	}
	row, count := s.findWinners()
	repeats, freshCells := describeRow(row)
	for i := range s.winners[:count] {
		s.winners[i].makeChild(&children[i], parents, s.depth, &s.stacks.sources)
		s.label(&children[i], freshCells)
	}
	s.ties &= repeats
	return count, freshCells
}

// makeChild adds the winner's line to a copy of its parent, and moves the columns as it sorted them.
func (w *winner) makeChild(child *candidate, parents []candidate, depth int, sources *[32][4]uint8) {
	parent := &parents[w.parent]
	*child = *parent
	child.Rows[depth] = w.line
	child.unused &^= 1 << (w.line % 32)
	place := func(stack int) {
		from, to := &sources[w.stacks[stack]%32], (*[3]uint8)(child.Columns[3*stack:])
		to[0], to[1], to[2] = parent.Columns[from[0]%16], parent.Columns[from[1]%16], parent.Columns[from[2]%16]
	}
	place(0)
	place(1)
	place(2)
}

// findWinners returns the smallest row, and how many lines make it.
func (s *Search) findWinners() (smallest uint64, count int) {
	ties, sorted := s.ties, &s.stacks.sorted
	left, middle, right := &sorted[ties>>1%4], &sorted[ties>>4%4], &sorted[ties>>7%4]
	smallest = 1 << rowBits
	// Most lines lose in their first stack, unless another can take its place.
	bound, firstMayMove := ^sortedStack(0), -(ties >> 3 & 1)
	for i := range s.candidates {
		c := &s.candidates[i]
		next := c.unused & s.successors[c.Rows[s.guide]%32] &^ s.twins.waiting(c.unused)
		for ; next != 0; next &= next - 1 {
			line := &s.lines.Cells[bits.TrailingZeros32(next)]
			cell := func(p int) uint { return uint(c.Labels[line[c.Columns[p]%16]%16]) }
			x := left[(cell(0)<<8|cell(1)<<4|cell(2))%4096]
			if x > bound {
				continue
			}
			y := middle[(cell(3)<<8|cell(4)<<4|cell(5))%4096] + 8
			z := right[(cell(6)<<8|cell(7)<<4|cell(8))%4096] + 16
			if ties&stackTies != 0 {
				x, y, z = sortWithin(x, y, z, ties&(1<<3) != 0, ties&(1<<6) != 0)
			}
			row := uint64(x>>8)<<24 | uint64(y>>8)<<12 | uint64(z>>8)
			if row > smallest {
				continue
			}
			if row < smallest {
				smallest, count, bound = row, 0, x|0xff|firstMayMove
			}
			w := &s.winners[count]
			w.parent, w.line = uint32(i), uint8(bits.TrailingZeros32(next))
			w.stacks[0], w.stacks[1], w.stacks[2] = uint8(x), uint8(y), uint8(z)
			count++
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
