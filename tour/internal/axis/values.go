// Package axis has the values of an axis: how they are typed, when two are the
// same, and at which notch each stands.
package axis

import (
	"slices"
	"strings"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/exact"
)

// MaxValues is the most values that one axis may have.
const MaxValues = 1_000_000_000

// MaxCached is for how many values of a column it pays to keep what is worked
// out from them. A range may have far more.
const MaxCached = 1 << 16

// Values are what an axis takes: a list of texts, or a range of numbers.
type Values struct {
	Texts []string // as typed; nil for a range
	Range *Range   // nil for a list
}

// List returns the values with the given texts, less the space around them.
func List(texts ...string) Values {
	trimmed := make([]string, len(texts))
	for i, text := range texts {
		trimmed[i] = strings.TrimSpace(text)
	}
	return Values{Texts: trimmed}
}

// Len returns the number of values.
func (v Values) Len() int {
	if v.Range != nil {
		return v.Range.Count
	}
	return len(v.Texts)
}

// Text returns a value as it was typed. Those of a range all have its decimals.
func (v Values) Text(value coord.Value) string {
	if v.Range != nil {
		return string(v.AppendText(nil, value))
	}
	return v.Texts[value]
}

// AppendText appends what Text returns.
func (v Values) AppendText(text []byte, value coord.Value) []byte {
	if v.Range != nil {
		return v.Range.Scaled(int(value)).AppendScaled(text, v.Range.Decimals)
	}
	return append(text, v.Texts[value]...)
}

func (v Values) reversed() Values {
	if r := v.Range; r != nil {
		v.Range = &Range{r.Scaled(r.Count - 1), r.Step.Neg(), r.Count, r.Decimals}
	}
	v.Texts = slices.Clone(v.Texts)
	slices.Reverse(v.Texts)
	return v
}

// A Range is an arithmetic progression. Its numbers are worked out as they are needed.
type Range struct {
	First, Step exact.Number // whole numbers of the last decimal place
	Count       int
	Decimals    int
}

// Scaled returns the i-th number, as a whole number of the last decimal place.
func (r *Range) Scaled(i int) exact.Number { return r.First.Add(r.Step.Mul(exact.Int(int64(i)))) }

func (r *Range) at(i int) exact.Number { return r.Scaled(i).Mul(exact.Ten(-r.Decimals)) }

// index returns the place of a number, and whether the range has it.
func (r *Range) index(n exact.Number) (coord.Value, bool) {
	steps, whole := n.Mul(exact.Ten(r.Decimals)).Sub(r.First).Quo(r.Step).Int64()
	return coord.Value(steps), whole && steps >= 0 && steps < int64(r.Count)
}
