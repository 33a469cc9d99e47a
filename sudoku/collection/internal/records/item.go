package records

import (
	"bytes"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/small"
)

// An item is a puzzle, on one line or drawn as a grid, or else a line without one.
type item struct {
	kind       lineKind // puzzleLine for every puzzle, good or bad
	start, end int
	puzzleAt   int
	size       int // of a small puzzle that has all its cells, good or bad
	puzzle     sudoku.Grid
	beside     []sudoku.Grid // the grids to its right
	solution   *sudoku.Grid
	fault      *fault
}

// A scanner reads the items of a text.
type scanner struct {
	*textFormat
	text []byte
	line line

	exhausted bool // it has looked for a line past the end of text
}

// readLine reads the line at start, if there is one.
func (s *scanner) readLine(start int) bool {
	if start == len(s.text) {
		s.exhausted = true
		return false
	}
	if s.line.start != start || s.line.end == 0 {
		s.line.read(s.text, start, &s.style)
	}
	return true
}

// next reads the item at start, if there is one.
func (s *scanner) next(it *item, start int) bool {
	if !s.readLine(start) {
		return false
	}
	l := &s.line
	*it = item{kind: l.kind, start: start, end: l.end, puzzleAt: l.puzzleAt, size: l.size, puzzle: l.puzzle, solution: l.solution, fault: l.fault}
	switch l.kind {
	case labelLine:
		if !s.numberedTitles {
			it.kind = puzzleLine
		}
	case ruleLine:
		if s.readLine(l.end) && (l.kind == rowLine || l.kind == brokenLine) {
			s.readGrid(it)
		}
	case rowLine, brokenLine:
		s.readGrid(it)
	}
	return true
}

// readGrid reads the grid whose first row is the current line, with its borders
// and the empty lines after it.
func (s *scanner) readGrid(it *item) {
	it.kind, it.puzzleAt, it.fault = puzzleLine, s.line.start, nil
	rows := gridRows{size: s.style.size}
	s.readRows(it, &rows)
	if s.style.isSpreadsheet() && it.fault == nil && !rows.hasClue {
		it.kind = emptyLine
		return
	}
	if it.fault == nil && rows.count < rows.size {
		it.fault = faultAt(it.puzzleAt, "this grid has %d of its %d rows", rows.count, rows.size)
	} else if it.fault == nil && rows.size < 9 {
		it.size = rows.size
	}
	if it.beside = make([]sudoku.Grid, max(rows.across-1, 0)); it.fault == nil {
		it.fault = rows.decode(&it.puzzle, s.text, 0)
	}
	for i := 0; i < len(it.beside) && it.fault == nil; i++ {
		it.fault = rows.decode(&it.beside[i], s.text, i+1)
	}

	l := &s.line
	if s.readLine(it.end) && l.kind == ruleLine {
		it.end = l.end
	}
	for spacers := s.spacerRows; spacers > 0 && s.readLine(it.end) && l.kind == rowLine && !hasClue(l.cells); spacers-- {
		it.end = l.end
	}
	for s.readLine(it.end) && l.kind == emptyLine {
		it.end = l.end
	}
}

// readRows takes a grid's rows. A damaged row counts as one, so that the next
// grid is found. Empty lines may part the bands, or else all the rows.
func (s *scanner) readRows(it *item, rows *gridRows) {
	l := &s.line
	doubleSpaced := false
	for more := true; more; more = rows.count < rows.size && s.readLine(l.end) {
		switch {
		case l.kind == ruleLine:
			continue
		case l.kind == emptyLine && (rows.count%small.BoxHeight(rows.size) == 0 || rows.count == 1 || doubleSpaced || s.style.isSpreadsheet()):
			doubleSpaced = doubleSpaced || rows.count == 1
			continue
		case l.kind == rowLine && (rows.across == 0 || len(l.cells) == rows.size*rows.across):
			rows.add(l)
		case l.kind == rowLine && cellClasses[l.cells[0]] == otherBlank && !hasClue(l.cells):
			continue // a border after all
		case l.kind == rowLine:
			rows.count++
			it.noteFault(faultAt(l.start, "found %d cells, but the rows above have %d", len(l.cells), rows.size*rows.across))
		case (l.kind == brokenLine || l.kind == labelLine) && (rows.count == 0 || rows.across > 0):
			rows.count++
			it.noteFault(l.fault)
		default:
			return
		}
		it.end = l.end
	}
}

func (it *item) noteFault(f *fault) {
	if it.fault == nil {
		it.fault = f
	}
}

// gridRows collects the rows of grids that stand side by side.
type gridRows struct {
	size, count, across int
	hasClue             bool
	starts              [9]int
	cells               [maxSideBySide][gridCells]byte
}

func (r *gridRows) add(l *line) {
	r.across, r.starts[r.count] = len(l.cells)/r.size, l.start
	r.hasClue = r.hasClue || hasClue(l.cells)
	for i := range r.across {
		copy(r.cells[i][r.size*r.count:], l.cells[r.size*i:][:r.size])
	}
	r.count++
}

// decode reads the grid that is nth from the left, counted from 0.
func (r *gridRows) decode(g *sudoku.Grid, text []byte, nth int) *fault {
	cell, cause := decodeCells(g, r.cells[nth][:r.size*r.size])
	if cause == "" {
		return nil
	}
	start := r.starts[cell/r.size]
	row, _, _ := bytes.Cut(text[start:], newline)
	return faultAt(start+cellOffset(row, r.size*nth+cell%r.size), "%s", cause)
}
