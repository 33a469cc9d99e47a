package verify

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// A fork is a choice that depends on which of two nodes is larger, with a point on each side.
type fork struct {
	x, y  graph.ID // y is 0 for the number zero
	sides [2][]float64
}

func (t *trial) forks() (forks []fork) {
	for _, id := range t.needed {
		switch n := t.g.Node(id); n.Op {
		case graph.Less, graph.LessEqual, graph.Min, graph.Max, graph.Abs, graph.Sign:
			forks = append(forks, fork{x: n.A, y: n.B})
		}
	}
	return forks
}

// note keeps the point just evaluated as the one on its side.
func (f *fork) note(balls []ball, point []float64) {
	if x, y := balls[f.x].high, balls[f.y].high; x < y {
		f.sides[0] = point
	} else if x >= y {
		f.sides[1] = point
	}
}

// compareAtForks closes in on the edge of each fork from both sides, by halving.
// If the other formula has its edge elsewhere, some step falls between the two.
func (t *trial) compareAtForks(forks []fork) {
	const halvings = 60
	forks = slices.DeleteFunc(forks, func(f fork) bool { return f.sides[0] == nil || f.sides[1] == nil })
	for _, f := range forks[:min(len(forks), t.pointsWithin(evaluations, halvings, evaluations)/halvings)] {
		for range halvings {
			middle := make([]float64, len(t.inputs))
			for i := range middle {
				middle[i] = (f.sides[0][i] + f.sides[1][i]) / 2
			}
			if !t.compareAt(middle) {
				return
			}
			f.note(t.balls, middle)
		}
	}
}

// compareAtSteps tries whole numbers, halves and quarters, if anything is rounded.
// Only there do floor(x + 1/2) and ceiling(x - 1/2) differ.
func (t *trial) compareAtSteps() {
	hasSteps := func(id graph.ID) bool {
		return slices.Contains([]graph.Op{graph.Floor, graph.Ceil, graph.Mod}, t.g.Op(id))
	}
	if !slices.ContainsFunc(t.needed, hasSteps) {
		return
	}
	for number := range t.pointsWithin(evaluations, 8, 400) {
		point := make([]float64, len(t.inputs))
		for i, id := range t.inputs {
			random := t.draws(id, number)
			point[i] = float64((1+random.IntN(12))*(1-2*random.IntN(2))) / float64(int(1)<<(number%3))
		}
		if !t.compareAt(point) {
			return
		}
	}
}
