package pointfile

import (
	"context"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/sheet"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
)

// absent stands for a value that the sweep lacks.
const absent coord.Value = -1

// A Mapping finds a table's rows among a sweep's columns.
type Mapping struct {
	table   *Table
	sources []int           // for each of the sweep's columns, the table's, or -1 if it lacks that
	values  [][]coord.Value // likewise, the sweep's value for each code
}

// MapTo matches columns by name, and values by their identity. The table must
// have every axis that varies. Its other columns are ignored.
func (t *Table) MapTo(ctx context.Context, columns []*axis.Column) (*Mapping, error) {
	m := &Mapping{table: t, values: make([][]coord.Value, len(columns))}
	for i, c := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		source := axis.FindName(t.Header, c.Name)
		m.sources = append(m.sources, source)
		if source < 0 {
			if t.Header != nil && c.Notches() > 1 {
				return nil, diag.At(t.name, 0, 0, "there is no column %s; the header has %s", c.Name, strings.Join(t.Header, ", "))
			}
			continue
		}
		if slices.Contains(t.Header[source+1:], t.Header[source]) {
			return nil, diag.At(t.name, 0, 0, "the header has %s twice", c.Name)
		}
		clean, err := t.cleanTexts(source, c.Choice || c.Carried || !c.Numeric())
		if err != nil {
			return nil, err
		}
		for code, text := range t.texts[source] {
			m.values[i] = append(m.values[i], findAny(c, text, clean[code], strings.TrimPrefix(text, sheet.Guard)))
		}
	}
	return m, nil
}

func findAny(c *axis.Column, spellings ...string) coord.Value {
	for _, text := range spellings {
		if value, found := c.Find(text); found {
			return value
		}
	}
	return absent
}

// Has reports whether the table has one of the sweep's columns.
func (m *Mapping) Has(column int) bool { return m.sources[column] >= 0 }

// Point fills in a row's point, and reports whether the sweep has all its values.
func (m *Mapping) Point(row int, point []coord.Value) (known bool) {
	codes := m.table.rows.At(int32(row))
	for i, source := range m.sources {
		if point[i] = 0; source >= 0 {
			point[i] = m.values[i][codes[source]]
		}
	}
	return !slices.Contains(point, absent)
}

// Describe returns a row as "temp=30,filter=red".
func (m *Mapping) Describe(row int) string {
	var settings []string
	for _, source := range m.sources {
		if source >= 0 {
			settings = append(settings, m.table.Header[source]+"="+m.table.cell(row, source))
		}
	}
	return strings.Join(settings, ",")
}

// FirstStray names the first value that the sweep lacks, with its line, or returns "".
func (m *Mapping) FirstStray() string {
	for column, source := range m.sources {
		if code := slices.Index(m.values[column], absent); code >= 0 {
			return m.table.faultAt(source, code, "the sweep has no value %q", m.table.texts[source][code]).Error()
		}
	}
	return ""
}
