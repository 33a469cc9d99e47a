package records

import (
	"bytes"
	"slices"

	"example.com/hapax/internal/base/table"
)

// In a spreadsheet each field is a cell, and an empty one is a blank.

// readFields reads a spreadsheet's row or puzzle. It returns false if the line
// is something else, such as a title.
func (l *line) readFields(content []byte, style *style) bool {
	row := &l.row
	row.Reset(&style.sheet, content)
	if !row.Next() || len(row.Fields) < 2 {
		return false
	}
	l.cells = l.cells[:0]
	used, stray := 0, -1 // the fields up to the last cell; the first that is no cell
	for i := style.indexColumns; i < len(row.Fields); i++ {
		if l.cells = append(l.cells, cellOf(row.Fields[i])); len(row.Fields[i]) > 0 {
			used = len(l.cells)
		}
		if stray < 0 && cellClasses[l.cells[len(l.cells)-1]] == separator {
			stray = i
		}
	}
	// A spreadsheet pads each row to the width of the longest.
	switch fields := len(l.cells); {
	case stray >= 0 && (fields < 9 || !hasClue(l.cells[1:]) || isHeading(content)):
		return false
	case stray >= 0:
		l.kind, l.fault = brokenLine, faultAt(l.start+row.OffsetOf(stray), "this field is not one digit, or empty for a blank")
	case fields >= gridCells && used <= gridCells && used > 0:
		l.kind = puzzleLine
		if _, cause := decodeCells(&l.puzzle, l.cells[:gridCells]); cause != "" {
			l.fault = faultAt(l.start, "%s", cause)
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

// pandasHeader numbers the columns of cells, after a column for the index if there is one.
var pandasHeader = pattern(`^([,;\t]0.1.2.3.4.5.6.7.8|[,;\t]?0.1.2.3.4.5.6.7.8.9.10..*.79.80)\s*$`)

// spreadsheetStyle returns the style of a line that can be read only as a spreadsheet's.
func spreadsheetStyle(content []byte) (s style, ok bool) {
	if len(content) < 9 || bytes.IndexAny(content, ",;\t") < 0 {
		return s, false
	}
	layout, _ := table.Detect("", content, table.Hints{IsValue: func([]byte) bool { return true }})
	s.sheet.Separator = layout.Separator
	if layout.Separator == 0 { // only the first field is filled
		s.sheet.Separator = content[bytes.IndexAny(content, ",;\t")]
	}
	if bytes.Contains(content[:4], []byte("0")) && pandasHeader().Match(content) {
		s.header, s.indexColumns = bytes.Clone(content), bytes.IndexByte(content, '0')
		return s, true
	}
	var l line
	if !l.readFields(content, &s) || l.kind == brokenLine || !hasClue(l.cells) {
		return s, false
	}
	cells, even := gatherCells(nil, content)
	return s, !even || len(cells) != 9 && len(cells) != gridCells || bytes.Contains(content, []byte(".0"))
}

// findSpacerRows settles which of a spreadsheet's empty rows are not rows of a
// grid: the fewest that leave every grid valid. It returns where the first grid
// may start.
func (f *textFormat) findSpacerRows(head []byte) (start int) {
	const maxSpacers = 3
	s := scanner{textFormat: f, text: head}
	for tries := 0; tries <= maxSpacers && s.readLine(start); start = s.line.end {
		if s.line.kind < rowLine {
			continue
		}
		for f.spacerRows = 0; f.spacerRows <= maxSpacers; f.spacerRows++ {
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
