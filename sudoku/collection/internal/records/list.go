package records

import (
	"bytes"
	"slices"

	"example.com/hapax/sudoku"
)

// A cellList is a grid written as a list of cells, of rows, or of lists of cells.
type cellList struct {
	cells  []byte
	ragged bool // some row has not nine cells
}

// listedCells reads a list in JSON's or Python's notation, where null, None and
// an empty string are blanks. It returns false if value is no grid of any size.
func listedCells(value []byte) (list cellList, isList bool) {
	const longestRow = 25
	if len(value) == 0 || value[0] != '[' {
		return list, false
	}
	list.cells = make([]byte, 0, gridCells)
	depth, rowStart := 0, 0
	endRow := func() bool {
		length := len(list.cells) - rowStart
		list.ragged = list.ragged || length != 9
		return length <= longestRow
	}
	for i := 0; i < len(value); i++ {
		switch char := value[i]; char {
		case ',', ' ', '\t', '\r', '\n':
		case '[':
			if depth, rowStart = depth+1, len(list.cells); depth > 2 {
				return list, false
			}
		case ']':
			if depth--; depth == 1 && !endRow() {
				return list, false
			}
		case '"', '\'':
			text, _, _ := bytes.Cut(value[i+1:], value[i:i+1])
			if i += len(text) + 1; len(text) < 9 {
				list.cells = append(list.cells, cellOf(bytes.TrimSpace(text)))
			} else if rowStart, list.cells = len(list.cells), append(list.cells, text...); !endRow() {
				return list, false
			}
		case '{':
			return list, false
		default:
			start := i
			for i+1 < len(value) && value[i+1] > ',' && value[i+1] != ']' {
				i++
			}
			list.cells = append(list.cells, cellOf(value[start:i+1]))
		}
	}
	count := len(list.cells)
	isSquare := func(side int) bool { return count == side*side }
	return list, count >= nearlyPuzzle && count <= 2*gridCells-nearlyPuzzle || slices.ContainsFunc(otherSides, isSquare)
}

// cellOf returns the character for one entry of a list.
func cellOf(entry []byte) byte {
	switch {
	case len(entry) == 1, len(entry) == 3 && string(entry[1:]) == ".0":
		return entry[0]
	case len(entry) == 0, string(entry) == "null", string(entry) == "None":
		return '.'
	}
	return notCell
}

const notCell = 0

func decodeList(g *sudoku.Grid, list cellList) *fault {
	if len(list.cells) == gridCells {
		if i := bytes.IndexByte(list.cells, notCell); i >= 0 {
			return faultAt(0, "cell %d of this list is not a digit", i+1)
		}
		if list.ragged {
			return faultAt(0, "the rows of this list do not all have 9 cells")
		}
	}
	if _, cause := decodeCells(g, list.cells); cause != "" {
		return &fault{0, cause}
	}
	return nil
}
