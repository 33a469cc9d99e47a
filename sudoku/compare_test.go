package sudoku_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
)

func compare(t *testing.T, a, b sudoku.Grid) sudoku.Comparison {
	t.Helper()
	c, err := sudoku.Compare(a, b)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Transform.Validate(); err != nil {
		t.Fatal(err)
	}
	return c
}

// cluesOnlyIn counts the clues of a that b lacks.
func cluesOnlyIn(a, b sudoku.Grid) (count int) {
	for cell, digit := range a {
		if digit != 0 && digit != b[cell] {
			count++
		}
	}
	return count
}

func TestRelationsBetweenProperPuzzles(t *testing.T) {
	random := seeded()
	solutions, puzzles := puzzlegen.Solutions(6, 10), puzzlegen.Puzzles(6, 10, 0)
	for i, puzzle := range puzzles {
		blanks := slices.DeleteFunc(random.Perm(81), func(cell int) bool { return puzzle[cell] != 0 })
		with := func(cells []int) sudoku.Grid {
			g := puzzle
			for _, cell := range cells {
				g[cell] = solutions[i][cell]
			}
			return g
		}
		for _, test := range []struct {
			onlyA, onlyB int
			want         sudoku.Relation
		}{
			{0, 0, sudoku.Equivalent}, {0, 1, sudoku.Subset}, {0, 30, sudoku.Subset}, {3, 0, sudoku.Superset},
			{1, 1, sudoku.NearCopy}, {2, 2, sudoku.NearCopy}, {3, 2, sudoku.SameSolution}, {1, 3, sudoku.SameSolution},
		} {
			a := with(blanks[:test.onlyA])
			b := sudoku.RandomTransform(random).Apply(with(blanks[test.onlyA:][:test.onlyB]))
			c := compare(t, a, b)
			moved := c.Transform.Apply(a)
			if c.Relation != test.want || cluesOnlyIn(moved, b) != test.onlyA || cluesOnlyIn(b, moved) != test.onlyB {
				t.Errorf("%v to %v: %v by %v, want %v", a, b, c.Relation, c.Transform, test)
			}
		}
		if got := compare(t, puzzle, puzzle).Relation; got != sudoku.Identical {
			t.Errorf("%v is %v to itself", puzzle, got)
		}
		if c := compare(t, puzzle, puzzles[(i+1)%len(puzzles)]); c.Relation != sudoku.Unrelated || c.Steps() != nil {
			t.Errorf("puzzles with different solutions are %v, by %q", c.Relation, c.Steps())
		}
	}
}

func TestSymmetricSolutionsAreAlignedTheClosestWay(t *testing.T) {
	a, b := parse(t, mostSymmetric), parse(t, mostSymmetric)
	a[0], a[40], a[77], b[40] = 0, 0, 0, 0
	c := compare(t, a, b)
	if want := []string{"add r1c1=1 r9c6=2"}; c.Relation != sudoku.Subset || !slices.Equal(c.Steps(), want) {
		t.Errorf("got %v by %q, want subset by %q", c.Relation, c.Steps(), want)
	}
}

func TestSubsetsMatchExhaustiveSearch(t *testing.T) {
	random := seeded()
	grids := puzzlegen.Solutions(7, 80)
	answers := map[bool]int{}
	for i := 0; i < len(grids); i += 2 {
		// At these sizes a fit by chance is about as likely as not.
		small, large := keep(random, grids[i], 8+i/10), keep(random, grids[i+1], 30+i*51/78)
		want := slowFits(small, large)
		answers[want]++
		c, reverse := compare(t, small, large), compare(t, large, small)
		if (c.Relation == sudoku.Subset) != want || (reverse.Relation == sudoku.Superset) != want {
			t.Errorf("%v to %v: %v, and %v the other way; fits: %v", small, large, c.Relation, reverse.Relation, want)
		}
		if want && cluesOnlyIn(c.Transform.Apply(small), large)+cluesOnlyIn(small, reverse.Transform.Apply(large)) > 0 {
			t.Errorf("%v to %v: wrong transform", small, large)
		}
	}
	if answers[true] < 5 || answers[false] < 5 {
		t.Errorf("the cases are one-sided: %v", answers)
	}
}

func TestPartsOfAnyGridAreFound(t *testing.T) {
	random := seeded()
	for _, whole := range assortedGrids(t, 200) {
		part := sudoku.RandomTransform(random).Apply(keep(random, whole, random.IntN(82)))
		c := compare(t, part, whole)
		if c.Relation > sudoku.Subset || (c.Relation == sudoku.Subset) != (part.Clues() < whole.Clues()) ||
			cluesOnlyIn(c.Transform.Apply(part), whole) > 0 {
			t.Errorf("%v to %v: %v by %v", part, whole, c.Relation, c.Transform)
		}
	}
}

func TestPlainSubsetNeedsNoTransform(t *testing.T) {
	large := keep(seeded(), parse(t, largestGrid), 20)
	if c := compare(t, keep(seeded(), large, 6), large); c.Relation != sudoku.Subset || c.Transform != sudoku.Identity() {
		t.Errorf("got %v by %v", c.Relation, c.Transform)
	}
}

func TestCompareNamesTheInvalidPuzzle(t *testing.T) {
	if _, err := sudoku.Compare(sudoku.Grid{}, sudoku.Grid{3, 3}); err == nil || !strings.HasPrefix(err.Error(), "second puzzle: two 3s") {
		t.Errorf("got %v", err)
	}
}

func TestRelationNamesRoundTrip(t *testing.T) {
	for want := range sudoku.Unrelated + 1 {
		var got sudoku.Relation
		if name, _ := want.MarshalText(); got.UnmarshalText(name) != nil || got != want {
			t.Errorf("%s was read as %v", name, got)
		}
	}
	if new(sudoku.Relation).UnmarshalText([]byte("cousin")) == nil {
		t.Error("an unknown name was accepted")
	}
}
