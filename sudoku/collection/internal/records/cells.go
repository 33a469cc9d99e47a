package records

import (
	"bytes"
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
)

const (
	gridCells   = len(sudoku.Grid{})
	fewestClues = 17 // of a puzzle with one solution
)

// A class is the part that a character can play in a puzzle.
type class uint8

const (
	separator class = iota
	letter
	clue
	blank
	otherBlank // a blank only in puzzles that have no other kind
)

var cellClasses = [256]class{
	'1': clue, '2': clue, '3': clue, '4': clue, '5': clue, '6': clue, '7': clue, '8': clue, '9': clue,
	'.': blank, '0': blank,
	'-': otherBlank, '_': otherBlank, '*': otherBlank, '?': otherBlank, 'x': otherBlank, 'X': otherBlank,
}

// classify returns the class and size of the first character.
func classify(text []byte) (class, int) {
	if class := cellClasses[text[0]]; class != separator {
		return class, 1
	}
	char, size := utf8.DecodeRune(text)
	if unicode.IsLetter(char) || char == utf8.RuneError {
		return letter, size
	}
	return separator, size
}

// gatherCells appends the cells of a text that has only cells and separators.
// It is even if they come in equal groups, of a size that a grid has: otherwise
// a puzzle that lacks a cell could borrow one from the rating after it.
func gatherCells(cells, text []byte) (_ []byte, even bool) {
	groupSize := 0
	for i := 0; i < len(text); {
		start := i
		for ; i < len(text) && cellClasses[text[i]] != separator; i++ {
			cells = append(cells, text[i])
		}
		switch size := i - start; {
		case size == 0 && text[i] == ' ':
			i++
		case size == 0:
			class, width := classify(text[i:])
			if i += width; class == letter {
				return cells, false
			}
		case size == groupSize || groupSize == 0 && gridCells%size == 0:
			groupSize = size
		default:
			return cells, false
		}
	}
	return cells, true
}

// decode reads a puzzle that is all of text[start:end], however it is spaced.
func decode(g *sudoku.Grid, text []byte, start, end int) *fault {
	value := text[start:end]
	if len(value) == gridCells && g.UnmarshalText(value) == nil {
		return nil
	}
	const padding = " \t\r\n\"'"
	start = end - len(bytes.TrimLeft(value, padding))
	value = bytes.Trim(value, padding)
	var room [gridCells]byte
	cells, even := gatherCells(room[:0], value)
	if !even || len(cells) == 0 {
		cells = value
	}
	cell, cause := decodeCells(g, cells)
	if cause == "" {
		return nil
	}
	if even {
		cell = cellOffset(value, cell)
	}
	if isRounded(value) {
		cell, cause = 0, roundedCause
	}
	return &fault{start + cell, cause}
}

const roundedCause = "a spreadsheet has rounded this puzzle as a number; import the column as text"

func isRounded(text []byte) bool {
	return slices.ContainsFunc([]string{"E+7", "E+8", "e+7", "e+8"}, func(exponent string) bool {
		return bytes.Contains(text, []byte(exponent))
	})
}

// decodeCells reads 81 cells with any one kind of blank. If it cannot, it
// returns the cell at fault, from 0, and the cause.
func decodeCells(g *sudoku.Grid, cells []byte) (cell int, cause string) {
	if mark := otherBlankOf(cells); mark != 0 {
		var dotted [gridCells]byte
		cells = append(dotted[:0], cells...)
		for i, char := range cells {
			if char == mark {
				cells[i] = '.'
			}
		}
	}
	if err, bad := errors.AsType[*diag.Error](g.UnmarshalText(cells)); bad {
		return max(err.Column-1, 0), err.Cause
	}
	return 0, ""
}

// otherBlankOf returns what the cells use for a blank, unless that is '.' or
// '0'. A mark that comes only once is more likely a slip.
func otherBlankOf(cells []byte) byte {
	if bytes.IndexByte(cells, '.') >= 0 || bytes.IndexByte(cells, '0') >= 0 {
		return 0
	}
	for i, char := range cells {
		if cellClasses[char] == otherBlank && bytes.IndexByte(cells[i+1:], char) >= 0 {
			return char
		}
	}
	return 0
}

// cellOffset finds a cell, counted from 0, among separators.
func cellOffset(text []byte, cell int) int {
	for i, char := range text {
		if cellClasses[char] != separator {
			if cell--; cell < 0 {
				return i
			}
		}
	}
	return 0
}

func isFull(g *sudoku.Grid) bool { return bytes.IndexByte(g[:], 0) < 0 }

// solves reports whether solution is a full grid with all the puzzle's clues.
func solves(solution, puzzle *sudoku.Grid) bool {
	for i, digit := range puzzle {
		if digit != 0 && digit != solution[i] {
			return false
		}
	}
	return isFull(solution)
}

// isPair reports whether a puzzle is followed by a grid that cannot fit it by chance.
func isPair(puzzle, next *sudoku.Grid) bool {
	return solves(next, puzzle) && !isFull(puzzle) && puzzle.Clues() >= fewestClues
}
