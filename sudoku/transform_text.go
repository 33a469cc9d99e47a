package sudoku

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/sudoku/internal/small"
)

// String returns t on one line, such as
// "transpose rows=213456789 columns=123456789 digits=987654321".
func (t Transform) String() string { return t.StringOfSize(9) }

// StringOfSize is String with only the numbers that a grid of a size has.
func (t Transform) StringOfSize(size int) string {
	text := make([]byte, 0, 64)
	if t.Transpose {
		text = append(text, "transpose "...)
	}
	for i, name := range [...]string{"rows=", " columns=", " digits="} {
		text = append(text, name...)
		for _, number := range [...]permutation{t.Rows, t.Columns, t.Digits}[i] {
			if int(number) > size {
				break
			}
			text = append(text, '0'+number)
		}
	}
	return string(text)
}

// Steps returns t as instructions for a person to follow in order, such as
// "swap rows 1 and 3". There are none for the identity.
func (t Transform) Steps() []string { return t.steps(9) }

func (t Transform) steps(size int) (steps []string) {
	boxHeight := small.BoxHeight(size)
	if t.Transpose {
		steps = append(steps, "transpose: rows become columns")
	}
	for _, side := range []struct {
		name   string
		order  permutation
		perBox int
	}{{"rows", t.Rows, boxHeight}, {"columns", t.Columns, size / boxHeight}} {
		if changed := moved(side.order); len(changed) == 2 {
			steps = append(steps, fmt.Sprintf("swap %s %d and %d", side.name, changed[0], changed[1]))
		} else if len(changed) > 0 {
			steps = append(steps, fmt.Sprintf("put the %s in the order %s", side.name, inGroups(side.order[:size], side.perBox)))
		}
	}
	if changed := moved(t.Digits); len(changed) == 2 {
		steps = append(steps, fmt.Sprintf("swap the digits %d and %d", changed[0], changed[1]))
	} else if len(changed) > 0 {
		var arrows []string
		for _, digit := range changed {
			arrows = append(arrows, fmt.Sprintf("%d→%d", digit, t.Digits[digit-1]))
		}
		steps = append(steps, "relabel the digits "+strings.Join(arrows, " "))
	}
	return steps
}

// moved returns the places, from 1, that p changes.
func moved(p permutation) (places []uint8) {
	for i, place := range inOrder {
		if p[i] != place {
			places = append(places, place)
		}
	}
	return places
}

func inGroups(numbers []uint8, perGroup int) string {
	var groups []string
	for group := range slices.Chunk(numbers, perGroup) {
		groups = append(groups, strings.Trim(fmt.Sprint(group), "[]"))
	}
	return strings.Join(groups, ", ")
}

// effort is a measure of how much a person has to do to follow t.
func (t Transform) effort() int {
	effort := len(moved(t.Rows)) + len(moved(t.Columns)) + len(moved(t.Digits))
	if t.Transpose {
		effort++
	}
	return effort
}
