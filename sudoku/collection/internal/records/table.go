package records

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/internal/base/table"
)

// tableFormat is CSV and its kin: a record in each row.
type tableFormat struct {
	table.Layout
	columns []column
}

type column struct {
	name []byte
	role role
}

// recognizeTable takes the text for a table if it has a header, or several
// columns of grids. Other lines are left to textFormat, which asks less of them.
func (f *File) recognizeTable(head []byte) (bool, error) {
	if cells, ok := appendPlainFields(nil, bytes.TrimSpace(head[:stream.LineEnd(head, 0)]), ','); ok && len(cells) >= gridCells && hasClue(cells) {
		return false, nil // a spreadsheet, whose many fields would make detection slow
	}
	isGrid := func(field []byte) bool {
		return len(field) >= minGridBytes &&
			(looksLikePuzzle(field) || gatherSmallGrid(field) != nil || readList(nil, field).isGrid() || new(value).findInProse(field))
	}
	wantedName := []byte(f.options.Column)
	isName := func(field []byte) bool {
		return roleOf(field) != unnamed || len(field) > 0 && bytes.EqualFold(field, wantedName)
	}
	layout, err := table.Detect(f.Name, head, table.Hints{IsValue: isGrid, IsName: isName, Spaced: len(wantedName) > 0})
	if err != nil || layout.Width < 2 || layout.Separator == ' ' && len(wantedName) == 0 {
		return false, nil
	}
	row, grids := layout.Scan(head[layout.Body:]), 0
	for grids == 0 && row.Next() {
		if row.Kind == table.Data {
			grids = len(slices.DeleteFunc(slices.Clone(row.Fields), func(field []byte) bool { return !isGrid(field) }))
		}
	}
	if grids == 0 || len(row.Fields) < 2 || grids < 2 && layout.Names == nil || !isPreamble(head[:layout.Body], layout.Names) {
		return false, nil
	}
	columns, err := nameColumns(f.Name, layout.Names, layout.Width, f.options.Column)
	f.format, f.kind, f.header = &tableFormat{layout, columns}, plainKind, bytes.Clone(head[:layout.Body])
	if layout.Names != nil {
		f.kind = fmt.Sprintf("a table of %q", strings.Join(layout.Names, string(layout.Separator)))
	}
	return true, err
}

// nameColumns gives columns the roles of their names, if they have any. One may be wanted, by name or number.
func nameColumns(file string, names []string, width int, wantedName string) ([]column, error) {
	columns := slices.Repeat([]column{{[]byte{}, unnamed}}, width)
	for i, name := range names {
		columns[i] = column{[]byte(name), roleOf([]byte(name[strings.LastIndexByte(name, '.')+1:]))}
	}
	if wantedName == "" {
		return columns, nil
	}
	number, _ := strconv.Atoi(wantedName)
	number = cmp.Or(slices.Index(names, wantedName)+1,
		slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wantedName) })+1, number)
	if number < 1 || number > width {
		return nil, diag.At(file, 0, 0, "%v is not among the %d columns %q", diag.Option{Field: "Column", Value: wantedName}, width, names)
	}
	columns[number-1].role = wanted
	return columns, nil
}

// isPreamble reports whether the titles and header hold no cells, apart from
// the numbers that pandas gives for names.
func isPreamble(text []byte, names []string) bool {
	if len(names) > 1 && names[0] == "" && names[1] == "0" {
		text = text[:stream.WholeLines(text[:len(text)-1])]
	} else if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return roleOf([]byte(name)) != unnamed }) &&
		slices.ContainsFunc(names, func(name string) bool { return name != "" && countCells([]byte(name[:1])) > 0 }) {
		return false
	}
	entries, _ := (&textFormat{style: style{size: 9}, numberedTitles: true}).sample(text, 0)
	return len(entries) == 0
}

func (f *tableFormat) cut(text []byte) (int, bool) {
	length := stream.WholeLines(text)
	return length, length > 0 && bytes.IndexByte(text[:length], '"') < 0
}

