// Package sheet keeps users' text from running when a spreadsheet opens it.
package sheet

import (
	"strconv"
	"strings"
)

// Guard makes a spreadsheet take what follows as text.
const Guard = "'"

// IsFormula reports whether a spreadsheet might evaluate a field.
func IsFormula(field string) bool {
	if field == "" || !strings.ContainsAny(field[:1], "=+-@\t\r") {
		return false
	}
	_, err := strconv.ParseFloat(field, 64)
	return err != nil || strings.Trim(field, "+-.0123456789eE") != ""
}

// Defuse returns a field that a spreadsheet takes for text or a number.
func Defuse(field string) string {
	if IsFormula(field) {
		return Guard + field
	}
	return field
}
