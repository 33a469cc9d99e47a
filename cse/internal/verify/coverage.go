package verify

import (
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// Agreement at sample points is grounds for "same" only if the points brought
// every part of the formulas into play, as in the branch coverage of a test suite.
// A rational function or a sine shows itself at any point. But a branch may never
// be taken, and a bell curve or a smooth step is flat nearly everywhere.

// isChoice reports whether op picks one of several outcomes.
func isChoice(op graph.Op) bool {
	switch op {
	case graph.Min, graph.Max, graph.Abs, graph.Sign, graph.Floor, graph.Ceil, graph.Mod:
		return true
	}
	return op.IsCondition() && op.Arity() == 2 && op != graph.And && op != graph.Or
}

// levelsOff reports whether a node may be constant to the last digit over most of its domain.
func levelsOff(g *graph.Graph, n graph.Node) bool {
	switch n.Op {
	case graph.Exp, graph.Expm1, graph.Sinh, graph.Cosh, graph.Tanh, graph.Erf, graph.Erfc, graph.Gamma:
		return true
	case graph.Pow:
		const steep = 24
		return g.Op(n.B) != graph.Number || math.Abs(g.Value(n.B).Float) > steep
	}
	return false
}

func mayHide(g *graph.Graph, n graph.Node) bool { return isChoice(n.Op) || levelsOff(g, n) }

// coverage keeps the nodes that have not yet been seen in play. A choice must be
// seen with two outcomes, and any other node on its slope, at points where a
// change in it would have shown in a result.
type coverage struct {
	*evaluator
	unseen    []graph.ID
	outcomes  map[graph.ID]float64 // the first seen of each choice
	influence []float64            // by ID: the change in the results, in units of their radii, for a change of 1
}

func newCoverage(e *evaluator) *coverage {
	c := &coverage{evaluator: e, outcomes: map[graph.ID]float64{}, influence: make([]float64, e.g.Len())}
	varies := make([]bool, e.g.Len())
	for _, id := range e.needed {
		n := e.g.Node(id)
		varies[id] = n.Op == graph.Input || slices.ContainsFunc(n.Operands(), func(operand graph.ID) bool { return varies[operand] })
		if varies[id] && mayHide(e.g, n) {
			c.unseen = append(c.unseen, id)
		}
	}
	return c
}

// credit says that two roots agree to within a radius at the point last evaluated.
func (c *coverage) credit(a, b graph.ID, radius float64) {
	if len(c.unseen) > 0 {
		influence := 1 / (radius + underflow)
		c.influence[a], c.influence[b] = influence, influence
	}
}

// note takes in the point last evaluated. Influence flows back from the roots that
// were credited there, as in reverse-mode differentiation.
func (c *coverage) note() {
	for _, id := range slices.Backward(c.needed) {
		if n := c.g.Node(id); c.influence[id] > 0 {
			for i, operand := range n.Operands() {
				if share := c.share(id, i); share > 0 {
					c.influence[operand] += c.influence[id] * share
				}
			}
		}
	}
	c.unseen = slices.DeleteFunc(c.unseen, c.isInPlay)
	clear(c.influence)
}

// share returns how much of a node's influence passes to one of its operands.
// If the node is undefined, only what made it so matters.
func (c *coverage) share(id graph.ID, operand int) float64 {
	n := c.g.Node(id)
	if c.balls[id].isUndefined() && n.Op != graph.Select {
		return oneIf(c.balls[n.Operands()[operand]].isUndefined())
	}
	return c.slope(n, operand)
}

func (c *coverage) isInPlay(id graph.ID) bool {
	const clearly = 1000
	n := c.g.Node(id)
	if !isChoice(n.Op) {
		return c.influence[id]*max(c.slope(n, 0), c.slope(n, 1)) > clearly
	}
	if !(c.influence[id] > clearly) {
		return false
	}
	first, seen := c.outcomes[id]
	if !seen {
		c.outcomes[id] = c.outcome(n)
	}
	return seen && first != c.outcome(n)
}

func (c *coverage) outcome(n graph.Node) float64 {
	x, y := c.balls[n.A].high, c.balls[n.B].high
	switch n.Op {
	case graph.Min, graph.Max, graph.Abs, graph.Sign:
		return graph.Less.Float(x, y, 0)
	case graph.Mod:
		return math.Floor(x / y)
	}
	return n.Op.Float(x, y, 0)
}

// slope returns the size of a node's derivative by one operand. What decides a
// choice counts as 1.
func (c *coverage) slope(n graph.Node, operand int) float64 {
	values := [3]float64{c.balls[n.A].high, c.balls[n.B].high, c.balls[n.C].high}
	switch {
	case n.Op == graph.Mul:
		return math.Abs(values[1-operand])
	case n.Op == graph.Select:
		return oneIf(operand == 0 || (operand == 1) == (values[0] != 0))
	case n.Op == graph.And, n.Op == graph.Or:
		return oneIf((values[1-operand] != 0) == (n.Op == graph.And))
	case n.Op == graph.Add, n.Op == graph.Sub, n.Op == graph.Neg, n.Op == graph.Not, isChoice(n.Op):
		return 1
	case operand >= n.Op.Arity(), n.Op == graph.Pow && c.g.Op(n.Operands()[operand]) == graph.Number:
		return 0
	}
	before, step := n.Op.Float(values[0], values[1], 0), 1e-6*math.Abs(values[operand])+1e-12
	values[operand] += step
	if slope := math.Abs(n.Op.Float(values[0], values[1], 0)-before) / step; slope > 0 {
		return slope
	}
	return 0
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
