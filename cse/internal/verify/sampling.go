package verify

import (
	"context"
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// A trial compares pairs of roots at sample points, until one pair differs.
type trial struct {
	*sampler
	ctx    context.Context
	a, b   []graph.ID
	open   []int  // the pairs to compare
	agreed []bool // at some point
	found  Comparison
}

// evaluations is how many nodes each stage of a trial may compute.
const evaluations = 10_000_000

func compareAtPoints(ctx context.Context, g *graph.Graph, a, b []graph.ID, open []int, o Options) (Comparison, error) {
	var roots []graph.ID
	for _, i := range open {
		roots = append(roots, a[i], b[i])
	}
	t := trial{sampler: newSampler(g, roots, o.Single), ctx: ctx, a: a, b: b, open: open, agreed: make([]bool, len(a))}
	var forks []fork
	budget := evaluations / 20 // a slip in printing shows at the first few points
	if o.Thorough {
		forks, budget = t.forks(), evaluations
	}
	for number := range t.pointsWithin(budget, len(spreads), 40*len(spreads)) {
		point := t.point(number, spreads[number%len(spreads)])
		if !t.compareAt(point) {
			break
		}
		for i := range forks {
			forks[i].note(t.balls, point)
		}
		if o.Thorough && !o.Single && number < ordinarySpreads {
			t.compareShaken(point)
		}
	}
	t.compareAtForks(forks)
	if i := slices.IndexFunc(open, func(i int) bool { return !t.agreed[i] }); i >= 0 && t.found.Verdict != Different {
		t.found = Comparison{Verdict: Undecided, Root: open[i]}
	}
	t.found.Verdict = max(t.found.Verdict, Close)
	return t.found, ctx.Err()
}

// compareAt evaluates and judges every pair at a point, unless the trial is over.
func (t *trial) compareAt(point []float64) (goesOn bool) {
	if t.found.Verdict == Different || t.ctx.Err() != nil {
		return false
	}
	t.evaluate(point)
	for _, i := range t.open {
		switch judge(t.balls[t.a[i]], t.balls[t.b[i]]) {
		case Close:
			t.agreed[i] = true
		case Different:
			t.differ(i, point)
			return false
		}
	}
	return true
}

// judge compares two values at one point.
func judge(x, y ball) Verdict {
	switch {
	case x == unknown || y == unknown || x.isUndefined() && y.isUndefined():
		return Undecided
	case x.isUndefined() || y.isUndefined():
		return Different
	}
	const telling, negligible = 1e-3, 1e-12
	switch gap := x.add(y.neg()); {
	case math.Abs(gap.high) > 2*gap.radius:
		return Different
	case gap.radius <= telling*math.Abs(x.high)+negligible:
		return Close
	}
	return Undecided
}

func (t *trial) gap(pair int) ball { return t.balls[t.a[pair]].add(t.balls[t.b[pair]].neg()) }

// differ notes that a pair differs at the point last evaluated.
func (t *trial) differ(pair int, point []float64) {
	a, b := t.a[pair], t.b[pair]
	t.found = Comparison{Different, pair, map[string]float64{}, [2]float64{t.balls[a].high, t.balls[b].high}, math.Abs(t.gap(pair).high)}
	uses := t.g.Uses([]graph.ID{a, b})
	for i, id := range t.inputs {
		if uses[id] > 0 {
			t.found.Point[t.g.Name(id)] = point[i]
		}
	}
}

// compareShaken looks again at the point last evaluated. A gap that comes from
// rounding moves when the roundings are shaken, and a missing term does not.
func (t *trial) compareShaken(point []float64) {
	// Each shake misses by the margin about once in 1,000 times, and all must.
	const shakes, margin = 5, 1000
	gaps, noise := make([]ball, len(t.a)), make([]float64, len(t.a))
	for _, i := range t.open {
		gaps[i] = t.gap(i)
	}
	for t.shake = shakes; t.shake > 0; t.shake-- {
		t.evaluate(point)
		for _, i := range t.open {
			noise[i] = max(noise[i], margin*math.Abs(t.gap(i).high-gaps[i].high)+2*t.gap(i).radius)
		}
	}
	if i := slices.IndexFunc(t.open, func(i int) bool { return math.Abs(gaps[i].high) > noise[i] }); i >= 0 {
		t.evaluate(point)
		t.differ(t.open[i], point)
	}
}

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
