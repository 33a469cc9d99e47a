// Package puzzlegen makes seeded sudoku puzzles for tests, benchmarks and
// examples. The same seed gives the same puzzles on every machine.
package puzzlegen

import (
	"math/bits"
	"math/rand/v2"

	"example.com/hapax/sudoku"
)

// Solutions returns n random solved grids.
func Solutions(seed uint64, n int) []sudoku.Grid {
	random := rand.New(rand.NewPCG(seed, 0))
	grids := make([]sudoku.Grid, n)
	for i := range grids {
		fill := filler{random: random, grid: &grids[i]}
		fill.from(0)
	}
	return grids
}

// Puzzles returns n proper puzzles, whose solutions are Solutions(seed, n).
// Clues are removed in random order until only the given number is left, or
// until each is needed, which happens at about 24: ask for 0 to get minimal puzzles.
func Puzzles(seed uint64, n, clues int) []sudoku.Grid {
	random := rand.New(rand.NewPCG(seed, 1))
	puzzles := Solutions(seed, n)
	orders, removed := make([][]int, n), make([]int, n)
	for i := range orders {
		orders[i] = random.Perm(81)
	}
	trials, solvability := make([]sudoku.Grid, n), make([]sudoku.Solvability, n)
	for step := range 81 {
		for i, order := range orders {
			trials[i] = puzzles[i]
			trials[i][order[step]] = 0
		}
		sudoku.SolveAll(trials, trials, solvability)
		for i, order := range orders {
			if solvability[i] == sudoku.Unique && 81-removed[i] > clues {
				puzzles[i][order[step]] = 0
				removed[i]++
			}
		}
	}
	return puzzles
}

// A filler completes a grid by backtracking, trying digits in random order.
type filler struct {
	random               *rand.Rand
	grid                 *sudoku.Grid
	rows, columns, boxes [9]uint16 // the digits used
}

func (f *filler) from(cell int) bool {
	if cell == 81 {
		return true
	}
	row, column, box := &f.rows[cell/9], &f.columns[cell%9], &f.boxes[cell/27*3+cell%9/3]
	for untried := 0x3fe &^ (*row | *column | *box); untried != 0; {
		rest := untried
		for range f.random.IntN(bits.OnesCount16(untried)) {
			rest &= rest - 1
		}
		bit := rest & -rest
		untried &^= bit
		f.grid[cell] = uint8(bits.TrailingZeros16(bit))
		*row, *column, *box = *row|bit, *column|bit, *box|bit
		if f.from(cell + 1) {
			return true
		}
		*row, *column, *box = *row&^bit, *column&^bit, *box&^bit
	}
	return false
}
