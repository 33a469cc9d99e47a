package tour

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/tour/internal/exact"
)

const (
	mostAxes   = 250
	mostValues = 1_000_000_000 // on one axis
)

// Axis is a setting and the values that it takes.
type Axis struct {
	name   string
	values []string     // as typed; nil for a range
	span   *progression // nil for a list
}

// A progression is a range of numbers. It works them out as they are needed.
type progression struct {
	first, step exact.Number // whole numbers of the last decimal place
	count       int
	decimals    int
}

func (p *progression) scaled(i int) exact.Number { return p.first.Add(p.step.Mul(exact.Int(int64(i)))) }
func (p *progression) at(i int) exact.Number     { return p.scaled(i).Mul(exact.Ten(-p.decimals)) }

// index returns the place of a number, and whether the progression has it.
func (p *progression) index(n exact.Number) (int, bool) {
	steps, whole := n.Mul(exact.Ten(p.decimals)).Sub(p.first).Quo(p.step).Int64()
	return int(steps), whole && steps >= 0 && steps < int64(p.count)
}

func (a Axis) len() int {
	if a.span != nil {
		return a.span.count
	}
	return len(a.values)
}

func (a Axis) reversed() Axis {
	if p := a.span; p != nil {
		a.span = &progression{p.scaled(p.count - 1), p.step.Neg(), p.count, p.decimals}
	}
	a.values = slices.Clone(a.values)
	slices.Reverse(a.values)
	return a
}

// List returns an axis with the given values, in that order. If all are numbers
// it is a line, and otherwise a choice. Sweep.Plan reports a repeated value.
func List(name string, values ...string) Axis {
	trimmed := make([]string, len(values))
	for i, value := range values {
		trimmed[i] = strings.TrimSpace(value)
	}
	return Axis{name: name, values: trimmed}
}

// ParseAxis reads an axis in one of these forms:
//
//	temp=20:80:10      start, stop and step; stop is included if a step lands on it
//	gain=1,2,5,10      a list; put a value that holds a comma in double quotes
//	12                 the values 0 to 11, named by its position: a1, a2, ...
func ParseAxis(text string) (Axis, error) {
	name, values, named := strings.Cut(text, "=")
	if !named {
		return parseSize(text)
	}
	if name = strings.TrimSpace(name); name == "" {
		return Axis{}, fmt.Errorf("the axis %q has no name before its =", text)
	}
	return parseValues(name, values)
}

func parseSize(text string) (Axis, error) {
	size, _, ok := exact.Parse(strings.TrimSpace(text))
	if !ok {
		return Axis{}, fmt.Errorf("%q is not an axis; write NAME=START:STOP:STEP, NAME=A,B,C or a number of values, and name a file with -f or --points", text)
	}
	count, whole := size.Int64()
	if !whole || count < 1 || count > mostValues {
		return Axis{}, fmt.Errorf("the size of an axis must be a whole number from 1 to %d, not %s", mostValues, text)
	}
	return Axis{span: &progression{first: exact.Int(0), step: exact.Int(1), count: int(count)}}, nil
}

func parseValues(name, text string) (axis Axis, err error) {
	if values, quoted := unquote(text); quoted {
		return List(name, values...), nil
	}
	axis = List(name, splitList(text)...)
	switch values := axis.values; {
	case slices.Contains(values, ""):
		err = errors.New(`a value is empty; write "" if that is meant`)
	case len(values) == 1 && looksLikeRange(values[0]):
		axis.values = nil
		axis.span, err = parseRange(values[0])
	case slices.ContainsFunc(values, func(v string) bool { return strings.Count(v, ":") == 2 && looksLikeRange(v) }):
		err = errors.New("a list cannot hold a range; write its values out, or put it in double quotes if it is text")
	}
	if err != nil {
		return Axis{}, fmt.Errorf("axis %s: %w", name, err)
	}
	return axis, nil
}

// unquote reads a list as a row of CSV, if a value in it needs its double quotes.
// In any other list, quotes are part of the values.
func unquote(text string) (values []string, quoted bool) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) != 1 {
		return nil, false
	}
	return rows[0], slices.ContainsFunc(rows[0], func(value string) bool {
		return strings.Contains(value, ",") || (value == "" || looksLikeRange(value)) && strings.Contains(text, `"`+value+`"`)
	})
}

// splitList splits at commas, and trims the items.
func splitList(text string) []string {
	items := strings.Split(text, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// looksLikeRange also accepts a range with one slip in it, which must not pass for a word.
func looksLikeRange(text string) bool {
	parts, numbers := strings.Split(strings.ReplaceAll(text, "..", ":"), ":"), 0
	for _, part := range parts {
		if exact.IsNumber(strings.TrimSpace(part)) {
			numbers++
		}
	}
	return numbers >= 2 && numbers >= len(parts)-1
}

func parseRange(text string) (*progression, error) {
	malformed := fmt.Errorf("%s is not START:STOP:STEP in numbers; put it in double quotes if it is text", text)
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return nil, malformed
	}
	start, startDecimals, startOK := exact.Parse(strings.TrimSpace(parts[0]))
	stop, _, stopOK := exact.Parse(strings.TrimSpace(parts[1]))
	step, stepDecimals, stepOK := exact.Parse(strings.TrimSpace(parts[2]))
	switch {
	case !startOK || !stopOK || !stepOK:
		return nil, malformed
	case step.Sign() == 0:
		return nil, errors.New("the step is zero")
	}
	steps := stop.Sub(start).Quo(step).Floor()
	switch {
	case steps.Sign() < 0:
		return nil, fmt.Errorf("steps of %s lead away from %s; change the step's sign", step, stop)
	case steps.Cmp(exact.Int(mostValues)) >= 0:
		return nil, fmt.Errorf("it has more values than the limit of %d", mostValues)
	}
	count, _ := steps.Int64()
	decimals := max(startDecimals, stepDecimals)
	scale := exact.Ten(decimals)
	return &progression{start.Mul(scale).Floor(), step.Mul(scale).Floor(), int(count) + 1, decimals}, nil
}
