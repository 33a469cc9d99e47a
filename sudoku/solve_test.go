package sudoku_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
)

func ExampleSolve() {
	puzzle, _ := sudoku.Parse("3.25...4....487..14..2.1.5...48..1..728..9...9..3.4.....9..5.18.5.7..............")
	fmt.Println(sudoku.Solve(puzzle))
	// Output: 312596847695487231487231956534862179728159463961374582279645318153728694846913725 unique
}

func ExampleSolveAll() {
	proper, _ := sudoku.Parse("3.25...4....487..14..2.1.5...48..1..728..9...9..3.4.....9..5.18.5.7..............")
	puzzles := []sudoku.Grid{proper, {}, {5, 5}}
	solutions, solvability := make([]sudoku.Grid, len(puzzles)), make([]sudoku.Solvability, len(puzzles))
	sudoku.SolveAll(puzzles, solutions, solvability)
	fmt.Println(solvability)
	// Output: [unique ambiguous unsolvable]
}

func TestMinimalPuzzlesNeedEveryClue(t *testing.T) {
	solutions := puzzlegen.Solutions(1, 50)
	for i, puzzle := range puzzlegen.Puzzles(1, len(solutions), 0) {
		if got, solvability := sudoku.Solve(puzzle); got != solutions[i] || solvability != sudoku.Unique {
			t.Fatalf("%v is %v with %v, want %v", puzzle, solvability, got, solutions[i])
		}
		for cell, clue := range puzzle {
			fewer := puzzle
			fewer[cell] = 0
			if got, solvability := sudoku.Solve(fewer); clue != 0 && (solvability != sudoku.Ambiguous || got != sudoku.Grid{}) {
				t.Fatalf("%v is %v with %v, want ambiguous and blank", fewer, solvability, got)
			}
		}
	}
}

func TestSolveAllRefusesShortResults(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic, though the results have only spare capacity")
		}
	}()
	puzzles := slices.Repeat([]sudoku.Grid{{}}, 2)
	sudoku.SolveAll(puzzles, puzzles[:1], make([]sudoku.Solvability, 2))
}
