package search

import (
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file has the lower bounds that let a query prune a box of the k-d tree.

// toward returns a cost that no step between a point and a box is below.
func (t *kdTree) toward(point []coord.Notch, b *box) int64 {
	var total int64
	for i, notch := range point[:len(t.floor)] {
		near, far := b.low[i], b.high[i]
		if near <= notch && notch <= far {
			continue
		}
		if notch > far {
			near, far = far, near
		}
		axis := &t.floor[i]
		change := axis.Change(notch, near)
		if axis.Shape == cost.Ring {
			change = min(change, axis.Change(notch, far))
		}
		total = t.Join(total, change)
	}
	return total
}

// mayBeAllowed is false only if all edges between v and the box are forbidden.
func (t *kdTree) mayBeAllowed(v node, b *box) bool {
	point := t.point(v)
	for _, axis := range t.oneWay {
		lowestSource, lowestTarget, highestTarget := point[axis], b.low[axis], b.high[axis]
		if t.arrives(v) {
			lowestSource, lowestTarget, highestTarget = b.low[axis], point[axis], point[axis]
		}
		if highestTarget < lowestSource && lowestTarget > t.Axes[axis].Lowest {
			return false
		}
	}
	if !t.Strict {
		return true
	}
	moves := 0
	for axis, notch := range point {
		if !t.Axes[axis].Zipped && (notch < b.low[axis] || notch > b.high[axis]) {
			moves++
		}
	}
	return moves <= 1
}
