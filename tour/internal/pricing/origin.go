package pricing

import (
	"errors"
	"sort"

	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
)

// startAt places the origin. It need not be one of the axis's values.
func (t *axisCosts) startAt(text string, listed bool) error {
	c := t.column
	start, _, numeric := exact.Parse(text)
	if numeric && t.turn != nil {
		// Whole turns change nothing.
		direction := exact.Int(int64(c.Direction()))
		turns := start.Sub(c.NumberAt(0)).Mul(direction).Quo(*t.turn).Floor()
		if _, found := c.Find(text); !found {
			start = start.Sub(turns.Mul(*t.turn).Mul(direction))
			text = start.String()
		}
	}
	t.start = start
	value, found := c.Find(text)
	switch outside := (&cost.Origin{Below: -1, Above: 0}); {
	case c.Len() == 0:
	case found:
		t.origin = &cost.Origin{Below: c.Notch(value), Above: c.Notch(value)}
	case !c.Numeric() && (listed || t.matrix != nil) && !t.ring, c.Direction() == 0 && t.matrix != nil && !t.travels():
		t.origin = outside // its points may all be done, or only the matrix has it
	case !c.Numeric() || !numeric:
		return errors.New("the axis has no such value")
	case c.Direction() == 0 && c.Choice:
		t.origin = outside
	case c.Direction() == 0:
		return errors.New("the axis has no such value, and is in no order that would say where that lies")
	default:
		t.origin = t.originBetween(start)
	}
	return nil
}

// originBetween returns the notches around a number that the axis does not have.
// Beyond the ends of an evenly spaced line, notches are counted as if it went on.
func (t *axisCosts) originBetween(start exact.Number) *cost.Origin {
	c := t.column
	if step, even := c.Spacing(); even && !t.ring && c.Notches() > 1 {
		steps := start.Sub(c.NumberAt(0)).Quo(step)
		if steps.Abs().Cmp(exact.Int(axis.MaxValues)) <= 0 {
			below, _ := steps.Floor().Int64()
			above, _ := steps.Ceil().Int64()
			return &cost.Origin{Below: coord.Notch(below), Above: coord.Notch(above)}
		}
	}
	direction := c.Direction()
	above := sort.Search(c.Notches(), func(notch int) bool { return c.NumberAt(coord.Notch(notch)).Cmp(start) == direction })
	return &cost.Origin{Below: coord.Notch(above - 1), Above: coord.Notch(above)}
}
