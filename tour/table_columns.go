package tour

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/hapax/internal/diag"
	"example.com/hapax/tour/internal/exact"
)

// checkHeader refuses a header that cannot name a sweep's axes.
func (t *Table) checkHeader() error {
	if t.header == nil {
		return diag.At(t.name, 0, 0, "the file holds no points")
	}
	for i, name := range t.header {
		if name == "" {
			return diag.At(t.name, 0, 0, "column %d has no name in the header; name it, and use --carry if it is no axis", i+1)
		}
	}
	// A second row of names or units would turn the columns of numbers into words.
	captioned := 0
	for _, values := range t.values {
		if len(values) > 2 && !t.isNumber(values[0]) && !slices.ContainsFunc(values[1:], func(v string) bool { return !t.isNumber(v) }) {
			captioned++
		}
	}
	if captioned >= 2 && !t.firstRowRecurs() {
		return diag.At(t.name, int(t.lines[0]), 0, "this row has words where all others have numbers; the header must be one row, with the points below it")
	}
	return nil
}

func (t *Table) firstRowRecurs() bool {
	for row := int32(1); int(row) < t.rows.Len(); row++ {
		for column, code := range t.rows.At(row) {
			if code == 0 && !t.isNumber(t.values[column][0]) {
				return true
			}
		}
	}
	return false
}

func withPoint(value string) string { return strings.Replace(value, ",", ".", 1) }

func (t *Table) isNumber(value string) bool {
	return exact.IsNumber(value) || t.separator != 0 && exact.IsNumber(withPoint(value))
}

// grouped matches what may be a number with marks between its thousands.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
})

// columnValues returns the different values of a column, with decimal commas made
// points if it holds numbers. Unless the column is declared to be text, it
// refuses one that could be numbers but would be read as other numbers, or as words.
func (t *Table) columnValues(column int, text bool) ([]string, error) {
	values := t.values[column]
	numeric := func(v string) bool { return v == "" || t.isNumber(v) || t.separator != 0 && grouped().MatchString(v) }
	if slices.ContainsFunc(values, func(v string) bool { return !numeric(v) }) {
		return values, nil
	}
	code, cause := t.doubtfulNumber(values)
	switch {
	case code >= 0 && text:
		return values, nil
	case code >= 0:
		return nil, t.faultAt(column, code, "%q %s; if the column is text, add --choice %s", values[code], cause, t.header[column])
	}
	pointed := make([]string, len(values))
	for i, value := range values {
		pointed[i] = withPoint(value)
	}
	return pointed, nil
}

// doubtfulNumber finds a value that cannot safely be read as a number, or returns -1.
func (t *Table) doubtfulNumber(values []string) (code int, cause string) {
	find := func(test func(string) bool) int { return slices.IndexFunc(values, test) }
	comma := find(func(v string) bool { return strings.Contains(v, ",") })
	point := find(func(v string) bool { return strings.Contains(v, ".") })
	surelyDecimal := find(func(v string) bool { return strings.Contains(v, ",") && !grouped().MatchString(v) }) >= 0
	switch unread := find(func(v string) bool { return !t.isNumber(v) }); {
	case unread >= 0 && values[unread] == "" && len(values) > 1:
		return unread, "is empty, where the other rows have numbers"
	case unread >= 0 && values[unread] != "":
		return unread, "has marks between its thousands; save numbers without them"
	case comma >= 0 && point >= 0:
		return max(comma, point), "is in a column that has both commas and points; save numbers with one decimal mark, and none between thousands"
	case comma >= 0 && (t.separator == ',' || t.separator != ';' && !surelyDecimal):
		return comma, "has a comma that may or may not be a decimal mark; save the file with decimal points, or with semicolons between columns"
	}
	return -1, ""
}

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
			r.values[i] = append(r.values[i], findAny(c, text, spellings[code], strings.TrimPrefix(text, formulaGuard)))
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
			settings = append(settings, r.table.header[source]+"="+r.table.values[source][r.table.rows.At(int32(row))[source]])
		}
	}
	return strings.Join(settings, ",")
}
