package collection

import (
	"fmt"
	"io"
	"math/rand/v2"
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

// Each known collection is counted as by Compare on every pair, though its stated solutions are not proved unique.
func TestKnownCollectionsMatchEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, solutions := range [][]sudoku.Grid{
		puzzlegen.Solutions(3, 6),
		{must(sudoku.Parse("1234341221434321")), must(sudoku.Parse("1234341223414123"))},
		{must(sudoku.Parse("123456456123231564564231312645645312"))},
	} {
		var files [3][]Record
		var texts [3]string
		for i := range 45 {
			solution := solutions[random.IntN(len(solutions))]
			puzzle := solution
			for range random.IntN(4) {
				puzzle[9*random.IntN(3)+random.IntN(3)] = 0
			}
			disguise := sudoku.RandomTransformOfSize(random, puzzle.Size())
			puzzle[0] = 0
			r := Record{Puzzle: disguise.Apply(puzzle), Solution: disguise.Apply(solution)}
			files[i%3], texts[i%3] = append(files[i%3], r), texts[i%3]+fmt.Sprintln(r.Puzzle, r.Solution)
		}
		file := func(i int) File { return File{fmt.Sprint(i), strings.NewReader(texts[i])} }
		var got []KnownReport
		must(Audit(t.Context(), Input{Files: []File{file(2)}}, AuditOptions{
			Against: Input{Files: []File{file(0), file(1)}}, Known: func(k KnownReport) { got = append(got, k) },
		}))
		for i, known := range files[:2] {
			want := KnownReport{Name: fmt.Sprint(i), Records: int64(len(known))}
			for _, b := range files[2] {
				closest := sudoku.Unrelated
				for _, a := range known {
					closest = min(closest, must(sudoku.CompareStated(a.Puzzle, b.Puzzle, a.Solution, b.Solution)).Relation)
				}
				if closest != sudoku.Unrelated {
					want.count(closest)
				}
			}
			if got[i] != want {
				t.Errorf("size %d: got %+v, want %+v", solutions[0].Size(), got[i], want)
			}
		}
	}
}
