package minlex

import (
	"math/bits"
	"sync"

	"example.com/hapax/sudoku/internal/cells"
)

type searchTables struct {
	// sorters has the vector kernel's shuffles for each set of ties, shifted right by 1.
	// The kernel counts on their coming first.
	sorters [256]sorter
	// These two are indexed by the clue bits of a line. A lower rank is a smaller row.
	firstRows     [512]firstRow
	firstRowRanks [512]uint8
	// openers have taken each line as their first row.
	openers [18]candidate
}

var tables = sync.OnceValue(func() *searchTables {
	t := new(searchTables)
	for clues := range uint32(512) {
		t.firstRows[clues], t.firstRowRanks[clues] = newFirstRow(clues)
	}
	for i := range t.sorters {
		t.sorters[i] = newSorter(positions(i << 1))
	}
	for line := range t.openers {
		t.openers[line].Rows[0], t.openers[line].unused = uint8(line), anyLine[line]&^(1<<line)
	}
	return t
})

// A firstRow is a line with its clues moved as far right as they go.
type firstRow struct {
	columns        cells.Line
	clues, repeats positions
}

func newFirstRow(clues uint32) (row firstRow, rank uint8) {
	stack := func(i uint32) uint32 { return uint32(bits.OnesCount32(clues>>(3*i)&7))<<2 | i }
	cell := func(column uint32) uint32 { return clues>>column&1<<4 | column }
	var stacks, sorted [3]uint32
	var marks uint64
	stacks[0], stacks[1], stacks[2] = sort3(stack(0), stack(1), stack(2))
	for i, stack := range stacks {
		first := stack % 4 * 3
		sorted[0], sorted[1], sorted[2] = sort3(cell(first), cell(first+1), cell(first+2))
		for j, cell := range sorted {
			row.columns[3*i+j], marks = uint8(cell%16), marks<<4|uint64(cell>>4)*fresh
		}
		rank = rank<<2 | uint8(stack>>2)
	}
	row.repeats, row.clues = describeRow(marks)
	return row, rank
}

// A sorter is an insertion sort within ties, as byte shuffles. Its two passes
// insert the second and the third of each group.
type sorter struct{ cells, stacks [2]insertion }

// An insertion makes each lane max(before, min(itself, newcomer)).
type insertion struct{ before, newcomer cells.Line }

func newSorter(ties positions) (s sorter) {
	for pass := range 2 {
		for stack := range 3 {
			s.cells[pass].plan(pass+1, 3*stack, 1, [3]bool{1: ties>>(3*stack+1)&1 != 0, 2: ties>>(3*stack+2)&1 != 0})
		}
		s.stacks[pass].plan(pass+1, 0, 4, [3]bool{1: ties>>3&1 != 0, 2: ties>>6&1 != 0})
	}
	return s
}

// plan inserts one of three values that start at a lane, and are width lanes each.
func (in *insertion) plan(newcomer, start, width int, tiedToPrevious [3]bool) {
	const zero = 0x80 // as a shuffle's source
	first := newcomer
	for tiedToPrevious[first] {
		first--
	}
	for i := range 3 * width {
		lane, value := start+i, i/width
		in.before[lane], in.newcomer[lane] = zero, uint8(lane)
		if first <= value && value <= newcomer {
			in.newcomer[lane] = uint8(lane + (newcomer-value)*width)
		}
		if first < value && value <= newcomer {
			in.before[lane] = uint8(lane - width)
		}
	}
}

// stackTables let the portable kernel sort a stack by looking it up.
type stackTables struct {
	sorted  [4][4096]sortedStack // by the stack's two ties, and its three labels
	sources [32][4]uint8         // the old positions, by the low byte of a sortedStack
}

var portableTables = sync.OnceValue(func() *stackTables {
	t := new(stackTables)
	var orderIndex [3][3]sortedStack // by an order's first two members
	for i, order := range cells.OrdersOfThree {
		orderIndex[order[0]][order[1]] = sortedStack(i)
		for stack := range uint8(3) {
			t.sources[8*int(stack)+i] = [4]uint8{3*stack + order[0], 3*stack + order[1], 3*stack + order[2]}
		}
	}
	for ties := range t.sorted {
		for labels := range uint32(4096) {
			x, y, z := sortWithin(labels>>8<<2, labels>>4&15<<2|1, labels&15<<2|2, ties&1 != 0, ties&2 != 0)
			t.sorted[ties][labels] = x>>2<<16 | y>>2<<12 | z>>2<<8 | orderIndex[x&3][y&3]
		}
	}
	return t
})
