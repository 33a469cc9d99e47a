package tour

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
)

// mostKeptValues is for how many values of a column it pays to keep what is
// worked out from them. A range may have far more.
const mostKeptValues = 1 << 16

// Column is an axis of a Plan, or a column of its points that is carried along.
// Its values are numbered from 0, and a Point holds those numbers.
type Column struct {
	axis    Axis
	numbers []exact.Number // of a list whose values are all numbers
	notches []int32        // of each value; nil if they are the values' own numbers
	ladder  []int32        // a value for each notch; nil likewise
	carried bool
	choice  bool // declared a choice, so that 3.1 and 3.10 differ
	prices  *cost.Axis

	byText, byMeaning func() map[string]int
	bareInJSON        func() bool
}

func newColumn(axis Axis, choice bool) Column {
	c := Column{axis: axis, choice: choice, numbers: parseAll(axis.values)}
	c.byText = sync.OnceValue(func() map[string]int { return index(axis.values, func(text string) string { return text }) })
	c.byMeaning = sync.OnceValue(func() map[string]int { return index(axis.values, meaning) })
	c.bareInJSON = sync.OnceValue(func() bool { return !choice && !slices.ContainsFunc(axis.values, needsQuotes) })
	return c
}

// parseAll returns the values as numbers, or nil if any is a word.
func parseAll(values []string) (numbers []exact.Number) {
	for _, value := range values {
		n, _, ok := exact.Parse(value)
		if !ok {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// meaning is the same for all spellings of a number, and for a word whose accents
// are composed or apart.
func meaning(text string) string {
	if n, _, ok := exact.Parse(text); ok {
		return n.Rat().RatString()
	}
	return "word " + norm.NFC.String(text)
}

// index maps each key to the first value that has it.
func index(values []string, key func(string) string) map[string]int {
	first := make(map[string]int, len(values))
	for i, value := range slices.Backward(values) {
		first[key(value)] = i
	}
	return first
}

// needsQuotes reports whether a value would not survive as a JSON number:
// it is a word, or a number such as 007, or 3.10, which readers take for 3.1.
func needsQuotes(value string) bool {
	_, fraction, _ := strings.Cut(value, ".")
	return !exact.IsNumber(value) || !json.Valid([]byte(value)) ||
		strings.HasSuffix(fraction, "0") && strings.Trim(fraction, "0") != "" && !strings.ContainsAny(fraction, "eE")
}

// checkDistinct refuses a typed list that has a value twice, in any spelling.
func (c *Column) checkDistinct() error {
	for i, value := range c.axis.values {
		if first, _ := c.Find(norm.NFC.String(value)); c.byText()[value] != i || first != i {
			return fmt.Errorf("axis %s has the value %s twice", c.Name(), value)
		}
		if !c.Numeric() || c.choice {
			continue
		}
		if first := c.byMeaning()[meaning(value)]; first != i {
			return fmt.Errorf("axis %s has one number twice, as %s and %s; if they are names, add --choice %[1]s", c.Name(), c.Value(first), value)
		}
	}
	return nil
}

// sortNotches puts the notches of a column of numbers in rising order, with one
// for all the spellings of a number.
func (c *Column) sortNotches() {
	sorted := make([]int32, c.Len())
	for i := range sorted {
		sorted[i] = int32(i)
	}
	slices.SortStableFunc(sorted, func(a, b int32) int { return c.numbers[a].Cmp(c.numbers[b]) })
	c.notches = make([]int32, c.Len())
	for i, value := range sorted {
		if i == 0 || c.choice || c.numbers[value].Cmp(c.numbers[sorted[i-1]]) != 0 {
			c.ladder = append(c.ladder, value)
		}
		c.notches[value] = int32(len(c.ladder) - 1)
	}
}

// mergeWords gives one notch to the spellings of a word that Unicode holds equal.
func (c *Column) mergeWords() {
	if !slices.ContainsFunc(c.axis.values, func(word string) bool { return !norm.NFC.IsNormalString(word) }) {
		return
	}
	firsts := index(c.axis.values, norm.NFC.String)
	c.notches = make([]int32, c.Len())
	for value, word := range c.axis.values {
		if first := firsts[norm.NFC.String(word)]; first < value {
			c.notches[value] = c.notches[first]
		} else {
			c.notches[value], c.ladder = int32(len(c.ladder)), append(c.ladder, int32(value))
		}
	}
}

// Name returns the column's name.
func (c *Column) Name() string { return c.axis.name }

// Len returns the number of values.
func (c *Column) Len() int { return c.axis.len() }

// Value returns a value as it was typed. Those of a range all have as many
// decimals as its start or its step.
func (c *Column) Value(i int) string {
	if c.axis.span != nil {
		return string(c.appendValue(nil, i))
	}
	return c.axis.values[i]
}

func (c *Column) appendValue(text []byte, i int) []byte {
	if span := c.axis.span; span != nil {
		return span.scaled(i).AppendScaled(text, span.decimals)
	}
	return append(text, c.axis.values[i]...)
}

// appendJSON appends a value as a JSON number if every value of the column
// survives that, and otherwise as a string.
func (c *Column) appendJSON(text []byte, i int) []byte {
	if c.bareInJSON() {
		return c.appendValue(text, i)
	}
	return appendJSONString(text, c.Value(i))
}

// Numeric reports whether all the values are numbers.
func (c *Column) Numeric() bool { return c.axis.span != nil || c.numbers != nil }

// Float returns a value of a Numeric column.
func (c *Column) Float(i int) float64 { return c.number(i).Float() }

func (c *Column) number(i int) exact.Number {
	if c.axis.span != nil {
		return c.axis.span.at(i)
	}
	return c.numbers[i]
}

// Find returns the value with the given text or, failing that, the same number or word.
func (c *Column) Find(text string) (i int, found bool) {
	if i, found = c.byText()[text]; found {
		return i, true
	}
	span := c.axis.span
	if span == nil {
		i, found = c.byMeaning()[meaning(text)]
		return i, found
	}
	if n, _, ok := exact.Parse(text); ok {
		return span.index(n)
	}
	return 0, false
}

// Carried reports whether the column only rides along with the points, and is no axis.
func (c *Column) Carried() bool { return c.carried }

// IsRing reports whether the last notch is next to the first.
func (c *Column) IsRing() bool { return c.prices.Shape == cost.Ring }

// IsChoice reports whether any two values are one notch apart.
func (c *Column) IsChoice() bool { return c.prices.Shape == cost.Choice }

// Notches returns the number of positions on the axis.
func (c *Column) Notches() int {
	if c.ladder != nil {
		return len(c.ladder)
	}
	return c.Len()
}

// Notch returns a value's position on the axis. A list of points may spell one
// value in two ways, and both then have one notch. A carried column has just one.
func (c *Column) Notch(i int) int {
	if c.notches != nil {
		return int(c.notches[i])
	}
	return i
}

// numberAt returns the number at a notch.
func (c *Column) numberAt(notch int) exact.Number {
	if c.ladder != nil {
		return c.number(int(c.ladder[notch]))
	}
	return c.number(notch)
}

// direction returns 1 if the notches rise, -1 if they fall, and 0 if they do
// both. Words rise in the order given.
func (c *Column) direction() int {
	if !c.Numeric() || c.Notches() < 2 {
		return 1
	}
	direction := c.numberAt(1).Cmp(c.numberAt(0))
	for notch := 2; c.axis.span == nil && notch < c.Notches(); notch++ {
		if c.numberAt(notch).Cmp(c.numberAt(notch-1)) != direction {
			return 0
		}
	}
	return direction
}

// spacing returns the signed difference between neighbouring numbers, if that
// is the same all along the axis.
func (c *Column) spacing() (step exact.Number, even bool) {
	switch {
	case c.axis.span != nil:
		return c.number(1).Sub(c.number(0)), true
	case c.Notches() < 2:
		return exact.Int(1), true
	}
	step = c.numberAt(1).Sub(c.numberAt(0))
	for notch := 2; notch < c.Notches(); notch++ {
		if c.numberAt(notch).Sub(c.numberAt(notch-1)).Cmp(step) != 0 {
			return step, false
		}
	}
	return step, step.Sign() != 0
}

// Offset returns the signed number of notches from one value to another. A ring
// is turned the cheaper way.
func (c *Column) Offset(from, to int) int {
	return int(c.prices.Offset(int32(c.Notch(from)), int32(c.Notch(to))))
}

// findName returns the place of a name in a list, preferring the same letter case.
func findName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = norm.NFC.String(name)
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(norm.NFC.String(other), name) })
}
