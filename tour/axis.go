package tour

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
)

// Axis is a setting and the values that it takes. If all are numbers it is a
// line, and otherwise a choice. [Sweep.Plan] reports a repeated value.
type Axis struct {
	name   string
	values axis.Values
	err    error // why there are no values, for Sweep.Plan to report
}

// nameAt returns the axis's name, or the one that it gets from its place in a sweep.
func (a Axis) nameAt(i int) string { return cmp.Or(a.name, fmt.Sprint("a", i+1)) }

// Scalar is a type that the values of an axis can be given as.
type Scalar interface {
	~string | ~bool | ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// List returns an axis with the given values, in that order. A float stands for
// the shortest decimal that gives it, so 0.1 is exactly a tenth.
func List[T Scalar](name string, values ...T) Axis {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return Axis{name: name, values: axis.List(texts...)}
}

// Range returns an axis of the numbers from start, in steps, up to stop. Stop is
// included if a step lands on it. The arithmetic is in decimals, so that
// Range("x", 0, 0.3, 0.1) has four values.
func Range(name string, start, stop, step float64) Axis {
	values, err := axis.NewRange(decimal(start), decimal(stop), decimal(step))
	return newAxis(name, values, err)
}

// Lin returns an axis of so many evenly spaced numbers, both ends included. Those
// that are no short decimals are rounded to 12 digits.
func Lin(name string, start, stop float64, count int) Axis {
	values, err := axis.Linear(decimal(start), decimal(stop), count)
	return newAxis(name, values, err)
}

// Log is Lin for numbers in even ratios. Start and stop are values, not exponents.
func Log(name string, start, stop float64, count int) Axis {
	values, err := axis.Logarithmic(decimal(start), decimal(stop), count)
	return newAxis(name, values, err)
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func newAxis(name string, values axis.Values, err error) Axis {
	if err != nil {
		return Axis{err: diag.Errorf("axis %s: %v", name, err)}
	}
	return Axis{name: name, values: values}
}

// ParseAxis reads an axis in one of these forms:
//
//	temp=20:80:10      start, stop and step; stop is included if a step lands on it
//	V=lin:0:1:11       so many values, evenly spaced, both ends included
//	f=log:1:1e5:26     likewise, in even ratios
//	gain=1,2,5,10      a list; put a value that holds a comma in double quotes
//	12                 the values 0 to 11, named by its position: a1, a2, ...
func ParseAxis(text string) (Axis, error) {
	name, values, named := strings.Cut(text, "=")
	if !named {
		values, err := axis.ParseSize(text)
		return Axis{values: values}, err
	}
	if name = strings.TrimSpace(name); name == "" {
		return Axis{}, diag.Errorf("the axis %q has no name before its =", text)
	}
	return ParseValues(name, values)
}

// ParseValues is ParseAxis for a name and the text after its "=".
func ParseValues(name, text string) (Axis, error) {
	values, err := axis.Parse(text)
	a := newAxis(name, values, err)
	return a, a.err
}
