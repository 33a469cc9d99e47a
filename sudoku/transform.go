package sudoku

import "math/rand/v2"

// A Transform is a disguise that keeps the rules of Sudoku. The grid is first
// transposed, if Transpose is set. Then, counting everything from 1, new row i
// is old row Rows[i-1], likewise for columns, and digit d becomes Digits[d-1].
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

// ordersOfThree are the ways to order the lines of a band, or the bands.
var ordersOfThree = [6][3]uint8{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// lineOrders is the number of ways to order nine rows or columns: 6 for the
// bands, times 6 within each.
const lineOrders = 6 * 6 * 6 * 6

// lineOrder returns the nth of those ways.
func lineOrder(n int) (order permutation) {
	for i, band := range ordersOfThree[n%6] {
		n /= 6
		for j, line := range ordersOfThree[n%6] {
			order[3*i+j] = 3*band + line + 1
		}
	}
	return order
}

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{Rows: inOrder, Columns: inOrder, Digits: inOrder} }

// RandomTransform draws a transform, each with the same chance.
func RandomTransform(random *rand.Rand) Transform {
	cellMap := random.IntN(2 * lineOrders * lineOrders)
	t := Transform{
		Transpose: cellMap%2 == 1,
		Rows:      lineOrder(cellMap / 2 % lineOrders),
		Columns:   lineOrder(cellMap / 2 / lineOrders),
		Digits:    inOrder,
	}
	const relabellings = 9 * 8 * 7 * 6 * 5 * 4 * 3 * 2
	choices := uint32(random.IntN(relabellings))
	for n := uint32(9); n > 1; n-- {
		t.Digits[n-1], t.Digits[choices%n] = t.Digits[choices%n], t.Digits[n-1]
		choices /= n
	}
	return t
}

// Apply returns g in the disguise t.
func (t Transform) Apply(g Grid) (result Grid) {
	rowStep, columnStep := uint8(9), uint8(1)
	if t.Transpose {
		rowStep, columnStep = 1, 9
	}
	var labels [16]uint8
	copy(labels[1:], t.Digits[:])
	for i, row := range t.Rows {
		for j, column := range t.Columns {
			result[9*i+j] = labels[g[(row-1)*rowStep+(column-1)*columnStep]%16]
		}
	}
	return result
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
