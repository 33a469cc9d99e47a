package sudoku_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

type formFinder func(*sudoku.Canonicalizer, *sudoku.Grid) (sudoku.Grid, sudoku.Transform)

var formFinders = map[string]formFinder{
	"minlex":  (*sudoku.Canonicalizer).Minlex,
	"pattern": (*sudoku.Canonicalizer).Pattern,
	"key":     (*sudoku.Canonicalizer).Key,
}

func TestFormsMatchExhaustiveSearch(t *testing.T) {
	var c sudoku.Canonicalizer
	for _, g := range append(assortedGrids(t, 24), puzzlegen.Solutions(2, 1)...) {
		if g.Clues() < 12 {
			continue // millions of cell maps tie, which takes seconds
		}
		wantMinlex, wantSymmetries := slowSmallest(g, numbered)
		if got, _ := c.Minlex(&g); got != wantMinlex {
			t.Errorf("minlex of %v:\ngot  %v\nwant %v", g, got, wantMinlex)
		}
		if got := c.Symmetries(&g); got != wantSymmetries {
			t.Errorf("%v has %d symmetries, want %d", g, got, wantSymmetries)
		}
		wantPattern, _ := slowSmallest(g, clueMarks)
		if got, _ := c.Pattern(&g); got != wantPattern {
			t.Errorf("pattern form of %v:\ngot  %v\nwant %v", g, got, wantPattern)
		}
	}
}

// A form that is an equivalent, and the same in any disguise, is exact.
func TestFormsSeeThroughDisguises(t *testing.T) {
	var c sudoku.Canonicalizer
	random := seeded()
	for _, g := range append(assortedGrids(t, 2000), puzzlegen.Solutions(3, 500)...) {
		disguised := sudoku.RandomTransform(random).Apply(g)
		for name, find := range formFinders {
			want, _ := find(&c, &g)
			got, transform := find(&c, &disguised)
			if got != want || transform.Validate() != nil || transform.Apply(disguised) != got {
				t.Fatalf("%s of %v is %v, but of %v is %v, by %v", name, g, want, disguised, got, transform)
			}
		}
	}
}

func TestKernelsGiveTheSameFormsAndTransforms(t *testing.T) {
	if !cells.UseAVX2 {
		t.Skip("only the portable kernels run here")
	}
	defer func() { cells.UseAVX2 = true }()
	var c sudoku.Canonicalizer
	for _, g := range append(assortedGrids(t, 1000), puzzlegen.Solutions(4, 500)...) {
		for name, find := range formFinders {
			cells.UseAVX2 = false
			want, wantTransform := find(&c, &g)
			cells.UseAVX2 = true
			if got, transform := find(&c, &g); got != want || transform != wantTransform {
				t.Fatalf("%s of %v:\nvector   %v %v\nportable %v %v", name, g, got, transform, want, wantTransform)
			}
		}
	}
}

// Users store forms, so these values must never change.
func TestStoredFormsStayTheSame(t *testing.T) {
	const puzzle = ".6.9...8..32...61....5..43.35..9.....26.........2.....9...81..3.8...........54..7"
	for form, want := range map[sudoku.Form]string{
		sudoku.MinlexForm:   "........1....12......34..5.....6......35..76...8...94..6..2...527..31...93......4",
		sudoku.PatternForm:  "........1....21......3.4.5......6.....7...84...35..96..6...2..583......429..13...",
		sudoku.SolutionForm: "...45.......1.9.3.......4..2..5..3..7.594....9.8...1...6.....18.9...3.27...2.....",
	} {
		if got, _, err := sudoku.Canonical(parse(t, puzzle), form); err != nil || got.String() != want {
			t.Errorf("form %d is %v (%v), want %s", form, got, err, want)
		}
	}

	var c sudoku.Canonicalizer
	digest := sha256.New()
	for _, solution := range []string{smallestGrid, largestGrid, mostSymmetric} {
		for _, stride := range []int{7, 16, 31, 50} {
			g := parse(t, solution)
			for i := range 82 {
				minlex, _ := c.Minlex(&g)
				pattern, _ := c.Pattern(&g)
				fmt.Fprintln(digest, minlex, pattern)
				g[i*stride%81] = 0
			}
		}
	}
	if got, want := fmt.Sprintf("%x", digest.Sum(nil)), "0d99a2b79c45c753a3323533c87e1328a4a134510ec7d9a6e84a434cbd25d942"; got != want {
		t.Errorf("forms for 0 to 81 clues have the digest %s, want %s", got, want)
	}
}

