package verify

import (
	"context"
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// A guard is a small term that keeps a sum from being zero, as 1e-20 does in
// 1/(1 - cos(x) + 1e-20). Adding it first changes nothing in exact arithmetic, and
// folding it away is within the error of a literal. Yet either makes the result
// infinite. So this test computes both sides in floating point, as they are written.

// maxGuard is the size of the largest term that is taken for a guard.
const maxGuard = 1e-6

// lostGuard looks for a point at which a guard keeps one side finite, and the other side is not.
func lostGuard(ctx context.Context, g *graph.Graph, a, b []graph.ID, single bool) (c Comparison, found bool) {
	e := newEvaluator(g, slices.Concat(a, b), single)
	compute := g.Evaluate
	if single {
		compute = g.EvaluateSingle
	}
	values, unguarded := make([]float64, g.Len()), make([]float64, g.Len())
	meetsPole := make([]bool, g.Len())
	for number := range e.pointsWithin(evaluations/4, 4, 2000) {
		if ctx.Err() != nil {
			break
		}
		point := e.cancellingPoint(number)
		for i, id := range e.inputs {
			values[id], unguarded[id] = point[i], point[i]
		}
		compute(e.needed, values)
		isComputed := false
		for i := range a {
			finite, other := a[i], b[i]
			if !isFinite(values[finite]) {
				finite, other = other, finite
			}
			if !isFinite(values[finite]) || isFinite(values[other]) {
				continue
			}
			if !isComputed {
				e.computeUnguarded(compute, unguarded)
				e.markPoles(values, meetsPole)
				isComputed = true
			}
			if !isFinite(unguarded[finite]) && meetsPole[other] {
				return Comparison{Verdict: Different, Root: i, Point: e.named(point, a[i], b[i]), Values: [2]float64{values[a[i]], values[b[i]]}}, true
			}
		}
	}
	return Comparison{}, false
}

// computeUnguarded computes every node, but leaves out each small term that is added to zero.
func (e *evaluator) computeUnguarded(compute func([]graph.ID, []float64), values []float64) {
	for i, id := range e.needed {
		compute(e.needed[i:i+1], values)
		if n := e.g.Node(id); (n.Op == graph.Add || n.Op == graph.Sub) && (values[n.A] == 0 || values[n.B] == 0) && math.Abs(values[id]) <= maxGuard {
			values[id] = 0
		}
	}
}

// markPoles marks the values that are not finite for another cause than overflow.
// A side that only overflows has kept its guard: that is what made it so large.
func (e *evaluator) markPoles(values []float64, meetsPole []bool) {
	for _, id := range e.needed {
		n := e.g.Node(id)
		inherits, areFinite, hasZero := false, true, false
		for _, operand := range n.Operands() {
			inherits, areFinite, hasZero = inherits || meetsPole[operand], areFinite && isFinite(values[operand]), hasZero || values[operand] == 0
		}
		overflows := math.IsInf(values[id], 0) && !hasZero && slices.Contains(mayOverflow, n.Op)
		meetsPole[id] = !isFinite(values[id]) && (inherits || areFinite && !overflows)
	}
}

// mayOverflow lists the operations that have no pole unless an operand is zero.
var mayOverflow = []graph.Op{graph.Add, graph.Sub, graph.Mul, graph.Div, graph.Pow, graph.Exp}

// cancellingPoint returns values at which sums cancel exactly: first all zeros,
// then all ones, and then mixtures of those with equal values and small ones.
func (e *evaluator) cancellingPoint(number int) []float64 {
	choices := []float64{0, 1, 1, -1, 0.75, 0x1p-64}
	point := make([]float64, len(e.inputs))
	for i, id := range e.inputs {
		choice := number
		if number > 1 {
			choice = e.draws(id, number).IntN(len(choices))
		}
		point[i] = choices[choice]
	}
	return point
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
