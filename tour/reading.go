package tour

import (
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/sheet"
)

// A reading finds a table's rows among a sweep's columns.
type reading struct {
	table   *Table
	sources []int     // for each of the sweep's columns, the table's, or -1 if it lacks that
	values  [][]int32 // likewise, the sweep's value for each of the table's, or -1 if it has none
}

// reading matches columns by name and values by meaning. The table must have
// every axis that varies. Its other columns are ignored.
func (t *Table) reading(columns []Column) (*reading, error) {
	r := &reading{table: t, values: make([][]int32, len(columns))}
	for i := range columns {
		c := &columns[i]
		source := findName(t.header, c.Name())
		r.sources = append(r.sources, source)
		if source < 0 {
			if t.header != nil && c.Notches() > 1 {
				return nil, diag.At(t.name, 0, 0, "there is no column %s; the header has %s", c.Name(), strings.Join(t.header, ", "))
			}
			continue
		}
		if slices.Contains(t.header[source+1:], t.header[source]) {
			return nil, diag.At(t.name, 0, 0, "the header has %s twice", c.Name())
		}
		spellings, err := t.columnValues(source, !c.Numeric() || c.choice || c.carried)
		if err != nil {
			return nil, err
		}
		for code, text := range t.values[source] {
			r.values[i] = append(r.values[i], findAny(c, text, spellings[code], strings.TrimPrefix(text, sheet.Guard)))
		}
	}
	return r, nil
}

func findAny(c *Column, spellings ...string) int32 {
	for _, text := range spellings {
		if value, found := c.Find(text); found {
			return int32(value)
		}
	}
	return -1
}

// has reports whether the table has one of the sweep's columns.
func (r *reading) has(column int) bool { return r.sources[column] >= 0 }

// point fills in a row's point, and reports whether the sweep has all its values.
func (r *reading) point(row int, point []int32) (known bool) {
	codes := r.table.rows.At(int32(row))
	for i, source := range r.sources {
		if point[i] = 0; source >= 0 {
			point[i] = r.values[i][codes[source]]
		}
	}
	return !slices.Contains(point, -1)
}

// describe returns a row as "temp=30,filter=red".
func (r *reading) describe(row int) string {
	var settings []string
	for _, source := range r.sources {
		if source >= 0 {
			settings = append(settings, r.table.header[source]+"="+r.table.cell(row, source))
		}
	}
	return strings.Join(settings, ",")
}
