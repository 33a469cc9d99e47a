// Package solver counts the solutions of sudoku puzzles, up to a limit.
//
// It is a depth-first search with a puzzle in each lane of a vector. In every
// round a kernel propagates all the lanes' boards at once. Then each lane on
// its own goes on, guesses, backtracks or takes the next puzzle. When no
// puzzle is left, idle lanes take over branches from busy ones.
package solver

import (
	"math/bits"
	"slices"
	"sync"
)

// A Counter is a type for a number of solutions.
type Counter interface{ ~uint8 | ~int }

// SolveAll counts each puzzle's solutions, up to a limit of two or more. It stores the
// solution where there is exactly one, and a blank grid elsewhere, so the results do
// not depend on the path that the search takes. Solutions may be puzzles itself.
func SolveAll[Grid ~[81]uint8, Count Counter](puzzles, solutions []Grid, counts []Count, limit Count) {
	solveWith(kernelFor(len(puzzles)), puzzles, solutions, counts, limit)
}

// A laneSet has a bit for each lane.
type laneSet uint32

// take removes the first lane and returns it.
func (s *laneSet) take() int {
	lane := bits.TrailingZeros32(uint32(*s))
	*s &= *s - 1
	return lane % maxLanes
}

// An origin says how the search came to a board.
type origin struct {
	puzzle  int
	history uint8 // the index of the puzzle's history
	guessed uint8 // the cell that was split last
}

// A branch is a board that waits its turn: the one in which a guess is wrong.
type branch struct {
	cells candidates
	origin
}

// A workspace holds each lane's state, and is kept from one batch to the next.
type workspace struct {
	boards    [maxLanes]board
	origins   [maxLanes]origin
	pending   [maxLanes][]branch
	histories [maxLanes]history // of the puzzle that the lane started last
}

var workspaces = sync.Pool{New: func() any {
	findPeers()
	return new(workspace)
}}

type search[Grid ~[81]uint8, Count Counter] struct {
	*workspace
	kernel
	puzzles, solutions []Grid
	counts             []Count
	limit              Count
	started            int // the number of puzzles that lanes have taken
}

func solveWith[Grid ~[81]uint8, Count Counter](k kernel, puzzles, solutions []Grid, counts []Count, limit Count) {
	s := search[Grid, Count]{workspaces.Get().(*workspace), k, puzzles, solutions, counts, limit, 0}
	all := laneSet(1)<<k.lanes - 1
	for idle := s.refill(all); idle != all; idle = s.refill(idle) {
		failed, stalled := k.propagate(&s.boards)
		for fresh := failed &^ idle; fresh != 0; {
			from := &s.origins[fresh.take()]
			s.histories[from.history].blame(from.guessed)
		}
		idle |= failed
		for stalled &^= idle; stalled != 0; {
			if lane := stalled.take(); !s.advance(lane) {
				idle |= 1 << lane
			}
		}
	}
	workspaces.Put(s.workspace)
}

// advance takes the next step on a board that propagation cannot reduce, and
// reports whether the lane is still busy.
func (s *search[Grid, Count]) advance(lane int) bool {
	puzzle, b := s.origins[lane].puzzle, &s.boards[lane]
	switch {
	case s.counts[puzzle] == s.limit: // other lanes have settled it
	case !b.open.empty():
		s.guess(lane)
		return true
	case s.counts[puzzle] == 0:
		s.counts[puzzle] = 1
		s.store(&b.cells, (*[81]uint8)(s.solutions[puzzle][:]))
	default:
		s.counts[puzzle], s.solutions[puzzle] = s.counts[puzzle]+1, Grid{}
	}
	return false
}

// guess gives an open cell its lowest candidate, and puts the others by.
func (w *workspace) guess(lane int) {
	b, from := &w.boards[lane], &w.origins[lane]
	cell := w.histories[from.history].choose(b)
	from.guessed = uint8(cell)

	depth := len(w.pending[lane])
	w.pending[lane] = slices.Grow(w.pending[lane], 1)[:depth+1]
	other := &w.pending[lane][depth]
	other.cells, other.origin = b.cells, *from
	lowest := b.cells[cell] & -b.cells[cell]
	other.cells[cell], b.cells[cell] = b.cells[cell]^lowest, lowest
}

// refill finds work for idle lanes, and returns those that have none.
func (s *search[Grid, Count]) refill(idle laneSet) laneSet {
	for left := idle; left != 0; {
		if lane := left.take(); s.resume(lane, lane) || s.start(lane) {
			idle &^= 1 << lane
		}
	}
	// Only once every puzzle has started do lanes share, so a shared history stays its puzzle's.
	for donor := 0; donor < s.lanes && idle != 0; donor++ {
		for left := idle; left != 0 && s.resume(left.take(), donor); {
			idle = left
		}
	}
	return idle
}

// resume gives a lane the donor's latest branch that still matters, if any.
func (s *search[Grid, Count]) resume(lane, donor int) bool {
	for pending := &s.pending[donor]; len(*pending) > 0; {
		latest := &(*pending)[len(*pending)-1]
		*pending = (*pending)[:len(*pending)-1]
		if s.counts[latest.puzzle] != s.limit {
			s.boards[lane].cells, s.origins[lane] = latest.cells, latest.origin
			return true
		}
	}
	return false
}

// start gives a lane the next puzzle, if any.
func (s *search[Grid, Count]) start(lane int) bool {
	puzzle := s.started
	if puzzle == len(s.puzzles) {
		return false
	}
	s.started++
	s.load(&s.boards[lane].cells, (*[81]uint8)(s.puzzles[puzzle][:]))
	s.origins[lane] = origin{puzzle: puzzle, history: uint8(lane)}
	s.histories[lane].reset()
	s.solutions[puzzle], s.counts[puzzle] = Grid{}, 0
	return true
}
