package cost

import (
	"math/big"
	"testing"

	"example.com/hapax/tour/internal/coord"
)

var (
	line   = Axis{Size: 5, PerNotch: 2}
	ring   = Axis{Size: 5, Shape: Ring, PerNotch: 2, Around: 10}
	choice = Axis{Size: 5, Shape: Choice, PerNotch: 2}
	uneven = Axis{Size: 3, Places: []int64{0, 1, 10}, Settle: 100}
)

func with(a Axis, change func(*Axis)) Axis {
	change(&a)
	return a
}

func oneWay(a Axis) Axis { return with(a, func(a *Axis) { a.OneWay = true }) }

func TestAxis(t *testing.T) {
	for name, c := range map[string]struct {
		axis     Axis
		from, to coord.Notch
		cost     int64
		offset   coord.Notch
	}{
		"no change is free":           {uneven, 1, 1, 0, 0},
		"a line pays by the notch":    {line, 4, 1, 6, -3},
		"a choice pays one notch":     {choice, 0, 4, 2, 4},
		"a ring turns the short way":  {ring, 0, 4, 2, -1},
		"a one-way ring turns on":     {oneWay(ring), 1, 0, 8, 4},
		"a one-way line goes back":    {oneWay(line), 3, 0, 6, -3},
		"travel and settling add up":  {uneven, 2, 1, 109, -1},
		"even travel is by the notch": {with(line, func(a *Axis) { a.Spacing = 5 }), 0, 2, 14, 2},
	} {
		if cost, offset := c.axis.Change(c.from, c.to), c.axis.Offset(c.from, c.to); cost != c.cost || offset != c.offset {
			t.Errorf("%s: it costs %d for %d notches", name, cost, offset)
		}
		if floor := c.axis.Floor(); floor.Change(c.from, c.to) > c.cost || floor.Change(c.to, c.from) > c.cost {
			t.Errorf("%s: the floor is above the cost", name)
		}
	}
}

func TestEntry(t *testing.T) {
	for name, c := range map[string]struct {
		axis   Axis
		origin *Origin
		to     coord.Notch
		cost   int64
	}{
		"no origin is free":         {line, nil, 4, 0},
		"from a notch":              {line, &Origin{1, 1, 0}, 4, 6},
		"between two, one to each":  {line, &Origin{1, 2, 0}, 1, 2},
		"from beyond the end":       {line, &Origin{-3, -3, 0}, 0, 6},
		"travel from its own place": {uneven, &Origin{1, 2, 4}, 2, 106},
		"falling is penalised":      {oneWay(line), &Origin{3, 3, 0}, 1, 4 + Penalty},
		"a return is not":           {oneWay(line), &Origin{3, 3, 0}, 0, 6},
	} {
		c.axis.Origin = c.origin
		if cost := (&Model{Axes: []Axis{c.axis}}).Entry([]coord.Notch{c.to}); cost != c.cost {
			t.Errorf("%s: it costs %d", name, cost)
		}
	}
}

func TestStep(t *testing.T) {
	type point = []coord.Notch
	two, zipped := []Axis{line, ring}, []Axis{line, with(line, func(a *Axis) { a.Zipped = true })}
	raised := []Axis{with(oneWay(line), func(a *Axis) { a.Lowest = 1 })}
	for name, c := range map[string]struct {
		model    Model
		from, to point
		cost     int64
	}{
		"changes add up":             {Model{Axes: two}, point{0, 0}, point{2, 1}, 6},
		"or the dearest counts":      {Model{Axes: two, Simultaneous: true}, point{0, 0}, point{2, 1}, 4},
		"strict wraps round a ring":  {Model{Axes: two, Strict: true}, point{0, 0}, point{0, 4}, 2},
		"strict bars a jump":         {Model{Axes: two, Strict: true}, point{0, 0}, point{2, 0}, 4 + Penalty},
		"strict bars two axes":       {Model{Axes: two, Strict: true}, point{0, 0}, point{1, 1}, 4 + Penalty},
		"unless they are zipped":     {Model{Axes: zipped, Strict: true}, point{0, 0}, point{1, 1}, 4},
		"one-way returns to lowest":  {Model{Axes: raised}, point{3}, point{1}, 4},
		"and steps back to no other": {Model{Axes: raised}, point{3}, point{2}, 2 + Penalty},
	} {
		if cost := c.model.Step(c.from, c.to); cost != c.cost {
			t.Errorf("%s: it costs %d", name, cost)
		}
	}
}

func TestCountingBound(t *testing.T) {
	levels := []Level{{100, big.NewInt(4)}, {1, big.NewInt(120)}}
	for closed, want := range map[bool]int64{false: 3*100 + 116, true: 4*100 + 116} {
		if got := (&Model{Closed: closed}).Bound(levels); got.Int64() != want {
			t.Errorf("closed %t: the bound is %v", closed, got)
		}
	}
}
