// Package pointfile reads lists of points by name and value: CSV and its kin,
// JSON, and the results of a run.
package pointfile

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
)

const (
	maxColumns = 1000
	maxCells   = 100_000_000
)

// A code is the index of a cell's text among the different texts of its column.
type code int32

// Table is a list of points, stored with dictionary encoding.
type Table struct {
	Header []string // nil if the file is empty
	// Results says that each row stands for one run of a point.
	Results bool

	name  string
	texts [][]string        // for each column, its different texts as first met
	codes []map[string]code // the inverse of texts, while rows are added
	rows  coord.List[code]
	lines []int32 // where each row is in the file

	delimited bool // it was CSV, so its numbers are as a spreadsheet writes them
	separator byte
	ragged    error // its JSON objects differ in their keys, so that only patterns can be read from it
}

// New returns the table with the given column names and rows.
func New(header []string, rows [][]string) (*Table, error) {
	t := new(Table)
	for i, row := range append([][]string{header}, rows...) {
		if err := t.add(i+1, row); err != nil {
			return nil, err
		}
	}
	t.codes = nil
	return t, nil
}

// Name returns that of the file.
func (t *Table) Name() string { return t.name }

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.lines) }

// Points returns the rows, for columns that Columns has made.
func (t *Table) Points() coord.List[coord.Value] {
	return coord.List[coord.Value]{Width: t.rows.Width, Cells: coord.Append(make([]coord.Value, 0, len(t.rows.Cells)), t.rows.Cells)}
}

// Columns makes the table's columns those of a sweep. Their values are numbered as
// the table's codes are.
func (t *Table) Columns(ctx context.Context, declared []axis.Declaration) (columns []*axis.Column, err error) {
	columns = make([]*axis.Column, len(declared))
	for i := range columns {
		if columns[i], err = t.column(i, declared[i]); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	return columns, t.checkCommas(declared)
}

func (t *Table) column(column int, declared axis.Declaration) (*axis.Column, error) {
	texts, err := t.cleanTexts(column, declared.Choice || declared.Carried, false)
	if err != nil {
		return nil, err
	}
	c := axis.Listed(declared, texts)
	if first, second, found := c.Clash(); found {
		return nil, t.faultAt(column, int(second), "%s and %s are one number; if they are names, add %v, and if not, spell them alike",
			c.Text(first), c.Text(second), t.choiceOption(column))
	}
	return c, nil
}

func (t *Table) choiceOption(column int) diag.Option {
	return diag.Option{Field: "Choice", Value: t.Header[column]}
}

func (t *Table) cell(row, column int) string { return t.texts[column][t.rows.At(int32(row))[column]] }

// add takes the header, and then each row.
func (t *Table) add(line int, cells []string) error {
	switch {
	case t.Header == nil && (len(cells) == 0 || len(cells) > maxColumns):
		return diag.At(t.name, line, 0, "a table has from 1 to %d columns, not %d", maxColumns, len(cells))
	case t.Header == nil:
		t.texts, t.rows.Width = make([][]string, len(cells)), len(cells)
		for _, name := range cells {
			t.Header, t.codes = append(t.Header, strings.Clone(strings.TrimSpace(name))), append(t.codes, make(map[string]code))
		}
		return t.checkText(line, strings.Join(cells, " "))
	case len(cells) != len(t.Header):
		return diag.At(t.name, line, 0, "the row has %d values, but the header names %d", len(cells), len(t.Header))
	case len(t.rows.Cells) >= maxCells:
		return diag.At(t.name, line, 0, "the table has more than the limit of %d values", maxCells)
	}
	for column, cell := range cells {
		cell = strings.TrimSpace(cell)
		known, seen := t.codes[column][cell]
		if !seen {
			if err := t.checkText(line, cell); err != nil {
				return err
			}
			known, cell = code(len(t.texts[column])), strings.Clone(cell)
			t.codes[column][cell], t.texts[column] = known, append(t.texts[column], cell)
		}
		t.rows.Cells = append(t.rows.Cells, known)
	}
	t.lines = append(t.lines, int32(line))
	return nil
}

func (t *Table) checkText(line int, text string) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return diag.At(t.name, line, 0, "this is not UTF-8 text; save the file as CSV in UTF-8")
	}
	return nil
}

// faultAt reports a fault at the first row that has one of a column's texts.
func (t *Table) faultAt(column, text int, format string, args ...any) error {
	row := 0
	for int(t.rows.At(int32(row))[column]) != text {
		row++
	}
	return t.FaultAtRow(row, "column %s: "+format, append([]any{t.Header[column]}, args...)...)
}

// FaultAtRow reports a fault at the line of a row.
func (t *Table) FaultAtRow(row int, format string, args ...any) error {
	return diag.At(t.name, int(t.lines[row]), 0, format, args...)
}

// addColumn adds a column that is empty in the rows so far.
func (t *Table) addColumn(name string) {
	wider := coord.List[code]{Width: t.rows.Width + 1}
	for row := range int32(t.Len()) {
		wider.Cells = append(append(wider.Cells, t.rows.At(row)...), 0)
	}
	t.Header, t.rows = append(t.Header, name), wider
	t.texts, t.codes = append(t.texts, []string{""}), append(t.codes, map[string]code{"": 0})
}
