package solver

import (
	"iter"
	"math/bits"
)

// allDigits is the set of all nine digits. Bit 0 stands for the digit 1.
const allDigits = 1<<9 - 1

// candidates holds the digits that each cell may still take.
type candidates [81]uint16

// A board is what a lane works on, and what propagation reports about it.
// The generator in asm/solver knows this layout.
type board struct {
	cells    candidates
	viable   uint16 // 0 if the board has no solution; nothing else then has meaning
	progress uint16 // 0 if the rules have no more to remove; only then are the sets valid
	_        [5]uint16
	open     cellSet // the cells with two candidates or more
	wide     cellSet // the cells with three or more
}

// clueCandidates gives a blank every digit, and a value above 9 none.
var clueCandidates = [256]uint16{allDigits, 1, 2, 4, 8, 16, 32, 64, 128, 256}

func (c *candidates) load(puzzle *[81]uint8) {
	for cell, clue := range puzzle {
		c[cell] = clueCandidates[clue]
	}
}

// store writes the digits of cells that have one candidate each.
func (c *candidates) store(solution *[81]uint8) {
	for cell, digit := range c {
		solution[cell] = uint8(bits.Len16(digit))
	}
}

// A cellSet has a bit for each cell.
type cellSet struct{ low, high uint64 }

// shiftIn moves each member to the next cell, and says whether cell 0 is one.
func (s cellSet) shiftIn(member bool) cellSet {
	var bit uint64
	if member {
		bit = 1
	}
	return cellSet{s.low<<1 | bit, s.high<<1 | s.low>>63}
}

func (s cellSet) empty() bool { return s.low|s.high == 0 }

func (s cellSet) without(other cellSet) cellSet {
	return cellSet{s.low &^ other.low, s.high &^ other.high}
}

func (s cellSet) countShared(other cellSet) int {
	return bits.OnesCount64(s.low&other.low) + bits.OnesCount64(s.high&other.high)
}

func (s cellSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for half, word := range [2]uint64{s.low, s.high} {
			for ; word != 0; word &= word - 1 {
				if !yield(64*half + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
