package cost

import (
	"cmp"
	"iter"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// This file has the counting bound: a lower bound on the cost of any order, from
// how often the dearer axes must change to show all their settings.

// A Level is an axis in the counting bound, which sorts them dearest first.
type Level struct {
	Cheapest int64    // no change of the axis costs less
	Settings *big.Int // the combinations of this and all dearer axes among the points
}

// Bound returns a cost that no order is below, entry aside.
//
// To show P settings of the j dearest axes takes P-1 steps that change one of
// them, or P on a closed tour. Each such step costs at least c(j), the cheapest
// change of axis j, so the total is at least the sum of (c(j) - c(j+1)) × steps.
func (m *Model) Bound(levels []Level) *big.Int {
	total := new(big.Int)
	for j, level := range levels {
		steps, drop := new(big.Int).Set(level.Settings), level.Cheapest
		if !m.Closed || steps.Cmp(once) == 0 {
			steps.Sub(steps, once)
		}
		if j+1 < len(levels) {
			drop -= levels[j+1].Cheapest
		}
		total.Add(total, steps.Mul(steps, big.NewInt(drop)))
	}
	return total
}

// DearestFirst returns the numbers of the axes that can change, sorted for Bound.
func (m *Model) DearestFirst() []int {
	var axes []int
	cheapest := make([]int64, len(m.Axes))
	for i := range m.Axes {
		if m.Axes[i].Size > 1 {
			axes, cheapest[i] = append(axes, i), m.Axes[i].Cheapest()
		}
	}
	slices.SortStableFunc(axes, func(a, b int) int { return cmp.Compare(cheapest[b], cheapest[a]) })
	return axes
}

// BoundSorted returns the Bound, entry included, of points that come grouped
// by the given axes, the first outermost, as in nested loops or a snake.
func (m *Model) BoundSorted(dearestFirst []int, points iter.Seq[[]coord.Notch]) *big.Int {
	var previous []coord.Notch
	outermostChanges := make([]int64, len(dearestFirst))
	entry, hasOrigin := int64(0), m.HasOrigin()
	for point := range points {
		if previous == nil {
			previous, entry = slices.Clone(point), m.EntryPrice(point)
		}
		if j := slices.IndexFunc(dearestFirst, func(axis int) bool { return point[axis] != previous[axis] }); j >= 0 {
			outermostChanges[j]++
		}
		if hasOrigin {
			entry = min(entry, m.EntryPrice(point))
		}
		copy(previous, point)
	}
	levels, settings := make([]Level, len(dearestFirst)), int64(1)
	for j, axis := range dearestFirst {
		settings += outermostChanges[j]
		levels[j] = Level{m.Axes[axis].Cheapest(), big.NewInt(settings)}
	}
	bound := m.Bound(levels)
	return bound.Add(bound, big.NewInt(entry))
}

// Larger returns the higher of two bounds.
func Larger(a, b *big.Int) *big.Int {
	if b.Cmp(a) > 0 {
		return b
	}
	return a
}
