// Package sudoku finds out whether Sudoku puzzles are disguised copies of each
// other. They may be 9×9, 6×6 or 4×4.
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
	"example.com/hapax/sudoku/internal/small"
)

// A Grid is a puzzle or a solution: 81 cells, row by row, each a digit from 1
// to 9, or 0 for a blank.
//
// A 4×4 or 6×6 grid takes the top left corner, and every other cell is [Outside].
// Its boxes are two rows high, so a 6×6 grid cannot be transposed.
type Grid [81]uint8

// Outside is the value of the cells that a 4×4 or 6×6 grid does not use.
const Outside = cells.Outside

// Size returns the number of rows: 4, 6 or 9.
func (g Grid) Size() int { return small.Side(g.array()) }

func (g *Grid) isSmall() bool { return g[len(g)-1] == Outside }

// An Error is a fault in a puzzle or a file, with its file, line and column where
// those are known. In the text of one puzzle, the column is the cell's number.
type Error = diag.Error

// Parse reads 81, 36 or 16 cells, with '.' or '0' for a blank. It refuses a grid in which
// two digits clash.
func Parse(text string) (Grid, error) {
	var g Grid
	err := g.UnmarshalText([]byte(text))
	return g, err
}

// UnmarshalText is [Parse] in place. It allocates only to report an error.
func (g *Grid) UnmarshalText(text []byte) error {
	if len(text) == 4*4 || len(text) == 6*6 {
		return g.unmarshalSmall(text)
	}
	if len(text) != len(g) || !cells.Decode(g.array(), (*[81]byte)(text)) {
		return misspelling(text)
	}
	if !cells.Consistent(g.array()) {
		return g.Validate()
	}
	return nil
}

func (g *Grid) unmarshalSmall(text []byte) error {
	size := small.SideOf(len(text))
	*g = small.Blank(size)
	for i, char := range text {
		if char != '.' && int(char-'0') > size {
			return diag.Errorf("found %d cells, expected 81; in a %d×%[2]d puzzle, %q is not a cell", len(text), size, char)
		} else if char != '.' {
			g[i/size*9+i%size] = char - '0'
		}
	}
	return g.Validate()
}

// misspelling says why text is not 81 cells.
func misspelling(text []byte) error {
	count := utf8.RuneCount(text)
	if size := small.SideOf(count); size*size == count && size > 3 && size != 9 && count == len(text) {
		return diag.At("", 0, 0, "found %d cells, as in a %d×%[2]d puzzle; only 4×4, 6×6 and 9×9 are supported", count, size)
	}
	for i, char := range string(text) {
		if char != '.' && (char < '0' || char > '9') {
			return diag.At("", 0, i+1, "%q is not a cell: expected 1 to 9, or '.' or 0 for a blank", char)
		}
	}
	if count > 9 && count < 40 {
		return diag.Errorf("found %d cells, expected 81, 36 or 16", count)
	}
	return diag.Errorf("found %d cells, expected 81", count)
}

// Validate reports a digit that is too high, or two equal digits in a row, column or box.
func (g Grid) Validate() error {
	size := g.Size()
	if size == 9 && slices.Max(g[:]) <= 9 && cells.Consistent(g.array()) || size < 9 && small.Consistent(g.array()) {
		return nil
	}
	place := func(cell int) int { return cell/9*size + cell%9 + 1 }
	for cell, outside := range small.Blank(size) {
		if outside != 0 && g[cell] != outside {
			return diag.Errorf("%s is outside a %d×%[2]d grid, but holds %d", cellName(cell), size, g[cell])
		} else if outside == 0 && int(g[cell]) > size {
			return diag.At("", 0, place(cell), "%s holds %d, which is not a digit from 1 to %d", cellName(cell), g[cell], size)
		}
	}
	for second := 0; ; second++ {
		for first, digit := range g[:second] {
			if digit == 0 || digit == Outside || digit != g[second] {
				continue
			}
			if unit := sharedUnit(size, first, second); unit != "" {
				return diag.At("", 0, place(second), "two %ds in %s: at %s and %s", digit, unit, cellName(first), cellName(second))
			}
		}
	}
}

// sharedUnit names a row, column or box that holds both cells, if there is one.
func sharedUnit(size, a, b int) string {
	box := func(cell int) int { return small.Box(size, cell) }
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
func (g Grid) Clues() int { return cells.Clues(g.array()).Len() - len(g) + g.Size()*g.Size() }

// AppendText appends the cells to text, with '.' for a blank. It never fails.
func (g Grid) AppendText(text []byte) ([]byte, error) {
	if g.isSmall() {
		for _, cell := range &g {
			if cell != Outside {
				text = append(text, ".123456789?"[min(cell, 10)])
			}
		}
		return text, nil
	}
	start := len(text)
	text = slices.Grow(text, len(g))[:start+len(g)]
	cells.Encode((*[81]byte)(text[start:]), g.array())
	return text, nil
}

// MarshalText returns the cells, with '.' for a blank. It never fails.
func (g Grid) MarshalText() ([]byte, error) { return g.AppendText(nil) }

// String returns the cells, with '.' for a blank.
func (g Grid) String() string {
	text, _ := g.MarshalText()
	return string(text)
}

func (g *Grid) array() *[81]uint8 { return (*[81]uint8)(g) }
