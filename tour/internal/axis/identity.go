package axis

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/exact"
)

// This file decides when two texts are the same value. Planning, tables,
// conditions, setters and resuming all ask here.
//
// A column holds numbers or names. Numbers are the same if they are equal, so 0.5
// is 0.50. Names are the same if their text is, with accents composed or apart,
// so 1.2 is not 1.20.

// Named reports whether the values are names: the column is declared a choice,
// or has a word, or is plainly a list of versions.
func (c *Column) Named() bool { return c.named }

// canonicalKey is equal for the spellings of one value, and for no others.
func (c *Column) canonicalKey(text string) string {
	if n, _, ok := exact.Parse(text); ok && !c.named {
		return n.Rat().RatString()
	}
	return "name " + norm.NFC.String(text)
}

// Find returns the value that a text stands for.
func (c *Column) Find(text string) (value coord.Value, found bool) {
	if c.Range != nil {
		n, _, ok := exact.Parse(text)
		if !ok {
			return 0, false
		}
		value, found = c.Range.index(n)
		return value, found && (!c.named || c.Text(value) == text)
	}
	if value, found = c.byText()[text]; !found {
		value, found = c.byKey()[c.canonicalKey(text)]
	}
	return value, found
}

// Canonical returns the first of the column's spellings of a value.
func (c *Column) Canonical(value coord.Value) coord.Value {
	if c.Carried {
		return value // it is only text to hand on
	}
	return c.ValueAt(c.Notch(value))
}

// firstByKey maps each key to the first value that has it.
func firstByKey(texts []string, key func(string) string) map[string]coord.Value {
	first := make(map[string]coord.Value, len(texts))
	for i, text := range slices.Backward(texts) {
		first[key(text)] = coord.Value(i)
	}
	return first
}

// checkDistinct refuses a typed list that has a value twice, in any spelling.
func (c *Column) checkDistinct() error {
	for i, text := range c.Texts {
		switch first := c.byKey()[c.canonicalKey(text)]; {
		case int(first) == i:
		case c.named || c.Text(first) == text:
			return diag.Errorf("axis %s has the value %s twice", c.Name, text)
		default:
			return diag.Errorf("axis %s has one number twice, as %s and %s; if they are names, add %v", c.Name, c.Text(first), text, c.choiceOption())
		}
	}
	return nil
}

func (c *Column) choiceOption() diag.Option { return diag.Option{Field: "Choice", Value: c.Name} }

// Clash finds two spellings of one number in a listed column that would differ
// as names: 1.3 and 1.30, or 7 and 007, but not 1 and 1.0. Only the user can say
// which they are.
func (c *Column) Clash() (first, second coord.Value, found bool) {
	for i := 0; !c.named && !c.Rated && i < len(c.Texts); i++ {
		second = coord.Value(i)
		if first = c.Canonical(second); first != second && paddingZeros(c.Text(first)) != paddingZeros(c.Text(second)) {
			return first, second, true
		}
	}
	return 0, 0, false
}

// paddingZeros counts the zeros before and after a number that would matter in a name.
func paddingZeros(text string) (padding [2]int) {
	whole, fraction, _ := strings.Cut(text, ".")
	padding[0] = max(0, len(whole)-max(len(strings.TrimLeft(whole, "0")), 1))
	if significant := strings.TrimRight(fraction, "0"); significant != "" && !strings.ContainsAny(text, "eE") {
		padding[1] = len(fraction) - len(significant)
	}
	return padding
}

// CompareVersions compares two texts as MAJOR.MINOR, if both have that form.
func CompareVersions(a, b string) (order int, ok bool) {
	first, firstOK := parseVersion(a)
	second, secondOK := parseVersion(b)
	return slices.Compare(first[:], second[:]), firstOK && secondOK
}

func parseVersion(text string) (version [2]uint64, ok bool) {
	major, minor, _ := strings.Cut(text, ".")
	for i, digits := range [2]string{major, minor} {
		n, err := strconv.ParseUint(digits, 10, 32)
		if version[i] = n; err != nil || len(digits) > 1 && digits[0] == '0' {
			return version, false
		}
	}
	return version, true
}

// listsVersions reports whether numbers rise as versions do, in a way that
// numbers would not be listed: 3.9, 3.10, or 3.8, 3.9, 3.11.
func (c *Column) listsVersions() bool {
	rises, falls, padded := false, false, false
	for i := 1; i < len(c.Texts); i++ {
		asNumbers := c.numbers[i].Cmp(c.numbers[i-1])
		if order, ok := CompareVersions(c.Texts[i], c.Texts[i-1]); !ok || order <= 0 || c.Texts[i][0] == '0' {
			return false
		}
		rises, falls, padded = rises || asNumbers > 0, falls || asNumbers < 0, padded || paddingZeros(c.Texts[i])[1] > 0
	}
	if !falls || !rises && !padded {
		return false
	}
	// With both 3.1 and 3.10, the user must say what they are.
	sorted := slices.SortedFunc(slices.Values(c.numbers), exact.Number.Cmp)
	return len(slices.CompactFunc(sorted, func(a, b exact.Number) bool { return a.Cmp(b) == 0 })) == len(c.numbers)
}

// FindName returns the place of a column's name in a list, or -1. It prefers the same letter case.
func FindName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = norm.NFC.String(name)
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(norm.NFC.String(other), name) })
}
