// Package sudoku finds out whether 9×9 Sudoku puzzles are disguised copies of
// each other.
//
// Two puzzles are equivalent if a [Transform] turns one into the other:
// transposing, reordering bands, stacks and the lines within them, and
// relabelling digits. Equivalent puzzles, and no others, have the same
// canonical form.
package sudoku

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku/internal/cells"
)

// A Grid is a puzzle or a solution: 81 cells, row by row, each a digit from 1
// to 9, or 0 for a blank.
type Grid [81]uint8

// An Error is a fault in a puzzle or a file, with its file, line and column where
// those are known. In the text of one puzzle, the column is the cell's number.
type Error = diag.Error

// Parse reads 81 cells, with '.' or '0' for a blank. It refuses a grid in which
// two digits clash.
func Parse(text string) (Grid, error) {
	var g Grid
	err := g.UnmarshalText([]byte(text))
	return g, err
}

// UnmarshalText is [Parse] in place. It allocates only to report an error.
func (g *Grid) UnmarshalText(text []byte) error {
	if len(text) != len(g) || !cells.Decode(g.array(), (*[81]byte)(text)) {
		return misspelling(text)
	}
	if !cells.Consistent(g.array()) {
		return g.Validate()
	}
	return nil
}

// misspelling says why text is not 81 cells.
func misspelling(text []byte) error {
	count := utf8.RuneCount(text)
	for _, side := range []int{4, 6, 8, 12, 16, 25} {
		if count == side*side {
			return diag.At("", 0, 0, "found %d cells, as in a %d×%d puzzle; only 9×9 is supported", count, side, side)
		}
	}
	for i, char := range string(text) {
		if char != '.' && (char < '0' || char > '9') {
			return diag.At("", 0, i+1, "%q is not a cell: expected 1 to 9, or '.' or 0 for a blank", char)
		}
	}
	return diag.At("", 0, 0, "found %d cells, expected 81", count)
}

// Validate reports a cell above 9, or two equal digits in a row, column or box.
func (g Grid) Validate() error {
	if highest := slices.Max(g[:]); highest > 9 {
		cell := slices.Index(g[:], highest)
		return diag.At("", 0, cell+1, "%s holds %d, which is not a digit from 1 to 9", cellName(cell), highest)
	}
	if cells.Consistent(g.array()) {
		return nil
	}
	for second := 0; ; second++ {
		for first, digit := range g[:second] {
			if digit == 0 || digit != g[second] {
				continue
			}
			if unit := sharedUnit(first, second); unit != "" {
				return diag.At("", 0, second+1, "two %ds in %s: at %s and %s", digit, unit, cellName(first), cellName(second))
			}
		}
	}
}

// sharedUnit names a row, column or box that holds both cells, if there is one.
func sharedUnit(a, b int) string {
	box := func(cell int) int { return cell/27*3 + cell%9/3 }
	switch {
	case a/9 == b/9:
		return fmt.Sprint("row ", a/9+1)
	case a%9 == b%9:
		return fmt.Sprint("column ", a%9+1)
	case box(a) == box(b):
		return fmt.Sprint("box ", box(a)+1)
	}
	return ""
}

// cellName is the usual notation: r2c7 is in row 2 and column 7.
func cellName(cell int) string { return fmt.Sprintf("r%dc%d", cell/9+1, cell%9+1) }

// Clues returns the number of cells that are not blank.
func (g Grid) Clues() int { return cells.Clues(g.array()).Len() }

// AppendText appends the 81 cells to text, with '.' for a blank. It never fails.
func (g Grid) AppendText(text []byte) ([]byte, error) {
	start := len(text)
	text = slices.Grow(text, len(g))[:start+len(g)]
	cells.Encode((*[81]byte)(text[start:]), g.array())
	return text, nil
}

// MarshalText returns the 81 cells, with '.' for a blank. It never fails.
func (g Grid) MarshalText() ([]byte, error) { return g.AppendText(nil) }

// String returns the 81 cells, with '.' for a blank.
func (g Grid) String() string {
	text, _ := g.MarshalText()
	return string(text)
}

func (g *Grid) array() *[81]uint8 { return (*[81]uint8)(g) }
