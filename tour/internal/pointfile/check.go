package pointfile

import (
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/exact"
)

// CheckPoints refuses a table that would give a sweep axes or points that its
// author did not mean.
func (t *Table) CheckPoints() error {
	last := len(t.lines) - 1
	switch unnamed := slices.Index(t.Header, ""); {
	case t.Header == nil:
		return diag.At(t.name, 0, 0, "the file holds no points")
	case t.ragged != nil:
		return t.ragged
	case unnamed >= 0:
		return diag.At(t.name, 0, 0, "column %d has no name in the header; name it, and use %v if it is no axis", unnamed+1, diag.Option{Field: "Carry"})
	case last < 2:
	case t.beginsWithCaptions():
		return diag.At(t.name, int(t.lines[0]), 0, "this row has words where all others have numbers; the header must be one row, with the points below it")
	case t.endsWithTotals():
		return diag.At(t.name, int(t.lines[last]), 0, "this row is the total of the others, not a point; delete it")
	}
	return nil
}

// beginsWithCaptions detects a second row of names or units, which would turn
// the columns of numbers into words.
func (t *Table) beginsWithCaptions() bool {
	captioned := 0
	for column := range t.Header {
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
	for column := range t.Header {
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