func TestKnownSymmetries(t *testing.T) {
	var c sudoku.Canonicalizer
	for text, want := range map[string]int{
		strings.Repeat(".", 81):       3_359_232,
		"7" + strings.Repeat(".", 80): 3_359_232 / 81,
		smallestGrid:                  3,
		largestGrid:                   72,
		mostSymmetric:                 648,
	} {
		g := parse(t, text)
		if got := c.Symmetries(&g); got != want {
			t.Errorf("%s has %d symmetries, want %d", text, got, want)
		}
	}
}

func TestAlignments(t *testing.T) {
	var c sudoku.Canonicalizer
	for text, want := range map[string]int{smallestGrid: 3, largestGrid: 72, mostSymmetric: 648} {
		g := sudoku.RandomTransform(seeded()).Apply(parse(t, text))
		form, alignments := c.Alignments(&g)
		distinct := map[sudoku.Transform]bool{}
		for _, alignment := range alignments {
			if alignment.Apply(g) == form {
				distinct[alignment] = true
			}
		}
		if form.String() != text || len(alignments) != want || len(distinct) != want {
			t.Errorf("%s: got %v by %d transforms, %d distinct and right; want %d", text, form, len(alignments), len(distinct), want)
		}
	}
}

// Every band has an equivalent that starts with 123456789 and one of 15 second rows.
func TestThereAre416Bands(t *testing.T) {
	var c sudoku.Canonicalizer
	keys := map[sudoku.Grid]bool{}
	var fill func(g sudoku.Grid, cell int)
	fill = func(g sudoku.Grid, cell int) {
		if cell == 27 {
			form, _ := c.Minlex(&g)
			keys[form] = true
			return
		}
		for g[cell] = 1; g[cell] <= 9; g[cell]++ {
			if cells.Consistent((*[81]uint8)(&g)) {
				fill(g, cell+1)
			}
		}
	}
	for _, secondRow := range []string{"456789123", "456789132", "456789231", "457189236", "457189263", "457189326", "457189623", "457189632", "457289163", "457289613", "457289631", "457389612", "457389621", "457893612", "457893621"} {
		fill(parse(t, "123456789"+secondRow+strings.Repeat(".", 63)), 18)
	}
	if len(keys) != 416 {
		t.Errorf("found %d bands", len(keys))
	}
}

func TestSolutionFormIsTheSmallestOverSymmetries(t *testing.T) {
	var c sudoku.Canonicalizer
	random := seeded()
	for _, solution := range append(puzzlegen.Solutions(5, 20), parse(t, largestGrid), parse(t, mostSymmetric)) {
		puzzle := keep(random, solution, 72)
		want, _ := c.Solution(&puzzle, &solution)
		disguise := sudoku.RandomTransform(random)
		puzzle, solution = disguise.Apply(puzzle), disguise.Apply(solution)
		got, transform := c.Solution(&puzzle, &solution)
		minlex, alignments := c.Alignments(&solution)
		if got != want || transform.Apply(puzzle) != got || transform.Apply(solution) != minlex {
			t.Errorf("solution form of %v is %v by %v, want %v", puzzle, got, transform, want)
		}
		for _, alignment := range alignments {
			if rival := alignment.Apply(puzzle); slices.Compare(rival[:], got[:]) < 0 {
				t.Errorf("%v is smaller than %v", rival, got)
			}
		}
	}
}

func TestCanonicalRefusals(t *testing.T) {
	for want, refused := range map[string]struct {
		grid sudoku.Grid
		form sudoku.Form
	}{
		"two 5s":       {sudoku.Grid{5, 5}, sudoku.MinlexForm},
		"is ambiguous": {sudoku.Grid{5}, sudoku.SolutionForm},
		"unknown form": {sudoku.Grid{}, 9},
	} {
		if _, _, err := sudoku.Canonical(refused.grid, refused.form); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWarmCanonicalizerDoesNotAllocate(t *testing.T) {
	var c sudoku.Canonicalizer
	solution := parse(t, largestGrid)
	puzzle := keep(seeded(), solution, 30)
	allocations := testing.AllocsPerRun(5, func() {
		c.Minlex(&puzzle)
		c.Pattern(&puzzle)
		c.Key(&puzzle)
		c.Solution(&puzzle, &solution)
		c.Symmetries(&puzzle)
	})
	if allocations > 0 {
		t.Errorf("%v allocations a round", allocations)
	}
}