func (f *tableFormat) parse(b *Batch) int {
	row := f.Scan(b.text)
	for b.err == nil && row.Next() {
		switch text := b.text[row.Start:row.End]; {
		case row.Unclosed && b.open:
			return row.Start
		case row.Kind == table.ReorderedHeader:
			b.fail(faultAt(row.Start, "this header has the columns in another order than the first"))
		case row.Kind == table.Comment && isComment(text), text[0] == '#' && len(row.Fields[0]) == 1+gridCells:
		case row.Kind == table.Data, row.Kind == table.Comment:
			f.addRow(b, &row)
		}
	}
	return len(b.text)
}

// addPlainRows is the fast path. It adds the next rows that have 81 plain cells in
// the puzzle's column, and in the solution's unless that is -1, and no room for another grid.
func (f *tableFormat) addPlainRows(b *Batch, row *table.Scanner, puzzleColumn, solutionColumn int) {
	for line := row.PeekPlain(); line != nil; line = row.PeekPlain() {
		puzzle, solution, rest := f.PlainField(line, puzzleColumn, gridCells), []byte(nil), len(line)-gridCells
		switch {
		case puzzle == nil:
			return
		case solutionColumn == puzzleColumn+1: // no need to look for the puzzle's column again
			after := line[cap(line)-cap(puzzle)+gridCells:]
			if after[0] == f.Separator {
				solution = f.PlainField(after[1:], 0, gridCells)
			}
		case solutionColumn >= 0:
			solution = f.PlainField(line, solutionColumn, gridCells)
		}
		if rest-len(solution) >= nearlyPuzzle || solution == nil && solutionColumn >= 0 || !b.addPlain(row.End, row.End+len(line), puzzleColumn, puzzle, solution) {
			return
		}
		row.End += len(line)
	}
}

func (f *tableFormat) addRow(b *Batch, row *table.Scanner) {
	b.values = b.values[:0]
	for i, field := range row.Fields {
		c := column{[]byte{}, unnamed}
		if i < len(f.columns) {
			c = f.columns[i]
		}
		if len(field) >= minGridBytes || c.role >= namedPuzzle {
			b.values.add(field, row.OffsetOf(i), i, c.name, c.role)
		}
	}
	if !b.values.hasGrid() {
		var l line
		l.read(b.text, row.Start, &style{size: cmp.Or(b.File.size, 9), hasSmall: b.File.size%9 != 0})
		if isLone := len(bytes.Join(row.Fields[1:], nil)) == 0; (isLone || f.Names == nil) && l.kind <= noteLine {
			return // such as a heading, or a count at the end
		}
	}
	if row.StrayQuote >= 0 && len(b.values) > 1 && b.values[0].content >= inProse && b.values[len(b.values)-1].content >= inProse {
		b.reject(row.Start, row.End, faultAt(row.Start+row.StrayQuote, "this quote does not enclose a field, and the row has several puzzles"))
		return
	}
	if !row.Fits() && slices.ContainsFunc(f.columns, func(c column) bool { return c.role >= namedPuzzle }) {
		// A puzzle past the last column is what two rows that have run together leave.
		isExtraPuzzle := func(v value) bool { return v.field >= f.Width && v.content > solved }
		if chosen, _, problem := b.values.choose(0); problem != nil || chosen.role < namedPuzzle || slices.ContainsFunc(b.values, isExtraPuzzle) {
			b.reject(row.Start, row.End, faultAt(row.Start, "found %d fields, expected %d", len(row.Fields), f.Width))
			return
		}
	}
	if puzzleColumn, solutionColumn := plainColumns(b.addRecord(row.Start, row.End, row.Start, b.values)); puzzleColumn >= 0 && f.Separator != ' ' {
		f.addPlainRows(b, row, puzzleColumn, solutionColumn)
	}
}

func (f *tableFormat) fields(text []byte, r record) (fields []Field) {
	row := f.Scan(text[r.start:r.end])
	row.Next()
	for i, value := range row.Fields {
		switch {
		case i == int(r.field):
		case i < len(f.Names) && f.Names[i] != "":
			fields = append(fields, Field{Name: f.Names[i], Value: string(value)})
		case len(value) > 0 || f.Names == nil:
			fields = append(fields, Field{Name: fmt.Sprint("column", i+1), Value: string(value)})
		}
	}
	return fields
}
