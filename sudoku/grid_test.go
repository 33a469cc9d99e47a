package sudoku_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/sudoku"
)

func padded(start string) string { return start + strings.Repeat(".", 81-len([]rune(start))) }

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "found 0 cells, expected 81",
		strings.Repeat(".", 80):             "found 80 cells, expected 81",
		strings.Repeat("0", 82):             "found 82 cells, expected 81",
		strings.Repeat("A", 256):            "16×16 puzzle; only 4×4, 6×6 and 9×9",
		"1234567" + strings.Repeat(".", 29): "in a 6×6 puzzle, '7' is not a cell",
		padded("12x"):                       "'x' is not a cell",
		padded("1·"):                        "'·' is not a cell",
		padded(".5....5"):                   "two 5s in row 1: at r1c2 and r1c7",
		padded("4........4"):                "two 4s in column 1: at r1c1 and r2c1",
		padded("....9.......9.."):           "two 9s in box 2: at r1c5 and r2c4",
	} {
		if _, err := sudoku.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): got %v, want %q", text, err, want)
		}
	}
	if err := (sudoku.Grid{80: 10}).Validate(); err == nil || !strings.Contains(err.Error(), "r9c9 holds 10") {
		t.Errorf("got %v for a cell above 9", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{smallestGrid, padded("10.2"), padded("11"), padded("/:-"), "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := sudoku.Parse(text)
		if err == nil && (g.String() != strings.ReplaceAll(text, "0", ".") || g.Validate() != nil) {
			t.Errorf("%q was read as %v", text, g)
		}
	})
}

func TestApplyFollowsItsDefinition(t *testing.T) {
	random := seeded()
	for _, g := range assortedGrids(t, 100) {
		transform := sudoku.RandomTransform(random)
		for cell, got := range transform.Apply(g) {
			row, column := transform.Rows[cell/9]-1, transform.Columns[cell%9]-1
			if transform.Transpose {
				row, column = column, row
			}
			if want := append([]uint8{0}, transform.Digits[:]...)[g[9*row+column]]; got != want {
				t.Fatalf("%v of %v has %d in cell %d, want %d", transform, g, got, cell, want)
			}
		}
	}
}

func TestTransformsFormAGroup(t *testing.T) {
	random, g := seeded(), parse(t, smallestGrid)
	for range 200 {
		first, second := sudoku.RandomTransform(random), sudoku.RandomTransform(random)
		if first.Then(second).Apply(g) != second.Apply(first.Apply(g)) {
			t.Fatalf("%v then %v is not %v", first, second, first.Then(second))
		}
		if first.Then(first.Inverse()) != sudoku.Identity() {
			t.Fatalf("%v is not undone by %v", first, first.Inverse())
		}
	}
}

func TestRandomTransformsAreEven(t *testing.T) {
	random := seeded()
	var counts [3][9][9]int
	for range 9000 {
		transform := sudoku.RandomTransform(random)
		for kind, p := range [][9]uint8{transform.Rows, transform.Columns, transform.Digits} {
			for place, value := range p {
				counts[kind][place][value-1]++
			}
		}
	}
	for kind := range counts {
		for place, values := range counts[kind] {
			if slices.Min(values[:]) < 870 || slices.Max(values[:]) > 1130 {
				t.Errorf("kind %d, place %d: %v, want about 1,000 each", kind, place, values)
			}
		}
	}
}

func TestTransformJSON(t *testing.T) {
	const valid = `{"transpose":true,"rows":[2,1,3,4,5,6,7,8,9],"columns":[7,8,9,4,5,6,1,2,3],"digits":[9,2,3,4,5,6,7,8,1]}`
	var transform sudoku.Transform
	if err := json.Unmarshal([]byte(valid), &transform); err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(transform); string(text) != valid {
		t.Errorf("got %s", text)
	}
	if got := transform.String(); got != "transpose rows=213456789 columns=789456123 digits=923456781" {
		t.Errorf("got %s", got)
	}
	want := []string{"transpose: rows become columns", "swap rows 1 and 2", "put the columns in the order 7 8 9, 4 5 6, 1 2 3", "swap the digits 1 and 9"}
	if !slices.Equal(transform.Steps(), want) {
		t.Errorf("got %q", transform.Steps())
	}
	for text, want := range map[string]string{
		`{}`: "rows must be 1 to 9",
		strings.Replace(valid, "2,1,3,4", "2,1,4,3", 1): "break up a box",
		strings.Replace(valid, "[9,2", "[2,2", 1):       "digits must be 1 to 9",
	} {
		if err := json.Unmarshal([]byte(text), new(sudoku.Transform)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
