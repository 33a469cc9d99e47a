package records

import (
	"bytes"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/internal/base/table"
	"example.com/hapax/sudoku"
)

// A lineKind is what one line of text is, taken by itself.
type lineKind uint8

const (
	emptyLine  lineKind = iota
	ruleLine            // a border, or any other line without letters or cells
	noteLine            // a title, comment or statistic
	labelLine           // a bare number or date: a title, or the stump of a puzzle
	rowLine             // a row of a grid, or of several side by side
	brokenLine          // cells, but too few or too many for a row
	puzzleLine          // a whole puzzle, or what is left of one
)

// A style is how a file writes its grids.
type style struct {
	size     int  // of those that are drawn
	hasSmall bool // lines may hold 4×4 and 6×6 puzzles
	blank    byte // if it is an otherBlank, "---|---|---" may be a row

	sheet        table.Layout // of a spreadsheet, where an empty field is a blank
	header       []byte       // one that could pass for cells
	indexColumns int
}

func (s *style) isSpreadsheet() bool { return s.sheet.Separator != 0 }

// isBorder reports whether cells that are all marks draw a line, and are no empty row.
func (s *style) isBorder(cells, content []byte) bool {
	mark := cells[0]
	return cellClasses[mark] == otherBlank && !hasClue(cells) &&
		(mark != s.blank || bytes.Count(cells, cells[:1]) != len(cells) || bytes.IndexByte(content, '+') >= 0)
}

// A line is valid until the next one is read into it.
type line struct {
	kind       lineKind
	start, end int
	cells      []byte // of a row
	puzzle     sudoku.Grid
	puzzleAt   int
	size       int          // of a small puzzle, good or bad
	solution   *sudoku.Grid // if it is beside the puzzle
	fault      *fault       // of a broken line or bad puzzle
	lastRule   []byte       // borders repeat, and are slow to tell from damaged rows

	row    table.Scanner
	values values
}

const (
	maxSideBySide = 8
	// A word of this length is a whole puzzle if it has cells enough, and no
	// shorter text has room for one.
	nearlyPuzzle = 60
)

// read makes l the line of text at start.
func (l *line) read(text []byte, start int, style *style) {
	l.start, l.end, l.puzzleAt, l.solution, l.fault = start, stream.LineEnd(text, start), start, nil, nil
	l.size = 0
	content := bytes.TrimSuffix(bytes.TrimSuffix(text[start:l.end], newline), []byte("\r"))
	if style.isSpreadsheet() && !bytes.Equal(content, style.header) && l.readFields(content, style) {
		return
	}
	trimmed := bytes.TrimSpace(content)
	switch {
	case len(trimmed) == 0:
		l.kind = emptyLine
		return
	case isComment(trimmed), style.header != nil && bytes.Equal(content, style.header):
		l.kind = noteLine
		return
	case bytes.Equal(trimmed, l.lastRule):
		l.kind = ruleLine
		return
	}
	content = withoutComment(content)
	if style.hasSmall && l.readSmall(text, content, style) {
		return
	}
	var even bool
	l.cells, even = gatherCells(l.cells[:0], content)
	if !even || !l.readCells(text, content, style) {
		l.readWords(text, content, style.size)
	}
}

// isComment does not mistake a puzzle whose first cell has become a mark, nor one after a number such as "#2".
func isComment(text []byte) bool {
	if len(text) == 0 || text[0] != '#' && text[0] != '%' && !bytes.HasPrefix(text, []byte("//")) {
		return false
	}
	first := nextWord(text, 1)
	return first.start != 1 || first.longestRun != gridCells-1 && (first.digits == 0 || first.isGrid() || countCells(text[first.end:]) < nearlyPuzzle)
}

func withoutComment(content []byte) []byte {
	for i := max(bytes.IndexByte(content, '#'), 0); i > 0 && i < len(content); i++ {
		isNumber := i+1 < len(content) && isClue(content[i+1]) && countCells(content[:i]) < 9
		if content[i] == '#' && cellClasses[content[i-1]] == separator && !isNumber {
			return content[:i]
		}
	}
	return content
}

// readCells takes a line of evenly spaced cells for a row or puzzle, if it can be one.
func (l *line) readCells(text, content []byte, style *style) bool {
	count := len(l.cells)
	if count == 0 || count%9 != 0 || style.isBorder(l.cells, content) {
		return false
	}
	switch {
	case count == gridCells:
		l.kind, l.puzzleAt = puzzleLine, l.start+cellOffset(content, 0)
		l.fault = decode(&l.puzzle, text, l.start, l.start+len(content))
	case style.size < 9:
		return false
	case count == 9, count <= 9*maxSideBySide && nextWord(content, 0).size() <= 9:
		l.kind = rowLine
	default:
		return false
	}
	return true
}
