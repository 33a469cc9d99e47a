package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// tableFormat is CSV and its kin: a record in each row, with the puzzle in one column.
type tableFormat struct {
	separator  byte
	names      []string // nil if there is no heading
	column     int
	width      int  // the fields in a row
	hasBlanks  bool // the column holds puzzles rather than full grids
	hashIsData bool // rows start with '#', so that does not mark a comment
}

const separators = ",;\t|"

func (f *tableFormat) cut(text []byte) (int, bool) {
	length := wholeLines(text)
	return length, length > 0 && bytes.IndexByte(text[:length], '"') < 0
}

func (f *tableFormat) parse(b *Batch) int {
	row := rowReader{text: b.text, separator: f.separator}
	for b.err == nil && row.read(row.end) {
		if row.unclosed && b.open {
			return row.start
		}
		if b.text[row.start] != '#' || f.hashIsData || !isComment(b.text[row.start:row.end]) {
			f.addRow(b, &row)
		}
	}
	return len(b.text)
}

func (f *tableFormat) addRow(b *Batch, row *rowReader) {
	var problem *fault
	puzzle := b.room()
	if f.column < len(row.fields) {
		value := row.fields[f.column]
		if !isFilled(value) {
			problem = faultAt(row.start, "this row has no puzzle in column %d", f.column+1)
		} else if problem = decodeValue(puzzle, value); problem != nil {
			problem.at += row.offsetOf(value)
		}
	}
	ragged := len(row.fields) != f.width
	if f.column >= len(row.fields) || ragged && problem == nil && f.hasBlanks && isFull(puzzle) {
		problem = faultAt(row.start, "found %d fields, expected %d", len(row.fields), f.width)
	}
	if problem == nil {
		b.add(row.start, row.end, row.start)
		return
	}

	var l line
	l.read(b.text, row.start, style{})
	isPlain := ragged && f.names == nil // as where files were joined
	switch {
	case l.kind == emptyLine, l.kind == ruleLine && !bytes.ContainsAny(b.text[l.start:l.end], "?x"):
	case l.kind == noteLine && (isPlain || !slices.ContainsFunc(row.fields[1:], isFilled) || slices.Equal(namesIn(row), f.names)):
	case l.kind == puzzleLine && isPlain && l.fault == nil && !isFull(&l.puzzle):
		*puzzle = l.puzzle
		b.add(row.start, row.end, row.start)
	default:
		b.reject(row.start, row.end, problem)
	}
}

func isFilled(field []byte) bool { return len(bytes.TrimSpace(field)) > 0 }

func namesIn(row *rowReader) (names []string) {
	for _, field := range row.fields {
		names = append(names, strings.Trim(string(field), " \u00a0\ufeff"))
	}
	return names
}

func (f *tableFormat) fields(record []byte) (fields []Field) {
	row := rowReader{text: record, separator: f.separator}
	row.read(0)
	for i, value := range row.fields {
		switch {
		case i == f.column:
		case i < len(f.names) && f.names[i] != "":
			fields = append(fields, Field{Name: f.names[i], Value: string(value)})
		case len(value) > 0 || f.names == nil:
			fields = append(fields, Field{Name: fmt.Sprint("column", i+1), Value: string(value)})
		}
	}
	return fields
}

// A tableSample is the start of a text, read with one separator.
type tableSample struct {
	tableFormat
	columns    []column
	rows       int // that have a grid and another field
	headingEnd int
}

// recognizeTable takes the text for a table if it has a heading, or several
// columns of grids. Other lines are left to textFormat, which asks less of them.
func (f *File) recognizeTable(head []byte, options Options) (bool, error) {
	var best tableSample
	for _, separator := range []byte(separators + " ") {
		if bytes.IndexByte(head, separator) < 0 || separator == ' ' && options.Column == "" {
			continue
		}
		s := sampleTable(head, separator, options.Column)
		if s.rows > best.rows && (s.gridColumns() > 1 || s.names != nil && separator != ' ') {
			best = s
		}
	}
	if best.rows == 0 {
		return false, nil
	}
	var err error
	if best.column, err = chooseColumn(best.columns, options.Column); err != nil {
		return false, err
	}
	best.hasBlanks = !best.columns[best.column].mostlyFull()
	f.format, f.kind, f.header = &best.tableFormat, plainKind, head[:best.headingEnd]
	if best.names != nil {
		f.kind = fmt.Sprintf("a table of %q", strings.Join(best.names, string(best.separator)))
	}
	return true, nil
}

func (s *tableSample) gridColumns() (count int) {
	for _, c := range s.columns {
		count += min(c.grids, 1)
	}
	return count
}

func sampleTable(head []byte, separator byte, wanted string) tableSample {
	s := tableSample{tableFormat: tableFormat{separator: separator}}
	row := rowReader{text: head, separator: separator}
	if !s.findFirstRow(&row, wanted) {
		return tableSample{}
	}
	s.width, s.hashIsData = len(row.fields), head[row.start] == '#'
	s.columns = make([]column, max(s.width, len(s.names)))
	for i, name := range s.names {
		s.columns[i].name = name
	}
	for n := 0; n == 0 || n < sampleRecords && row.read(row.end); n++ {
		if slices.ContainsFunc(row.fields, looksLikePuzzle) && len(row.fields) > 1 {
			s.rows++
			s.hashIsData = s.hashIsData && head[row.start] == '#'
			for i, field := range row.fields[:min(len(row.fields), len(s.columns))] {
				s.columns[i].see(field)
			}
		}
	}
	return s
}

// findFirstRow reads up to the first row with a grid. The heading is the last
// line before it with a familiar name, or else the last that has several words.
func (s *tableSample) findFirstRow(row *rowReader, wanted string) bool {
	var l line
	familiar, onlyNotes := false, true
	for n := 0; n < 16*sampleRecords && row.read(row.end); n++ {
		comment := row.text[row.start] == '#'
		if slices.ContainsFunc(row.fields, looksLikePuzzle) && (!comment || s.names != nil) {
			return len(row.fields) > 1
		}
		l.read(row.text, row.start, style{})
		onlyNotes = onlyNotes && (l.kind == noteLine || l.kind == ruleLine || l.kind == emptyLine || l.kind == labelLine)
		if !onlyNotes && s.names == nil {
			return false
		}
		if !onlyNotes || l.kind != noteLine || !slices.ContainsFunc(row.fields[1:], isFilled) {
			continue
		}
		names := namesIn(row)
		known := slices.ContainsFunc(names, func(name string) bool {
			return namesPuzzles(name) || namesSolutions(name) || name != "" && strings.EqualFold(name, wanted)
		})
		if known && (!comment || names[0] == "#") || !comment && !familiar && !slices.ContainsFunc(names, startsLikeCells) {
			s.names, s.headingEnd, familiar = names, row.end, known
		}
	}
	return false
}

func startsLikeCells(name string) bool {
	return name != "" && (cellClasses[name[0]] == clue || cellClasses[name[0]] == blank)
}
