package cost

import (
	"slices"
	"sync"

	"example.com/hapax/tour/internal/coord"
)

// A Matrix gives each change of an axis its own cost: sequence-dependent setup
// costs. It need not be symmetric, and a detour may be cheaper than a direct change.
type Matrix struct {
	size int
	// Both have a row for each notch to come from. One more row may follow, for an
	// origin that is no notch.
	costs     []int64
	forbidden []bool // nil if no change is

	cheapest, dearest int64
	symmetric         bool
	shortcuts         func() *Matrix
}

// Forbidden stands in NewMatrix for a change that may not be made.
const Forbidden = -1

// maxShortcutSize is the size of the largest matrix whose shortest paths are worked out.
const maxShortcutSize = 300

// NewMatrix takes rows of size costs, end to end, and keeps them. An order that
// makes a Forbidden change all the same pays for the dearest.
func NewMatrix(size int, costs []int64) *Matrix {
	m := &Matrix{size: size, costs: costs, dearest: max(slices.Max(costs), 0), symmetric: true}
	m.shortcuts = sync.OnceValue(m.shortestPaths)
	m.cheapest = m.dearest
	for i, cost := range costs {
		from, to := i/size, i%size
		m.symmetric = m.symmetric && (from == size || cost == costs[to*size+from])
		if cost != Forbidden && from != to {
			m.cheapest = min(m.cheapest, cost)
		}
	}
	if slices.Contains(costs, Forbidden) {
		m.forbidden = make([]bool, len(costs))
		for i, cost := range costs {
			if cost == Forbidden {
				m.forbidden[i], costs[i] = true, m.dearest
			}
		}
	}
	return m
}

// Cost returns the cost of a change.
func (m *Matrix) Cost(from, to coord.Notch) int64 { return m.costs[int(from)*m.size+int(to)] }

// Cheapest returns the least cost of any change, or of the way in from the origin.
func (m *Matrix) Cheapest() int64 { return m.cheapest }

// Dearest returns the greatest.
func (m *Matrix) Dearest() int64 { return m.dearest }

// forbids reports whether a change may not be made. The matrix may be nil.
func (m *Matrix) forbids(from, to coord.Notch) bool {
	return m != nil && m.forbidden != nil && m.forbidden[int(from)*m.size+int(to)]
}

// mapped returns the matrix with each cost put through a function.
func (m *Matrix) mapped(f func(int64) int64) *Matrix {
	costs := make([]int64, len(m.costs))
	for i, cost := range m.costs {
		switch {
		case m.forbidden != nil && m.forbidden[i]:
			costs[i] = Forbidden
		case i/m.size != i%m.size:
			costs[i] = f(cost)
		}
	}
	return NewMatrix(m.size, costs)
}

// shortestPaths returns the metric closure, by Floyd and Warshall's method: a matrix
// that forbids nothing, and in which each change costs no more than any detour.
// That is m itself if it is so already. One that is too large becomes flat.
func (m *Matrix) shortestPaths() *Matrix {
	costs := slices.Clone(m.costs)
	if m.size > maxShortcutSize {
		for i := range costs {
			costs[i] = min(costs[i], m.cheapest)
		}
		return NewMatrix(m.size, costs)
	}
	for via := range m.size {
		onward := costs[via*m.size:][:m.size]
		for row := range slices.Chunk(costs, m.size) {
			for to, cost := range onward {
				row[to] = min(row[to], row[via]+cost)
			}
		}
	}
	if m.forbidden == nil && slices.Equal(costs, m.costs) {
		return m
	}
	return NewMatrix(m.size, costs)
}

// Metric reports whether no detour is cheaper than a direct step, rules aside.
func (m *Model) Metric() bool {
	return !slices.ContainsFunc(m.Axes, func(a Axis) bool { return a.Matrix != nil && a.Matrix.shortcuts() != a.Matrix })
}

// WithShortcuts returns a Metric model in which no step costs more than in m.
func (m *Model) WithShortcuts() *Model {
	metric := m.Clone()
	for i, a := range m.Axes {
		if a.Matrix != nil {
			metric.Axes[i].Matrix = a.Matrix.shortcuts()
		}
	}
	return metric
}

// Surplus returns a Metric model of one axis that has a matrix. It charges what a
// change costs beyond the matrix's cheapest, which is all that the axis's Floor counts.
func (m *Model) Surplus(axis int) *Model {
	a := &m.Axes[axis]
	surplus := a.Matrix.mapped(func(cost int64) int64 { return cost - a.Matrix.cheapest })
	return &Model{Closed: m.Closed, Axes: []Axis{{Size: a.Size, Shape: Choice, Origin: a.Origin, Matrix: surplus.shortcuts()}}}
}

// HasMatrix reports whether any axis has one.
func (m *Model) HasMatrix() bool {
	return slices.ContainsFunc(m.Axes, func(a Axis) bool { return a.Matrix != nil })
}

// HasForbiddenChanges reports whether any matrix forbids a change.
func (m *Model) HasForbiddenChanges() bool {
	return slices.ContainsFunc(m.Axes, func(a Axis) bool { return a.Matrix != nil && a.Matrix.forbidden != nil })
}
