package solver

import (
	"math/bits"
	"sync"
)

// allDigits is the set of all nine digits. Bit 0 stands for the digit 1.
const allDigits = 1<<9 - 1

// candidates holds the digits that each cell may still take.
type candidates [81]uint16

// A board is what a lane works on. A kernel fills in the two sets when the
// board stalls. The generator in asm/solver knows this layout.
type board struct {
	cells candidates
	_     [7]uint16
	open  cellSet // the cells with two candidates or more
	wide  cellSet // the cells with three or more
}

// A cellSet has a bit for each cell.
type cellSet struct{ low, high uint64 }

func (s *cellSet) add(cell int) {
	s.low |= 1 << uint(cell)
	s.high |= 1 << uint(cell-64)
}

func (s cellSet) empty() bool { return s.low|s.high == 0 }

func (s cellSet) without(other cellSet) cellSet {
	return cellSet{s.low &^ other.low, s.high &^ other.high}
}

func (s cellSet) countShared(other cellSet) int {
	return bits.OnesCount64(s.low&other.low) + bits.OnesCount64(s.high&other.high)
}

// peers holds, for each cell, the cells of its row, column and box. It is filled
// in when the first workspace is made.
var peers [81]cellSet

var findPeers = sync.OnceFunc(func() {
	var rows, columns, boxes [9]cellSet
	for cell := range peers {
		rows[cell/9].add(cell)
		columns[cell%9].add(cell)
		boxes[cell/27*3+cell%9/3].add(cell)
	}
	for cell := range peers {
		row, column, box := rows[cell/9], columns[cell%9], boxes[cell/27*3+cell%9/3]
		peers[cell] = cellSet{row.low | column.low | box.low, row.high | column.high | box.high}
	}
})
