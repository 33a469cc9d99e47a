package tour

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/exact"
)

// checkPoints refuses a table that would give a sweep axes or points that its
// author did not mean.
func (t *Table) checkPoints() error {
	last := len(t.lines) - 1
	switch unnamed := slices.Index(t.header, ""); {
	case t.header == nil:
		return diag.At(t.name, 0, 0, "the file holds no points")
	case unnamed >= 0:
		return diag.At(t.name, 0, 0, "column %d has no name in the header; name it, and use --carry if it is no axis", unnamed+1)
	case last < 2:
	case t.beginsWithCaptions():
		return diag.At(t.name, int(t.lines[0]), 0, "this row has words where all others have numbers; the header must be one row, with the points below it")
	case t.endsWithTotals():
		return diag.At(t.name, int(t.lines[last]), 0, "this row is the total of the others, not a point; delete it")
	}
	return nil
}

func (t *Table) cell(row, column int) string { return t.values[column][t.rows.At(int32(row))[column]] }

// beginsWithCaptions detects a second row of names or units, which would turn
// the columns of numbers into words.
func (t *Table) beginsWithCaptions() bool {
	captioned := 0
	for column := range t.header {
		row := 1
		for !t.isNumber(t.cell(0, column)) && row < len(t.lines) && t.isNumber(t.cell(row, column)) {
			row++
		}
		if row == len(t.lines) {
			captioned++
		}
	}
	return captioned >= 2
}

// endsWithTotals detects a last row that is labelled as a total, and is one.
func (t *Table) endsWithTotals() bool {
	last := len(t.lines) - 1
	if label := strings.ToLower(t.cell(last, 0)); !strings.Contains(label, "total") && label != "sum" {
		return false
	}
	for column := range t.header {
		rest, _, numeric := exact.Parse(withPoint(t.cell(last, column)))
		for row := 0; numeric && row < last; row++ {
			var n exact.Number
			if n, _, numeric = exact.Parse(withPoint(t.cell(row, column))); numeric {
				rest = rest.Sub(n)
			}
		}
		if numeric && rest.Sign() == 0 {
			return true
		}
	}
	return false
}

func withPoint(value string) string { return strings.Replace(value, ",", ".", 1) }

func (t *Table) isNumber(value string) bool {
	return exact.IsNumber(value) || t.separator != 0 && exact.IsNumber(withPoint(value))
}

var (
	// grouped matches what may be a number with marks between its thousands.
	grouped = lazyPattern(`^[-+]?[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
	// spoilt matches what programs write in place of a number.
	spoilt = lazyPattern(`^(?i:|nan|n/a|null|#n/a|#.*[!?]|\x{2212}[\d.,]+)$`)
)

func lazyPattern(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// columnValues returns the different values of a column, with decimal commas made
// points if it holds numbers. Unless the column is declared to be text, it
// refuses one that seems meant as numbers but would be read as other numbers, or as words.
func (t *Table) columnValues(column int, text bool) ([]string, error) {
	values := t.values[column]
	isWord := func(v string) bool { return !t.isNumber(v) && !spoilt(v) && !(t.separator != 0 && grouped(v)) }
	if slices.ContainsFunc(values, isWord) || !slices.ContainsFunc(values, func(v string) bool { return !spoilt(v) }) {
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
	switch unread := find(func(v string) bool { return !t.isNumber(v) }); {
	case unread >= 0 && spoilt(values[unread]):
		return unread, "is not a number, as the other rows' values are"
	case unread >= 0:
		return unread, "has marks between its thousands; save numbers without them"
	case point >= 0 && (comma >= 0 || grouped(values[point]) && t.separator != ',' && t.hasDecimalCommas()):
		return point, "has a point, in a file with decimal commas; save numbers with one decimal mark, and none between thousands"
	case comma >= 0 && (t.separator == ',' || t.separator != ';' && !t.hasDecimalCommas()):
		return comma, "has a comma that may or may not be a decimal mark; save the file with decimal points, or with semicolons between columns"
	}
	return -1, ""
}

// hasDecimalCommas reports whether any number has a comma that cannot be between thousands.
func (t *Table) hasDecimalCommas() bool {
	return slices.ContainsFunc(t.values, func(values []string) bool {
		return slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, ",") && t.isNumber(v) && !grouped(v) })
	})
}
