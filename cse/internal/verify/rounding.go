package verify

import (
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// RoundingErrors returns the largest error seen when two forms of the same
// results are computed in floating point, at a few ordinary points. An error is
// relative to the largest size that its result takes at those points.
func RoundingErrors(g *graph.Graph, before, after []graph.ID, single bool) (errorBefore, errorAfter float64) {
	e, computed := newEvaluator(g, slices.Concat(before, after), false), make([]float64, g.Len())
	type extremes struct{ size, before, after float64 }
	seen := make([]extremes, len(before))
	for number := range e.pointsWithin(300_000, ordinarySpreads, 32) {
		point := e.point(number, spreads[number%ordinarySpreads], nil)
		for i, id := range e.inputs {
			if single {
				point[i] = float64(float32(point[i]))
			}
			computed[id] = point[i]
		}
		e.evaluate(point)
		if single {
			g.EvaluateSingle(e.needed, computed)
		} else {
			g.Evaluate(e.needed, computed)
		}
		for i := range seen {
			// A result that cannot be told from zero, or is infinite, has no relative error.
			if truth, worst := e.balls[before[i]], &seen[i]; math.Abs(truth.high) > 100*truth.radius && !math.IsInf(truth.high, 0) {
				worst.size = max(worst.size, math.Abs(truth.high))
				worst.before = max(worst.before, math.Abs(computed[before[i]]-truth.high-truth.low))
				worst.after = max(worst.after, math.Abs(computed[after[i]]-truth.high-truth.low))
			}
		}
	}
	for _, worst := range seen {
		if worst.size > 0 {
			errorBefore, errorAfter = max(errorBefore, worst.before/worst.size), max(errorAfter, worst.after/worst.size)
		}
	}
	return errorBefore, errorAfter
}
