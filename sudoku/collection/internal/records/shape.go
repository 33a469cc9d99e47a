package records

import (
	"slices"

	"example.com/hapax/internal/base/columnar"
)

// IsGridShape reports whether an array of a shape is one grid, of any size.
func IsGridShape(shape []int) bool {
	return len(shape) == 2 && shape[0] == shape[1] && shape[0] > 3 && shape[0] < minGridBytes ||
		len(shape) == 1 && slices.Contains([]int{4 * 4, 6 * 6, 9 * 9}, shape[0])
}

// misfitOf says why the rows of an array are not grids, if their shape shows that.
func misfitOf(shape []int) string {
	axes, elements := slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 }), 1
	for _, length := range axes {
		elements *= length
	}
	switch cause := "the rows of this array have the shape " + columnar.FormatShape(shape); {
	case elements == 9*gridCells || elements == 10*gridCells:
		return cause + ", as one-hot grids do; save the digits instead, with 0 for a blank, such as a.argmax(-1) gives for ten channels"
	case elements >= minGridBytes && (len(axes) > 2 || len(axes) == 2 && axes[0] != axes[1]):
		return cause + "; save N puzzles with the shape (N, 81) or (N, 9, 9), or (N, 2, 9, 9) with their solutions"
	}
	return ""
}
