package tour

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/delimited"
	"example.com/hapax/tour/internal/results"
)

const (
	mostColumns = 1000
	mostCells   = 100_000_000
	mostLine    = 16 << 20
)

// Table is a list of points by name and value: a sweep's own, some to skip, or
// an order to score.
type Table struct {
	name   string
	header []string
	values [][]string       // for each column, its different values as first met
	codes  []map[string]int // the inverse of values
	rows   cost.Points      // each cell is an index into values
	lines  []int32          // where each row is in the file

	separator byte // of a CSV file; otherwise 0
	results   bool // each row stands for one run of a point
}

// NewTable returns the table with the given column names and rows.
func NewTable(header []string, rows ...[]string) (*Table, error) {
	t := new(Table)
	for i, row := range append([][]string{header}, rows...) {
		if err := t.add(i+1, row); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// ReadTable reads a file, or standard input if the name is "-". It may be CSV
// with a header as spreadsheets save it, JSON Lines, or the results of a run.
func ReadTable(ctx context.Context, name string) (*Table, error) {
	in, err := stream.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	t := &Table{name: in.Name}
	if err := t.read(in); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) read(r io.Reader) (err error) {
	text := bufio.NewReaderSize(r, delimited.SampleSize)
	sample, err := text.Peek(delimited.SampleSize)
	switch {
	case err != nil && err != io.EOF:
		return err
	case bytes.HasPrefix(sample, []byte(results.Prefix)):
		return t.readResults(text)
	case bytes.HasPrefix(bytes.TrimLeft(sample, "[ \t\r\n"), []byte("{")):
		return t.readJSONLines(text)
	}
	t.separator, err = delimited.Read(t.name, text, t.add)
	return err
}

func (t *Table) readResults(r io.Reader) error {
	t.results = true
	var names, cells []string
	_, err := results.Read(t.name, r, func(record *results.Record) error {
		if record.Retry {
			return nil // its point is listed already
		}
		// A resumed run may give its axes in another order.
		slices.SortStableFunc(record.Point, func(a, b results.Setting) int {
			return slices.Index(t.header, a.Name) - slices.Index(t.header, b.Name)
		})
		names, cells = names[:0], cells[:0]
		for _, setting := range record.Point {
			names, cells = append(names, setting.Name), append(cells, setting.Value)
		}
		if t.header != nil && !slices.Equal(names, t.header) {
			return diag.At(t.name, record.Line, 0, "expected the same axes as on the first line: %s", strings.Join(t.header, ", "))
		}
		return t.addWithNames(record.Line, names, cells)
	})
	return err
}

func (t *Table) readJSONLines(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, mostLine)
	var objects objectReader
	for line := 1; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := objects.read(lines.Bytes()); err != nil {
			return diag.At(t.name, line, 0, "%v", err)
		}
		if err := t.addWithNames(line, objects.keys, objects.cells); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return diag.At(t.name, 0, 0, "%v", err)
	}
	return nil
}

// addWithNames takes a row of a file that has no header line.
func (t *Table) addWithNames(line int, names, cells []string) error {
	if t.header == nil {
		if err := t.add(line, names); err != nil {
			return err
		}
	}
	return t.add(line, cells)
}

// add takes the header, and then each row.
func (t *Table) add(line int, cells []string) error {
	switch {
	case t.header == nil && (len(cells) == 0 || len(cells) > mostColumns):
		return diag.At(t.name, line, 0, "a table has from 1 to %d columns, not %d", mostColumns, len(cells))
	case t.header == nil:
		t.values, t.rows.Width = make([][]string, len(cells)), len(cells)
		for _, name := range cells {
			t.header, t.codes = append(t.header, strings.Clone(strings.TrimSpace(name))), append(t.codes, make(map[string]int))
		}
		return t.checkText(line, strings.Join(cells, " "))
	case len(cells) != len(t.header):
		return diag.At(t.name, line, 0, "the row has %d values, but the header names %d", len(cells), len(t.header))
	case len(t.rows.Notches) >= mostCells:
		return diag.At(t.name, line, 0, "the table has more than the limit of %d values", mostCells)
	}
	for column, cell := range cells {
		cell = strings.TrimSpace(cell)
		code, seen := t.codes[column][cell]
		if !seen {
			if err := t.checkText(line, cell); err != nil {
				return err
			}
			code, cell = len(t.values[column]), strings.Clone(cell)
			t.codes[column][cell], t.values[column] = code, append(t.values[column], cell)
		}
		t.rows.Notches = append(t.rows.Notches, int32(code))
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

// faultAt reports a fault at the first row that has a value.
func (t *Table) faultAt(column, code int, format string, args ...any) error {
	row := 0
	for int(t.rows.At(int32(row))[column]) != code {
		row++
	}
	return diag.At(t.name, int(t.lines[row]), 0, "column %s: "+format, append([]any{t.header[column]}, args...)...)
}
