package sudoku

import (
	"example.com/hapax/sudoku/internal/small"
	"example.com/hapax/sudoku/internal/solver"
)

// Solvability says how many solutions a puzzle has: none, one or several.
type Solvability uint8

const (
	Unsolvable Solvability = iota // no solution
	Unique                        // exactly one: a proper puzzle
	Ambiguous                     // more than one
)

// String returns "unsolvable", "unique" or "ambiguous".
func (s Solvability) String() string {
	return [...]string{"unsolvable", "unique", "ambiguous"}[s]
}

// Solve returns the puzzle's solution if it has exactly one, and a blank grid
// otherwise. A puzzle with clashing clues, or a digit too high, is Unsolvable.
func Solve(puzzle Grid) (Grid, Solvability) {
	var solution [1]Grid
	var solvability [1]Solvability
	SolveAll([]Grid{puzzle}, solution[:], solvability[:])
	return solution[0], solvability[0]
}

// SolveAll stores Solve(puzzles[i]) in solutions[i] and solvability[i]. It is
// several times faster than Solve on batches of a few hundred or more, because
// each lane of the CPU's vectors works on a puzzle of its own.
//
// Solutions may be the same slice as puzzles. SolveAll panics if either result
// is shorter than puzzles. It runs on the calling goroutine: to use more cores,
// or to stop early, call it on one batch at a time.
func SolveAll(puzzles, solutions []Grid, solvability []Solvability) {
	if len(solutions) < len(puzzles) || len(solvability) < len(puzzles) {
		panic("sudoku: SolveAll has fewer results than puzzles")
	}
	countAll(puzzles, solutions, solvability, Ambiguous)
}

// CountSolutions returns the number of a puzzle's solutions, or limit if it has more.
func CountSolutions(puzzle Grid, limit int) int {
	var count [1]int
	countAll([]Grid{puzzle}, make([]Grid, 1), count[:], max(limit, 2))
	return min(count[0], limit)
}

// countAll gives each run of 9×9 puzzles to the vector solver, and small ones to the plain one.
func countAll[Count solver.Counter](puzzles, solutions []Grid, counts []Count, limit Count) {
	for start, end := 0, 0; start < len(puzzles); start = end {
		for end < len(puzzles) && !puzzles[end].isSmall() {
			end++
		}
		if end > start {
			solver.SolveAll(puzzles[start:end], solutions[start:end], counts[start:end], limit)
			continue
		}
		count, solution := small.Solutions(puzzles[start].array(), int(limit))
		if count != 1 {
			solution = Grid{}
		}
		solutions[start], counts[start], end = solution, Count(count), end+1
	}
}
