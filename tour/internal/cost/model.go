// Package cost is the one cost model of a sweep, shared by the constructions,
// the search, the bounds and the score. Costs are integers, in a unit that the
// sweep chooses, so that every CPU compares them alike.
//
// A point is a notch for each axis of the model.
package cost

import (
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// MaxStepCost bounds the price of any step that the search meets, and Penalty is
// what a step that breaks a rule costs on top. A million of them fit in an int64.
const (
	MaxStepCost = 1 << 38
	Penalty     = 1 << 42
)

// Model prices the steps between points.
type Model struct {
	Axes         []Axis
	Distances    [][]int // groups of axes whose changes join as a Euclidean length
	Simultaneous bool    // a step costs its dearest change, not their sum
	Strict       bool    // a step may move only one axis, by one notch
	Closed       bool    // the step from the last point to the first counts
}

// Price returns the cost of a step, whether or not it is allowed.
func (m *Model) Price(from, to []coord.Notch) int64 {
	var total int64
	from, to = from[:len(m.Axes)], to[:len(m.Axes)]
	if len(m.Distances) > 0 {
		return m.Combine(func(i int) int64 { return m.Axes[i].Change(from[i], to[i]) })
	}
	for i := range m.Axes {
		if from[i] != to[i] {
			total = m.join(total, m.Axes[i].Change(from[i], to[i]))
		}
	}
	return total
}

// Allows reports whether a step keeps the strict and one-way rules, and makes no
// forbidden change. Repeating a point always does.
func (m *Model) Allows(from, to []coord.Notch) bool {
	moved := false
	for i := range m.Axes {
		axis := &m.Axes[i]
		switch {
		case from[i] == to[i]:
		case axis.StepsBack(from[i], to[i]), axis.Matrix.forbids(from[i], to[i]):
			return false
		case m.Strict && (moved && !axis.Zipped || !axis.adjacent(from[i], to[i])):
			return false
		case !axis.Zipped:
			moved = true
		}
	}
	return true
}

// Step returns the price of a step, with the Penalty if it is not allowed.
func (m *Model) Step(from, to []coord.Notch) int64 {
	if m.Allows(from, to) {
		return m.Price(from, to)
	}
	return m.Price(from, to) + Penalty
}

// EntryPrice returns the cost of the way from the origins to the first point.
func (m *Model) EntryPrice(to []coord.Notch) int64 {
	return m.Combine(func(i int) int64 { return m.Axes[i].Entry(to[i]) })
}

// AllowsEntry reports whether the way to the first point keeps the
// rules. It is not a step of the sweep, so it need not be strict.
func (m *Model) AllowsEntry(to []coord.Notch) bool {
	for i := range m.Axes {
		if a := &m.Axes[i]; a.Origin != nil && (a.StepsBack(a.Origin.Above, to[i]) || a.Matrix.forbids(a.originRow(), to[i])) {
			return false
		}
	}
	return true
}

// Entry returns the price of the way to the first point, with the Penalty if it
// is not allowed. It is 0 unless the model HasOrigin.
func (m *Model) Entry(to []coord.Notch) int64 {
	if m.AllowsEntry(to) {
		return m.EntryPrice(to)
	}
	return m.EntryPrice(to) + Penalty
}

// HasOrigin reports whether the way to the first point counts.
func (m *Model) HasOrigin() bool {
	for i := range m.Axes {
		if m.Axes[i].Origin != nil {
			return true
		}
	}
	return false
}

// Directed reports whether a step may differ from its reverse, in price or in
// being allowed. The search then solves an asymmetric problem.
func (m *Model) Directed() bool { return slices.ContainsFunc(m.Axes, Axis.Directed) }

// HasOneWay reports whether any axis is one-way.
func (m *Model) HasOneWay() bool {
	return slices.ContainsFunc(m.Axes, func(a Axis) bool { return a.OneWay })
}

// HasRules reports whether any step may be forbidden.
func (m *Model) HasRules() bool { return m.Strict || m.HasOneWay() || m.HasForbiddenChanges() }

// Points is a list of points as the model sees them.
type Points = coord.List[coord.Notch]
