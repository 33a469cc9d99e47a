package search

import (
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file has the lower bounds that let a query prune a box of the k-d tree.

// toward returns a cost that no step between a node and a box is below.
func (t *kdTree) toward(v node, b *box) int64 {
	point, arrives := t.point(v), t.arrives(v)
	return t.Combine(func(i int) int64 {
		notch, near, far := point[i], b.low[i], b.high[i]
		if near <= notch && notch <= far {
			return 0
		}
		var surplus int64
		if matrix := t.Axes[i].Matrix; matrix != nil && far-near < maxScanned {
			surplus = cheapestBetween(matrix, notch, near, far, arrives) - matrix.Cheapest()
		}
		if notch > far {
			near, far = far, near
		}
		axis := &t.floor[i]
		switch {
		case t.Axes[i].OneWay && !arrives && notch > near && far == t.Axes[i].Lowest:
			return t.Axes[i].Change(notch, far) // the only fall that is allowed
		case axis.Shape == cost.Ring:
			return surplus + min(axis.Change(notch, near), axis.Change(notch, far))
		case t.monotone[i] && arrives:
			return t.Axes[i].Change(near, notch)
		case t.monotone[i]:
			return t.Axes[i].Change(notch, near)
		}
		return surplus + axis.Change(notch, near)
	})
}

// maxScanned is the widest range of notches that is looked up in a matrix.
const maxScanned = 64

// cheapestBetween returns the least cost from a notch to a range, or from the range if arrives is set.
func cheapestBetween(matrix *cost.Matrix, notch, low, high coord.Notch, arrives bool) int64 {
	least := matrix.Dearest()
	for other := low; other <= high; other++ {
		if arrives {
			least = min(least, matrix.Cost(other, notch))
		} else {
			least = min(least, matrix.Cost(notch, other))
		}
	}
	return least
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
