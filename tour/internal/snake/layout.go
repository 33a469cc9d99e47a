package snake

import (
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// A layout turns sorted points into a snake, by choosing the direction of each pass.
type layout struct {
	model   *cost.Model
	points  cost.Points
	flipped []bool // the axes whose first pass falls
	// nearestEnd starts each pass at the end nearer to the last point. Otherwise
	// passes run as in the full grid's snake, where empty ones count too.
	nearestEnd bool

	order []int32
}

// add appends points that agree on all outer axes and are sorted by the rest.
// Odd says that the full grid's snake has made an odd number of passes of axes[0].
func (l *layout) add(sorted []int32, axes []int, odd bool) {
	if len(axes) == 0 || len(sorted) <= 1 {
		l.order = append(l.order, sorted...)
		return
	}
	axis := &l.model.Axes[axes[0]]
	notch := func(i int32) coord.Notch { return l.points.At(i)[axes[0]] }
	falls := odd != l.flipped[axes[0]]
	if l.nearestEnd && len(l.order) > 0 {
		current := notch(l.order[len(l.order)-1])
		falls = axis.Change(current, notch(sorted[len(sorted)-1])) < axis.Change(current, notch(sorted[0]))
	}
	falls = falls && !axis.OneWay

	for len(sorted) > 0 {
		var group []int32
		var index coord.Notch // of the group's notch in the pass
		size, n := 1, len(sorted)
		if falls {
			for size < n && notch(sorted[n-1-size]) == notch(sorted[n-1]) {
				size++
			}
			group, sorted, index = sorted[n-size:], sorted[:n-size], axis.Size-1-notch(sorted[n-1])
		} else {
			for size < n && notch(sorted[size]) == notch(sorted[0]) {
				size++
			}
			group, sorted, index = sorted[:size], sorted[size:], notch(sorted[0])
		}
		if axis.Zipped {
			l.add(group, axes[1:], odd)
		} else {
			l.add(group, axes[1:], (odd && axis.Size%2 == 1) != (index%2 == 1))
		}
	}
}
