package nearest

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// Subsets and supersets that are far from the query are found in a binary trie with bit-sliced leaves.
//
// A subset of the query is a set with no clue present where the query has none,
// and a superset is one with no clue absent where the query has one. Both are
// found by a search for sets that avoid one state in some cells.
const (
	absent = iota
	present
)

// A node of the tree parts its sets by their state in one cell, so a search that
// must avoid that state skips about half of them. A leaf holds its sets turned
// on their side, one bit a set, and rules out hundreds with each cell.
type node struct {
	earliest int32
	fewest   [2]uint8 // the fewest cells that any set has in each state

	cell     uint8
	children [2]*node // by state; nil in a leaf

	numbers []int32
	columns *[allCells]column // which of the numbers have a clue in each cell
}

type column [leafSets / 64]uint64

const leafSets = 512

// newTree reorders numbers, which must be ascending and of distinct sets.
func newTree(sets []cells.Set, numbers []int32) *node {
	n := &node{earliest: numbers[0]}
	if len(numbers) <= leafSets {
		n.fillLeaf(sets, numbers)
		return n
	}
	n.cell = uint8(evenestCell(sets, numbers))
	var with []int32
	without := numbers[:0]
	for _, number := range numbers {
		if has(sets[number], int(n.cell)) == present {
			with = append(with, number)
		} else {
			without = append(without, number)
		}
	}
	copy(numbers[len(without):], with)
	n.children = [2]*node{newTree(sets, without), newTree(sets, numbers[len(without):])}
	for state := range n.fewest {
		n.fewest[state] = min(n.children[absent].fewest[state], n.children[present].fewest[state])
	}
	return n
}

func (n *node) fillLeaf(sets []cells.Set, numbers []int32) {
	n.numbers, n.columns, n.fewest = numbers, new([allCells]column), [2]uint8{uint8(allCells), uint8(allCells)}
	for i, number := range numbers {
		clues := sets[number].Len()
		n.fewest = [2]uint8{min(n.fewest[absent], uint8(allCells-clues)), min(n.fewest[present], uint8(clues))}
		for half, word := range sets[number] {
			for ; word != 0; word &= word - 1 {
				n.columns[64*half+bits.TrailingZeros64(word)][i/64] |= 1 << (i % 64)
			}
		}
	}
}

// evenestCell judges by a sample. Since the sets differ, some have the cell and some not.
func evenestCell(sets []cells.Set, numbers []int32) (best int) {
	const sample = 128
	var imbalance [allCells]int
	for i := range sample {
		set := sets[numbers[i*len(numbers)/sample]]
		for cell := range imbalance {
			imbalance[cell] += 2*has(set, cell) - 1
		}
	}
	for cell, excess := range imbalance {
		if excess*excess < imbalance[best]*imbalance[best] {
			best = cell
		}
	}
	return best
}

// find returns the earliest set below limit that has none of the avoided cells in the
// state, or limit. It may pass over the sets that have not fewerThan cells in that state.
// No set below limit may have all the other cells in it: that is the query itself.
func (n *node) find(state int, avoided cells.Set, fewerThan, limit int) int {
	s := search{state: state, fewerThan: uint8(fewerThan), limit: int32(limit)}
	s.visit(n, avoided[0], avoided[1])
	return int(s.limit)
}

type search struct {
	state     int
	fewerThan uint8
	limit     int32
}

// visit is given the words of the avoided cells that the nodes above have not settled.
func (s *search) visit(n *node, low, high uint64) {
	for n.earliest < s.limit && n.fewest[s.state] < s.fewerThan {
		if n.columns != nil {
			s.visitLeaf(n, low, high)
			return
		}
		lowBit, highBit := uint64(1)<<n.cell, uint64(1)<<(n.cell-64) // the other word's is shifted out
		if low&lowBit|high&highBit == 0 {
			s.visit(n.children[s.state], low, high)
		}
		n, low, high = n.children[1-s.state], low&^lowBit, high&^highBit
	}
}

// visitLeaf works on four words in variables, since Go keeps no array in registers.
func (s *search) visitLeaf(n *node, low, high uint64) {
	flip := -uint64(s.state) // turns a column into the sets that are not in the state
	for first := 0; first < len(n.numbers) && n.numbers[first] < s.limit; first += 4 * 64 {
		lanes := func(word int) uint64 { return 1<<max(len(n.numbers)-first-64*word, 0) - 1 }
		a, b, c, d := lanes(0), lanes(1), lanes(2), lanes(3)
		for half, avoided := range [2]uint64{low, high} {
			for ; avoided != 0 && a|b|c|d != 0; avoided &= avoided - 1 {
				words := (*[4]uint64)(n.columns[64*half+bits.TrailingZeros64(avoided)][first/64:])
				a, b, c, d = a&(words[0]^flip), b&(words[1]^flip), c&(words[2]^flip), d&(words[3]^flip)
			}
		}
		if a|b|c|d == 0 {
			continue
		}
		for i, passed := range [4]uint64{a, b, c, d} {
			if passed != 0 {
				s.limit = min(s.limit, n.numbers[first+64*i+bits.TrailingZeros64(passed)])
			}
		}
	}
}
