package sudoku_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/sudoku"
)

func parsed(t *testing.T, text string) sudoku.Grid {
	t.Helper()
	g, err := sudoku.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// eachSolution visits the solutions of a puzzle.
func eachSolution(g sudoku.Grid, visit func(sudoku.Grid)) {
	cell := slices.Index(g[:], 0)
	if cell < 0 {
		visit(g)
		return
	}
	for digit := range g.Size() {
		if g[cell] = uint8(digit + 1); sudoku.CountSolutions(g, 1) > 0 {
			eachSolution(g, visit)
		}
	}
}

// The grids are counted twice: by the solver, and by adding up the sizes of the classes.
func TestKnownTotalsOfSmallGrids(t *testing.T) {
	for _, c := range []struct {
		start                                  string // every class has a grid that starts so
		relabellings, cellMaps, grids, classes int
	}{
		{"1234............", 24, 128, 288, 2},
		{"1234564.....2.......................", 720, 3456, 28_200_960, 49},
	} {
		start := parsed(t, c.start)
		size := start.Size()
		firstRow := parsed(t, c.start[:size]+strings.Repeat(".", size*size-size))
		if got := c.relabellings * sudoku.CountSolutions(firstRow, 1_000_000); got != c.grids {
			t.Errorf("the solver counts %d grids of size %d, want %d", got, size, c.grids)
		}
		var canon sudoku.Canonicalizer
		classes, grids := map[sudoku.Grid]bool{}, 0
		eachSolution(start, func(g sudoku.Grid) {
			if form, _ := canon.Minlex(&g); !classes[form] {
				classes[form] = true
				grids += c.relabellings * c.cellMaps / canon.Symmetries(&g)
			}
		})
		if len(classes) != c.classes || grids != c.grids {
			t.Errorf("size %d has %d grids in %d classes, want %d in %d", size, grids, len(classes), c.grids, c.classes)
		}
	}
}

// These forms are stored by users, and must never change.
func TestSmallFormsArePinned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range [][4]string{ // a puzzle, then its minlex, pattern and solution forms
		{"2.3..4....2.....", ".......1.1.23...", ".......1.2..1..3", ".....41...4....3"},
		{".32..4..3.42.21.", "...1.123...4341.", "...1.2.3.4.2213.", "...4.412234....3"},
		{"4123234114323214", "1234341221434321", "1234341221434321", "1234341221434321"},
		{".24..5........1..2......6.25.1.5.6..", "........1..2........3.14.325.1.5..3.", "........1..2........3.14.5..3..325.1", "......45...32....5......5.1.32.3..1."},
		{"1.623.2.5.46.23..1...5..3.46526....4", ".....1.23.4.2.156.4.63.23.51266...5.", ".....1.23.4.5...6.3.61254.53.22.165.", ".....645.1..2.1.456.523.3.4562..23.."},
		{"124653356124462315513462635241241536", "123456456132231564564213345621612345", "123456456132231564564213345621612345", "123456456132231564564213345621612345"},
	} {
		puzzle := parsed(t, row[0])
		for form, want := range row[1:] {
			disguised := sudoku.RandomTransformOfSize(random, puzzle.Size()).Apply(puzzle)
			got, transform, err := sudoku.Canonical(disguised, sudoku.Form(form))
			if err != nil || got.String() != want || transform.Apply(disguised) != got || transform.Validate() != nil {
				t.Errorf("form %d of %v is %v by %v, want %s; error: %v", form, puzzle, got, transform, want, err)
			}
		}
	}
}

func TestCompareSmallPuzzles(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, text := range []string{"1234341221434321", "123456456123231564564231312645645312"} {
		solution := parsed(t, text)
		for range 100 {
			b := solution
			for _, cell := range random.Perm(81)[:20+random.IntN(50)] {
				if b[cell] != sudoku.Outside {
					b[cell] = 0
				}
			}
			a, want := b, sudoku.Equivalent
			if cell := slices.IndexFunc(a[:], func(d uint8) bool { return d%sudoku.Outside != 0 }); cell >= 0 && random.IntN(2) == 0 {
				a[cell], want = 0, sudoku.Subset
			}
			b = sudoku.RandomTransformOfSize(random, b.Size()).Apply(b)
			c, err := sudoku.Compare(a, b)
			moved := c.Transform.Apply(a)
			if err != nil || c.Relation != want && a != b || !slices.EqualFunc(moved[:], b[:], func(x, y uint8) bool { return x == 0 || x == y }) {
				t.Fatalf("%v and %v: got %v by %v, want %v; error: %v", a, b, c.Relation, c.Transform, want, err)
			}
		}
	}
}

func TestCountSolutions(t *testing.T) {
	const solved = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"
	puzzle := parsed(t, strings.Repeat(".", 18)+solved[18:])
	want := 0
	eachSolution(puzzle, func(sudoku.Grid) { want++ })
	for _, limit := range []int{1, 2, want - 1, want, 1000} {
		if got := sudoku.CountSolutions(puzzle, limit); got != min(want, limit) || want < 4 {
			t.Errorf("up to %d: got %d of %d", limit, got, want)
		}
	}
}
