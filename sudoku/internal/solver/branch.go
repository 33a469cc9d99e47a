package solver

import "math/bits"

// thrashLimit is the number of failures after which a search is taken to be
// thrashing. Few proper puzzles fail that often.
const thrashLimit = 400

// A history records where the search of one puzzle fails, to choose its guesses.
//
// A sparse puzzle can hold a small contradiction that propagation does not
// see. Guesses elsewhere would then be refuted in all their millions of
// combinations. So past thrashLimit, the cells whose guesses fail most
// often go first, as in the failure-rate heuristics of constraint solvers.
type history struct {
	failures int
	cells    [81]struct{ splits, failures float32 } // counted past thrashLimit
}

func (h *history) thrashing() bool { return h.failures > thrashLimit }

func (h *history) reset() {
	if h.thrashing() {
		clear(h.cells[:])
	}
	h.failures = 0
}

// blame notes that a board failed right after the cell was split.
func (h *history) blame(cell uint8) {
	if h.failures++; h.thrashing() {
		h.cells[cell].failures++
	}
}

// choose returns the open cell to split.
func (h *history) choose(b *board) int {
	if !h.thrashing() {
		return b.mostConstrained()
	}
	best, bestScore := 0, float32(0)
	for cell, record := range &h.cells {
		if count := bits.OnesCount16(b.cells[cell]); count > 1 {
			// An untried cell counts as one whose two branches both failed.
			rate := (record.failures + 2) / (record.splits + 1)
			if score := rate * rate / float32(count-1); score > bestScore {
				best, bestScore = cell, score
			}
		}
	}
	h.cells[best].splits++
	return best
}

// mostConstrained chooses by minimum remaining values, and breaks ties by degree: of
// the cells with the fewest candidates, it returns the one with the most open peers.
func (b *board) mostConstrained() int {
	open := b.open
	choices := open.without(b.wide)
	if choices.empty() {
		choices = b.fewestCandidates()
	}
	return max(highestDegree(choices.low, 0, open), highestDegree(choices.high, 64, open)) & 127
}

// highestDegree returns the highest number of open peers times 128, plus its cell,
// among the cells that word holds from the given first.
func highestDegree(word uint64, first int, open cellSet) (best int) {
	for ; word != 0; word &= word - 1 {
		// TrailingZeros64 would compile to BSF, which waits for the turn before.
		cell := first + bits.OnesCount64((word-1)&^word)
		best = max(best, peers[cell].countShared(open)<<7|cell)
	}
	return best
}

// fewestCandidates returns the open cells with the fewest candidates.
func (b *board) fewestCandidates() cellSet {
	var byCount [10]cellSet
	for cell, digits := range &b.cells {
		byCount[bits.OnesCount16(digits)].add(cell)
	}
	count := 2
	for byCount[count].empty() {
		count++
	}
	return byCount[count]
}
