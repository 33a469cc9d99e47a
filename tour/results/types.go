package results

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/write"
)

// A results file has every value of an axis as text. This file tells which are numbers.

// Unquoted reports, for each of the Axes, whether it holds numbers or booleans: see [NeedNoQuotes].
func (t *Table) Unquoted() []bool {
	unquoted, texts := make([]bool, len(t.axes)), make([]string, len(t.rows))
	for i := range unquoted {
		for n, r := range t.rows {
			texts[n] = r.values[i]
		}
		unquoted[i] = NeedNoQuotes(texts)
	}
	return unquoted
}

// NeedNoQuotes reports whether the values of a column are all booleans, or all numbers that lose
// nothing as JSON. Zeros that only pad them to one width are no loss, as in -0.25 and 0.50,
// unless all could be versions, as 3.10 and 3.11 could.
func NeedNoQuotes(texts []string) bool {
	if write.NeedNoQuotes(texts) {
		return true
	}
	_, first, _ := strings.Cut(texts[0], ".")
	unpadded, versions := make([]string, len(texts)), true
	for i, text := range texts {
		if _, fraction, _ := strings.Cut(text, "."); fraction == "" || len(fraction) != len(first) || !jsontext.Value(text).IsValid() {
			return false
		}
		_, isVersion := axis.CompareVersions(text, text)
		unpadded[i], versions = strings.TrimSuffix(strings.TrimRight(text, "0"), "."), versions && isVersion
	}
	return !versions && write.NeedNoQuotes(unpadded)
}
