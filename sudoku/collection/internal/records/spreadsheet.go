package records

import (
	"bytes"
	"slices"
)

// In a spreadsheet each field is a cell, and an empty one is a blank.

// readFields reads a spreadsheet's row or puzzle. It returns false if the line
// is something else, such as a title.
func (l *line) readFields(content []byte) bool {
	const emptyField = '.'
	l.cells = append(l.cells[:0], emptyField)
	used, stray := 0, -1 // the fields up to the last cell; the first byte that is no cell
	for i := 0; i < len(content); i++ {
		switch char := content[i]; {
		case char == ',' || char == ';' || char == '\t':
			l.cells = append(l.cells, emptyField)
		case cellClasses[char] != separator && used < len(l.cells):
			l.cells[len(l.cells)-1], used = char, len(l.cells)
		case bytes.HasPrefix(content[i:], []byte(".0")): // a column with blanks is saved as floats
			i++
		case char != ' ' && char != '"' && stray < 0:
			stray = i
		}
	}
	// A spreadsheet pads each row to the width of the longest.
	switch fields := len(l.cells); {
	case fields == 1, stray >= 0 && (fields < 9 || !hasClue(l.cells[1:]) || isHeading(content)):
		return false
	case stray >= 0:
		l.kind, l.fault = brokenLine, faultAt(l.start+stray, "this field is not one digit, or empty for a blank")
	case fields >= gridCells && used <= gridCells && used > 0:
		l.kind = puzzleLine
		if _, cause := decodeCells(&l.puzzle, l.cells[:gridCells]); cause != "" {
			l.fault = &fault{l.start, cause}
		}
	case fields >= 9 && fields < nearlyPuzzle && used <= 9:
		l.kind, l.cells = rowLine, l.cells[:9]
	case used == 0:
		l.kind = emptyLine
	default:
		l.kind, l.fault = brokenLine, faultAt(l.start, "found %d fields, expected a row of 9 or a puzzle of 81", fields)
	}
	return true
}

// isSpreadsheetRow reports whether a line can be read only as a spreadsheet's.
func isSpreadsheetRow(content []byte) bool {
	var l line
	if !l.readFields(content) || l.kind == brokenLine || !hasClue(l.cells) {
		return false
	}
	cells, even := gatherCells(nil, content)
	return !even || len(cells) != 9 && len(cells) != gridCells || bytes.Contains(content, []byte(".0"))
}

// findSpacerRows settles which of a spreadsheet's empty rows are not rows of a
// grid: the fewest that leave every grid valid. It returns where the first grid
// may start.
func (f *textFormat) findSpacerRows(head []byte) (start int) {
	const mostSpacers = 3
	s := scanner{textFormat: f, text: head}
	for tries := 0; tries <= mostSpacers && s.readLine(start); start = s.line.end {
		if s.line.kind != rowLine && s.line.kind != puzzleLine && s.line.kind != brokenLine {
			continue
		}
		for f.spacerRows = 0; f.spacerRows <= mostSpacers; f.spacerRows++ {
			if entries, _ := f.sample(head, start); !slices.ContainsFunc(entries, func(e entry) bool { return e.fault != nil }) {
				return start
			}
		}
		if tries++; s.line.kind != rowLine || hasClue(s.line.cells) {
			break
		}
	}
	f.spacerRows = 0
	return 0
}
