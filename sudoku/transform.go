package sudoku

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/small"
)

// A Transform is a disguise that keeps the rules of Sudoku. The grid is first
// transposed, if Transpose is set. Then, counting everything from 1, new row i
// is old row Rows[i-1], likewise for columns, and digit d becomes Digits[d-1].
//
// For a 4×4 or 6×6 grid, the numbers past its size stay in their places.
//
// The zero Transform is not valid; the one that changes nothing is [Identity].
type Transform struct {
	Transpose bool     `json:"transpose"`
	Rows      [9]uint8 `json:"rows"`
	Columns   [9]uint8 `json:"columns"`
	Digits    [9]uint8 `json:"digits"`
}

// A permutation holds the numbers 1 to 9, each once.
type permutation = [9]uint8

var inOrder = permutation{1, 2, 3, 4, 5, 6, 7, 8, 9}

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{Rows: inOrder, Columns: inOrder, Digits: inOrder} }

// RandomTransform draws a transform for 9×9 grids, each with the same chance.
func RandomTransform(random *rand.Rand) Transform {
	const orders, relabellings = cells.LineOrders, 9 * 8 * 7 * 6 * 5 * 4 * 3 * 2
	cellMap := random.IntN(2 * orders * orders)
	rows, columns := cells.LineOrder(cellMap/2%orders), cells.LineOrder(cellMap/2/orders)
	t := Transform{Transpose: cellMap%2 == 1, Digits: inOrder}
	cells.AddToEach(t.Rows[:], rows[:], 1)
	cells.AddToEach(t.Columns[:], columns[:], 1)
	choices := uint32(random.IntN(relabellings))
	for n := uint32(9); n > 1; n-- {
		t.Digits[n-1], t.Digits[choices%n] = t.Digits[choices%n], t.Digits[n-1]
		choices /= n
	}
	return t
}

// RandomTransformOfSize draws a transform for grids of a size, which must be 4, 6 or 9.
func RandomTransformOfSize(random *rand.Rand, size int) (t Transform) {
	if size == 9 {
		return RandomTransform(random)
	}
	maps, labels := small.CellMaps(size), cells.InOrder
	random.Shuffle(size, func(i, j int) { labels[1+i], labels[1+j] = labels[1+j], labels[1+i] })
	t.setLayout(new(maps[random.IntN(len(maps))].Layout(labels)))
	return t
}

// Apply returns g in the disguise t, which must be valid.
func (t Transform) Apply(g Grid) (result Grid) {
	var layout cells.Layout
	for i, row := range t.Rows {
		layout.Rows[i] = cells.InOrder[:9][row-1] // so that a row out of range panics
	}
	if t.Transpose {
		cells.AddToEach(layout.Rows[:], layout.Rows[:], 9)
	}
	cells.AddToEach(layout.Columns[:], t.Columns[:], -1)
	copy(layout.Labels[1:], t.Digits[:])
	layout.Labels[Outside] = Outside

	var lines cells.Lines
	lines.Load(g.array())
	lines.Arrange(result.array(), &layout)
	return result
}

// setLayout makes t the transform that a search has found.
func (t *Transform) setLayout(layout *cells.Layout) {
	t.Transpose = layout.Rows[0] >= 9
	cells.AddToEach(t.Rows[:], layout.Rows[:], 1-int(layout.Rows[0]/9*9))
	cells.AddToEach(t.Columns[:], layout.Columns[:], 1)
	t.Digits = permutation(layout.Labels[1:])
}

// Then returns the one transform that does t, then next.
func (t Transform) Then(next Transform) Transform {
	if next.Transpose {
		t.Rows, t.Columns = t.Columns, t.Rows
	}
	return Transform{
		Transpose: t.Transpose != next.Transpose,
		Rows:      pick(t.Rows, next.Rows),
		Columns:   pick(t.Columns, next.Columns),
		Digits:    pick(next.Digits, t.Digits),
	}
}

// Inverse returns the transform that undoes t.
func (t Transform) Inverse() Transform {
	if t.Transpose {
		t.Rows, t.Columns = t.Columns, t.Rows
	}
	return Transform{t.Transpose, invert(t.Rows), invert(t.Columns), invert(t.Digits)}
}

// pick returns the members of from at the given places.
func pick(from, places permutation) (picked permutation) {
	for i, place := range places {
		picked[i] = from[place-1]
	}
	return picked
}

func invert(p permutation) (inverse permutation) {
	for i, value := range p {
		inverse[value-1] = uint8(i + 1)
	}
	return inverse
}

// Validate reports a transform that would lose cells, or break the rules of Sudoku at every size.
func (t Transform) Validate() error {
	for i, p := range []permutation{t.Rows, t.Columns, t.Digits} {
		name := []string{"rows", "columns", "digits"}[i]
		if !slices.Equal(slices.Sorted(slices.Values(p[:])), inOrder[:]) {
			return fmt.Errorf("a transform's %s must be 1 to 9, each once, not %v", name, p)
		}
		if name != "digits" && !keepsBoxes(p, 9, 3) && !t.fitsSmallGrid() {
			return fmt.Errorf("a transform's %s %v break up a box", name, p)
		}
	}
	return nil
}

func (t Transform) fitsSmallGrid() bool {
	return slices.ContainsFunc([]uint8{4, 6}, func(size uint8) bool {
		return keepsBoxes(t.Rows, size, 2) && keepsBoxes(t.Columns, size, size/2) &&
			keepsBoxes(t.Digits, size, size) && (size == 4 || !t.Transpose)
	})
}

// keepsBoxes reports whether p moves only so many lines, and keeps those of each box together.
func keepsBoxes(p permutation, size, perBox uint8) bool {
	for i := range size {
		if (p[i]-1)/perBox != (p[i/perBox*perBox]-1)/perBox {
			return false
		}
	}
	return slices.Equal(p[size:], inOrder[size:])
}

// UnmarshalJSON reads a transform, and refuses one that is not valid.
func (t *Transform) UnmarshalJSON(text []byte) error {
	type fields Transform // without this method
	if err := json.Unmarshal(text, (*fields)(t)); err != nil {
		return err
	}
	return t.Validate()
}
