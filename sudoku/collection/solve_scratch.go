package collection

import (
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/records"
)

// A solveScratch is what one core needs to solve and canonicalize batches.
type solveScratch struct {
	canon       sudoku.Canonicalizer
	solutions   []sudoku.Grid
	solvability []sudoku.Solvability
	unsolved    []sudoku.Grid
}

func (s *solveScratch) solve(puzzles []sudoku.Grid) {
	s.solutions, s.solvability = resize(s.solutions, len(puzzles)), resize(s.solvability, len(puzzles))
	sudoku.SolveAll(puzzles, s.solutions, s.solvability)
}

// unproved is the solvability of a puzzle that states a solution, and was not solved.
// The reader has checked that solution, so all that is not known is whether there are others.
const unproved = sudoku.Ambiguous + 1

// solveUnstated solves only the puzzles whose records state no solution.
func (s *solveScratch) solveUnstated(b *records.Batch) {
	if !b.StatesAny() {
		s.solve(b.Puzzles)
		return
	}
	s.unsolved = s.unsolved[:0]
	for i := range b.Puzzles {
		if b.Stated(i) == nil {
			s.unsolved = append(s.unsolved, b.Puzzles[i])
		}
	}
	s.solutions, s.solvability = resize(s.solutions, len(b.Puzzles)), resize(s.solvability, len(b.Puzzles))
	sudoku.SolveAll(s.unsolved, s.unsolved, s.solvability)
	for i, last := len(b.Puzzles)-1, len(s.unsolved)-1; i >= 0; i-- { // backwards, since results move up in place
		if stated := b.Stated(i); stated != nil {
			s.solutions[i], s.solvability[i] = *stated, unproved
		} else {
			s.solutions[i], s.solvability[i], last = s.unsolved[last], s.solvability[last], last-1
		}
	}
}
