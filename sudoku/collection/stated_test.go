package collection

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
)

// A first row alone has many solutions. Records that state different ones for it
// are still copies of each other, and each is related to its own solution's puzzles.
func TestAmbiguousPuzzlesAreRelatedByPuzzleAndByStatedSolution(t *testing.T) {
	var solutions [3]sudoku.Grid
	for i, solution := range puzzlegen.Solutions(9, len(solutions)) {
		solutions[i], _, _ = sudoku.Canonical(solution, sudoku.MinlexForm)
	}
	first := func(cells, solution int) string {
		puzzle := solutions[solution]
		clear(puzzle[cells:])
		return fmt.Sprintf("%v,%v\n", puzzle, solutions[solution])
	}
	file := func(rows ...string) Input {
		return Input{Files: []File{{"f", strings.NewReader("puzzle,solution\n" + strings.Join(rows, ""))}}}
	}
	unstated := first(9, 0)[:82] + "\n"
	for _, budget := range budgets(t) {
		others := func() Input { return file(first(9, 1), unstated, first(30, 0), first(31, 2)) }
		audit := must(Audit(t.Context(), others(), AuditOptions{Against: file(first(9, 0)), Budget: budget}))
		if audit.Identical != 2 || audit.Subset != 1 || audit.Related() != 3 || audit.Ambiguous != 4 {
			t.Errorf("audit: %+v", audit)
		}
		dedupe := must(Dedupe(t.Context(), io.Discard, others(), DedupeOptions{Against: file(first(9, 0)), Budget: budget}))
		if dedupe.Leaked != 3 || dedupe.Kept != 1 {
			t.Errorf("dedupe: %+v", dedupe)
		}
		all := file(first(30, 0), first(31, 2), first(9, 1), unstated, first(9, 0), first(32, 1))
		split := must(Split(t.Context(), io.Discard, io.Discard, all, SplitOptions{TestShare: 0.2, Seed: 1, Budget: budget}))
		if split.Groups != 2 || split.LargestGroup != 5 || split.Test != 1 {
			t.Errorf("split: %+v", split)
		}
	}
}
