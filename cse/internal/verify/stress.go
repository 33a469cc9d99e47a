package verify

import (
	"context"
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// The stress test looks for results that regrouping has spoilt, whatever the
// pattern. It computes two forms that are equal in exact arithmetic in floating
// point, at hostile points. The first form is trusted at a point if it stays in
// range there, and gives nearly the same with far fewer digits. The second must
// then be finite, and within the rounding error that the size of the terms allows.

// A precision has the limits of the test for one floating type.
type precision struct {
	round      func(float64) float64
	coarseBits uint    // of the mantissa, in the run with fewer digits
	tolerance  float64 // relative to the size of the terms
	largest    float64 // a trusted value is no larger, nor smaller than its reciprocal
}

var (
	singlePrecision = precision{func(x float64) float64 { return float64(float32(x)) }, 15, 1e-2, 1e34}
	doublePrecision = precision{func(x float64) float64 { return x }, 23, 1e-6, 1e290}
)

const (
	stressEvaluations = 1_500_000
	// coarseTolerance is how far the run with fewer digits may be from a trusted value.
	coarseTolerance = 1e-2
	// A sum has cancelled if it is smaller than its terms by this factor.
	cancelled = 1e-4
)

type stressTest struct {
	precision
	g      *graph.Graph
	needed []graph.ID // by the first form
	values []float64
	rough  []float64 // the values with fewer digits, or NaN if nothing that uses them can be trusted
	sizes  []float64 // of the terms, which bound the rounding error of any order
}

// Stress returns the results among before that are wrong in after at some point. It
// also returns the suspects: the nodes under those that cancel there, or have an extreme operand.
func Stress(ctx context.Context, g *graph.Graph, before, after []graph.ID, single bool) (spoilt, suspects []graph.ID) {
	t := &stressTest{precision: doublePrecision, g: g, needed: g.Needed(before), values: make([]float64, g.Len())}
	if single {
		t.precision = singlePrecision
	}
	known := slices.Max(before) + 1
	t.rough, t.sizes = make([]float64, known), make([]float64, known)
	both, points := g.Needed(slices.Concat(before, after)), newHostilePoints(g, t.needed, single)
	for number := range min(max(stressEvaluations/len(both), 4), 600) {
		if ctx.Err() != nil {
			break
		}
		points.draw(number, t.values)
		for _, id := range both {
			t.values[id] = t.round(t.compute(id, t.values))
		}
		if wrong := t.wrongResults(before, after); wrong != nil {
			spoilt, suspects = append(spoilt, wrong...), append(suspects, t.suspects(wrong)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(spoilt))), slices.Compact(slices.Sorted(slices.Values(suspects)))
}

// compute returns a node's value. That of a library function loses its last
// digits, which differ among processors, so that the verdict does not.
func (t *stressTest) compute(id graph.ID, values []float64) float64 {
	switch n := t.g.Node(id); n.Op {
	case graph.Add:
		return values[n.A] + values[n.B]
	case graph.Sub:
		return values[n.A] - values[n.B]
	case graph.Mul:
		return values[n.A] * values[n.B]
	case graph.Input:
		return t.values[id]
	case graph.Number:
		return t.g.Value(id).Float
	case graph.Function:
		return graph.StandIn(t.g.Name(id))
	default:
		const portableBits = 44
		value := n.Op.Float(values[n.A], values[n.B], values[n.C])
		if _, isWhole := t.wholePower(n); !isWhole && (n.Op == graph.Pow || n.Op.Row().Cost > graph.Sqrt.Row().Cost) {
			return shorten(value, portableBits)
		}
		return value
	}
}

func (t *stressTest) wholePower(n graph.Node) (exponent float64, ok bool) {
	if n.Op != graph.Pow {
		return 0, false
	}
	whole, ok := t.g.SmallInteger(n.B)
	return float64(whole), ok
}

// shorten rounds a number to so many bits after the first.
func shorten(x float64, bits uint) float64 {
	if !isFinite(x) {
		return x
	}
	unit := uint64(1) << (52 - bits)
	return math.Float64frombits((math.Float64bits(x) + unit/2) &^ (unit - 1))
}

// wrongResults returns the results that are wrong in after at the current point.
func (t *stressTest) wrongResults(before, after []graph.ID) (wrong []graph.ID) {
	isJudged := false
	for i, root := range before {
		want, got := t.values[root], t.values[after[i]]
		if !isFinite(want) || math.Abs(got-want) <= t.tolerance*math.Abs(want) {
			continue
		}
		if !isJudged {
			t.judge()
			isJudged = true
		}
		if t.isTrusted(root) && (!isFinite(got) || math.Abs(got-want) > t.tolerance*t.sizes[root]+1/t.largest) {
			wrong = append(wrong, root)
		}
	}
	return wrong
}

// judge computes the first form with fewer digits, and the sizes of its terms.
func (t *stressTest) judge() {
	for _, id := range t.needed {
		n := t.g.Node(id)
		if t.rough[id] = shorten(t.compute(id, t.rough), t.coarseBits); !t.isSound(id) {
			t.rough[id] = math.NaN()
		}
		if t.sizes[id] = math.Abs(t.values[id]); n.Op.Arity() > 0 {
			t.sizes[id] = t.size(n, t.values[id])
		}
	}
}

func (t *stressTest) isTrusted(id graph.ID) bool {
	return math.Abs(t.rough[id]-t.values[id]) <= coarseTolerance*math.Abs(t.values[id])
}

// isSound reports whether a node is well in range, and rounding noise has reached it only through sums and products.
func (t *stressTest) isSound(id graph.ID) bool {
	n, size := t.g.Node(id), math.Abs(t.values[id])
	if n.Op.Arity() > 0 && size == 0 && n.Op != graph.Add && n.Op != graph.Sub && t.rough[id] != 0 {
		return false
	}
	if size != 0 && !(size <= t.largest && size >= 1/t.largest) {
		return false
	}
	switch n.Op {
	case graph.Neg, graph.Add, graph.Sub:
		return true
	case graph.Mul:
		return size != 0 || t.values[n.A] == 0 || t.values[n.B] == 0
	case graph.Select:
		return t.isTrusted(n.A)
	case graph.Sin, graph.Cos, graph.Tan:
		const maxAngle = 100 // past it, the two runs agree only by chance
		return math.Abs(t.values[n.A]) <= maxAngle && t.isTrusted(n.A)
	case graph.Div, graph.Pow, graph.Exp:
		if size == 0 && (n.Op == graph.Exp || t.values[n.A] != 0) { // it was flushed
			return false
		}
	}
	return !slices.ContainsFunc(n.Operands(), func(operand graph.ID) bool { return !t.isTrusted(operand) })
}

// size returns what a node's rounding error is relative to. Any operation but a sum
// or a product must get a trusted operand that is not zero to a few digits, even if
// that is only what a cancellation has left: it is a guard.
func (t *stressTest) size(n graph.Node, value float64) float64 {
	a, b := t.values[n.A], t.values[n.B]
	switch n.Op {
	case graph.Neg:
		return t.sizes[n.A]
	case graph.Add, graph.Sub:
		return t.sizes[n.A] + t.sizes[n.B]
	case graph.Mul:
		return t.sizes[n.A] * t.sizes[n.B]
	case graph.Div:
		return t.sizes[n.A] / math.Abs(b)
	case graph.Select:
		return graph.Select.Float(a, t.sizes[n.B], t.sizes[n.C])
	}
	if exponent, _ := t.wholePower(n); exponent > 0 {
		return math.Pow(t.sizes[n.A], exponent)
	}
	moved := func(id graph.ID) float64 {
		if t.values[id] == 0 {
			return t.tolerance * t.sizes[id]
		}
		return t.values[id] * (1 + t.tolerance)
	}
	change := math.Abs(n.Op.Float(moved(n.A), b, 0) - value)
	if n.Op.Arity() == 2 && t.g.Op(n.B) != graph.Number {
		change += math.Abs(n.Op.Float(a, moved(n.B), 0) - value)
	}
	return math.Abs(value) + change/t.tolerance
}

// suspects returns the operations under some results whose order matters at the current point.
func (t *stressTest) suspects(results []graph.ID) (found []graph.ID) {
	extreme := math.Pow(t.largest, 0.25)
	isExtreme := func(id graph.ID) bool {
		size := math.Abs(t.values[id])
		return size > extreme || size != 0 && size < 1/extreme
	}
	for _, id := range t.g.Needed(results) {
		switch n := t.g.Node(id); n.Op {
		case graph.Add, graph.Sub:
			if math.Abs(t.values[id]) < cancelled*t.sizes[id] {
				found = append(found, id)
			}
		case graph.Mul, graph.Div, graph.Pow:
			if isExtreme(n.A) || isExtreme(n.B) || isExtreme(id) {
				found = append(found, id)
			}
		}
	}
	return found
}
