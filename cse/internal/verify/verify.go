package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// ErrDivisionByZero means that nothing can be proved, since the input divides by
// something that is always zero.
var ErrDivisionByZero = errors.New("the input divides by zero")

// Optimized checks exactly that each root after equals the one before, in which
// the merged literals take their new values. A literal may move only in its last digits.
func Optimized(g *graph.Graph, before, after []graph.ID, merged map[graph.ID]*big.Rat) error {
	for id, value := range merged {
		const mostChange = 2e-15
		old := g.Value(id)
		if now, _ := value.Float64(); !old.IsFloat || math.Abs(now-old.Float) > mostChange*math.Abs(old.Float) {
			return fmt.Errorf("the number %v became %v", old.Float, now)
		}
	}
	got, _ := residues(g, after, nil)
	want, dividesByZero := residues(g, before, func(id graph.ID) *big.Rat { return merged[id] })
	for i := range want {
		if got[i] != want[i] && dividesByZero {
			return ErrDivisionByZero
		} else if got[i] != want[i] {
			return fmt.Errorf("result %d changed its value", i+1)
		}
	}
	return nil
}

// A Verdict is the outcome of a comparison.
type Verdict uint8

// The verdicts, from best to worst.
const (
	Equal     Verdict = iota // exactly
	Close                    // at every sample point, up to the last digits of literals and functions
	Undecided                // no sample point gave values precise enough to compare
	Different
)

// A Comparison has the worst verdict on any pair of roots.
type Comparison struct {
	Verdict
	Root   int // the first pair with that verdict, if it is Undecided or Different
	Point  map[string]float64
	Values [2]float64 // at the point; NaN where one is not defined
	Gap    float64    // between them, which may be too small for Values to show
}

// Options steer a comparison.
type Options struct {
	Single bool // float literals are good to 32 bits only
	// Thorough also looks for a difference that is confined to the edge of a branch,
	// or is smaller than the rounding errors that both sides share.
	Thorough bool
}

// Compare compares the roots in pairs.
func Compare(ctx context.Context, g *graph.Graph, a, b []graph.ID, o Options) (Comparison, error) {
	open := make([]int, len(a)) // the pairs not yet known to agree
	for i := range open {
		open[i] = i
	}
	dropEqual := func(number func(graph.ID) *big.Rat) bool {
		values, _ := residues(g, slices.Concat(a, b), number)
		open = slices.DeleteFunc(open, func(i int) bool { return values[i] == values[len(a)+i] })
		return len(open) == 0
	}
	switch {
	case slices.Equal(a, b) || dropEqual(nil):
		return Comparison{Verdict: Equal}, nil
	case dropEqual(rounded(g, o.Single)):
		return Comparison{Verdict: Close}, nil
	}
	return compareAtPoints(ctx, g, a, b, open, o)
}

// RoundingErrors returns the largest error seen when two forms of the same
// results are computed in floating point, at a few ordinary points. An error is
// relative to the largest size that its result takes at those points.
func RoundingErrors(g *graph.Graph, before, after []graph.ID, single bool) (errorBefore, errorAfter float64) {
	s, computed := newSampler(g, slices.Concat(before, after), false), make([]float64, g.Len())
	type extremes struct{ size, before, after float64 }
	seen := make([]extremes, len(before))
	for number := range s.pointsWithin(300_000, ordinarySpreads, 32) {
		point := s.point(number, spreads[number%ordinarySpreads])
		for i, id := range s.inputs {
			if single {
				point[i] = float64(float32(point[i]))
			}
			computed[id] = point[i]
		}
		s.evaluate(point)
		if single {
			g.EvaluateSingle(s.needed, computed)
		} else {
			g.Evaluate(s.needed, computed)
		}
		for i := range seen {
			// A result that cannot be told from zero has no relative error.
			if truth, e := s.balls[before[i]], &seen[i]; math.Abs(truth.high) > 100*truth.radius {
				e.size = max(e.size, math.Abs(truth.high))
				e.before = max(e.before, math.Abs(computed[before[i]]-truth.high-truth.low))
				e.after = max(e.after, math.Abs(computed[after[i]]-truth.high-truth.low))
			}
		}
	}
	for _, e := range seen {
		if e.size > 0 {
			errorBefore, errorAfter = max(errorBefore, e.before/e.size), max(errorAfter, e.after/e.size)
		}
	}
	return errorBefore, errorAfter
}
