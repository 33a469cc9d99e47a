package records

import (
	"bytes"
	"slices"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/small"
)

// A cellList is a grid written as a list of cells, of rows, or of lists of cells.
type cellList struct {
	cells  []byte
	length int  // of its text; 0 if that is no such list
	rows   int  // how many it has, if it is a list of rows
	ragged bool // they differ in length
}

const (
	maxSide      = 25
	maxListBytes = 64 << 10
	notCell      = 0
)

// readList reads the list that starts a text, in JSON's or Python's notation,
// where null, None and an empty string are blanks. It appends to cells.
func readList(cells, text []byte) (list cellList) {
	if len(text) == 0 || text[0] != '[' {
		return list
	} else if plain := plainListAt(text); plain != nil {
		return plain.read(cells, text)
	}
	depth, rowStart, rowLength := 0, 0, 0
	var shortRows []byte // the cells of strings that may be a small grid's rows
	for i := 0; i < len(text) && len(cells) <= maxSide*maxSide; i++ {
		switch char := text[i]; char {
		case ',', ' ', '\t', '\r', '\n':
			continue
		case '{':
			return list
		case '[':
			if depth, rowStart = depth+1, len(cells); depth > 2 {
				return list
			}
			continue
		case ']':
			if depth--; depth == 0 && len(shortRows) == len(cells)*len(cells) && isSmallGrid(shortRows) {
				return cellList{cells: shortRows, length: i + 1}
			} else if depth == 0 {
				return cellList{cells, i + 1, list.rows, list.ragged}
			}
		case '"', '\'':
			entry, _, _ := bytes.Cut(text[i+1:], text[i:i+1])
			if i += len(entry) + 1; len(entry) < 9 {
				if len(entry) > 1 {
					shortRows = append(shortRows, entry...)
				}
				cells = append(cells, cellOf(bytes.TrimSpace(entry)))
				continue
			} else if depth > 1 || len(entry) > maxSide || isSmallGrid(entry) {
				return list
			}
			rowStart = len(cells)
			cells, _ = gatherCells(cells, entry)
		default:
			start := i
			for i+1 < len(text) && text[i+1] > ',' && text[i+1] != ']' {
				i++
			}
			cells = append(cells, cellOf(text[start:i+1]))
			continue
		}
		if len(cells)-rowStart > maxSide || isSmallGrid(cells[rowStart:]) {
			return list
		}
		list.ragged = list.ragged || list.rows > 0 && len(cells)-rowStart != rowLength
		list.rows, rowLength = list.rows+1, len(cells)-rowStart
	}
	return list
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

// isGrid reports whether the list is meant for a grid, of any size.
func (l cellList) isGrid() bool {
	count, strays := len(l.cells), bytes.Count(l.cells, []byte{notCell})
	return !l.isCoordinates() && (count >= nearlyPuzzle && 2*strays < count || l.isSmall() || l.rows > 4 && l.rows*l.rows == count && strays == 0)
}

// isCoordinates reports whether the entries are like [row, column] or [row, column, digit], and enough to be taken for a grid.
func (l cellList) isCoordinates() bool {
	return len(l.cells) >= minGridBytes && !l.ragged && (len(l.cells) == 2*l.rows || len(l.cells) == 3*l.rows)
}

// mayBePlaces reports whether a list that is no grid could give the places of a puzzle's clues.
func (l cellList) mayBePlaces() bool { return len(l.cells) >= minClues || l.isCoordinates() }

// isSmall also takes rows with no clues, if they have a mark for a blank. Zeros could be any matrix.
func (l cellList) isSmall() bool {
	return isSmallGrid(l.cells) || slices.Contains(smallSizes, l.rows) && l.rows*l.rows == len(l.cells) &&
		cellClasses[l.cells[0]] == otherBlank && bytes.Count(l.cells, l.cells[:1]) == len(l.cells)
}

func (l cellList) decode(g *sudoku.Grid, at int) *fault {
	switch stray := bytes.IndexByte(l.cells, notCell); {
	case len(l.cells) != gridCells && !l.isSmall():
	case len(l.cells) == gridCells && !bytes.ContainsAny(l.cells, "0.") && bytes.Count(l.cells, []byte("1")) >= minClues:
		return faultAt(at, "this list has no 0 and many 1s, as tokens do that count from 1 for a blank; subtract 1 from each")
	case stray >= 0:
		return faultAt(at, "cell %d of this list is not a digit from 0 to 9", stray+1)
	case l.ragged || l.rows > 0 && l.rows*l.rows != len(l.cells):
		return faultAt(at, "the rows of this list do not all have %d cells", small.SideOf(len(l.cells)))
	}
	if _, cause := decodeCells(g, l.cells); cause != "" {
		return cellsFault(at, l.cells, cause)
	}
	return nil
}
