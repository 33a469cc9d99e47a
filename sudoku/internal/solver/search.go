// Package solver counts the solutions of sudoku puzzles, up to two.
//
// It is a depth-first search with a puzzle in each lane of a vector. In every
// round a kernel propagates all the lanes' boards at once. Then each lane on
// its own goes on, guesses, backtracks or takes the next puzzle.
package solver

import "sync"

// The counts of solutions.
const none, one, several = 0, 1, 2

// SolveAll counts each puzzle's solutions, up to two. It stores the solution
// where there is exactly one, and a blank grid elsewhere, so the results do not
// depend on the path that the search takes. Solutions may be puzzles itself.
func SolveAll[Grid ~[81]uint8, Count ~uint8](puzzles, solutions []Grid, counts []Count) {
	available := kernels()
	solveWith(available[len(available)-1], puzzles, solutions, counts)
}

// A branch is the part of a puzzle's search in which a guess was wrong.
type branch struct {
	cells  candidates
	puzzle int
}

// A lane is one depth-first search.
type lane struct {
	busy    bool
	puzzle  int
	pending []branch
}

// A workspace is the memory of a search, kept from one batch to the next.
type workspace struct {
	boards [maxLanes]board
	lanes  [maxLanes]lane
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

type search[Grid ~[81]uint8, Count ~uint8] struct {
	*workspace
	puzzles, solutions []Grid
	counts             []Count
	started            int // the number of puzzles that lanes have taken
	waiting            int // the number of pending branches in all lanes
	donor              int
}

func solveWith[Grid ~[81]uint8, Count ~uint8](k kernel, puzzles, solutions []Grid, counts []Count) {
	s := search[Grid, Count]{workspace: workspaces.Get().(*workspace), puzzles: puzzles, solutions: solutions, counts: counts}
	for s.refill(k.lanes) {
		k.propagate(&s.boards)
		for i := range k.lanes {
			s.advance(&s.lanes[i], &s.boards[i])
		}
	}
	workspaces.Put(s.workspace)
}

// advance acts on what propagation found.
func (s *search[Grid, Count]) advance(l *lane, b *board) {
	switch {
	case !l.busy || b.viable == 0 || s.counts[l.puzzle] == several:
		l.busy = false
	case b.progress != 0:
	case b.open.empty():
		l.busy = false
		if s.counts[l.puzzle]++; s.counts[l.puzzle] == one {
			b.cells.store((*[81]uint8)(s.solutions[l.puzzle][:]))
		} else {
			s.solutions[l.puzzle] = Grid{}
		}
	default:
		cell := b.mostTelling()
		guess := b.cells[cell] & -b.cells[cell]
		b.cells[cell] &^= guess
		l.pending = append(l.pending, branch{b.cells, l.puzzle})
		s.waiting++
		b.cells[cell] = guess
	}
}

// refill finds work for idle lanes, and reports whether any lane has some.
func (s *search[Grid, Count]) refill(lanes int) (working bool) {
	for i := range lanes {
		l, b := &s.lanes[i], &s.boards[i]
		l.busy = l.busy || s.resume(l, b, l) || s.start(l, b)
		for !l.busy && s.waiting > 0 {
			s.donor = (s.donor + 1) % lanes
			l.busy = s.resume(l, b, &s.lanes[s.donor])
		}
		working = working || l.busy
	}
	return working
}

// resume moves the donor's latest branch that still matters to a lane.
func (s *search[Grid, Count]) resume(l *lane, b *board, donor *lane) bool {
	for len(donor.pending) > 0 {
		latest := &donor.pending[len(donor.pending)-1]
		donor.pending = donor.pending[:len(donor.pending)-1]
		s.waiting--
		if s.counts[latest.puzzle] != several {
			l.puzzle, b.cells = latest.puzzle, latest.cells
			return true
		}
	}
	return false
}

// start gives a lane the next puzzle.
func (s *search[Grid, Count]) start(l *lane, b *board) bool {
	if s.started == len(s.puzzles) {
		return false
	}
	l.puzzle = s.started
	s.started++
	b.cells.load((*[81]uint8)(s.puzzles[l.puzzle][:]))
	s.solutions[l.puzzle], s.counts[l.puzzle] = Grid{}, none
	return true
}
