package optimize

import (
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// The rules of safe arithmetic that depend on how the input was written. The
// last rule, against new cancellation, is kept by the circuit's magnitudes.

// isDecisive reports whether the last digit of an operand can change the
// outcome of op by much more than a digit.
func isDecisive(op graph.Op) bool {
	switch op {
	case graph.Floor, graph.Ceil, graph.Sign, graph.Mod, graph.Asin, graph.Acos:
		return true
	}
	return op.IsCondition()
}

// findRestrictions marks the nodes that must be computed exactly as written, and
// the sums that must be computed whole.
func findRestrictions(g *graph.Graph, needed []graph.ID) (verbatim, sealed []bool) {
	s := sealer{g, make([]bool, g.Len()), make([]sumFacts, g.Len())}
	for _, id := range needed {
		s.facts[id] = s.examine(id)
	}
	verbatim = make([]bool, g.Len())
	for _, id := range slices.Backward(needed) {
		n := g.Node(id)
		verbatim[id] = verbatim[id] || isDecisive(n.Op)
		// In a sealed a - 2*b, the term 2*b is exact only for as long as it is left alone.
		hasExactTerms := s.sealed[id] && s.facts[n.A].unrounded && s.facts[n.B].unrounded
		for _, operand := range n.Operands() {
			verbatim[operand] = verbatim[operand] || verbatim[id] || hasExactTerms && g.Op(operand).Arity() > 0
		}
	}
	return verbatim, s.sealed
}

// A sealer finds the sums that must be computed whole. Multiplying a sum out
// trades its one rounding for one in each term. That is harmless only if the
// terms were rounded already, and only for one sum in a product.
type sealer struct {
	*graph.Graph
	sealed []bool
	facts  []sumFacts
}

type sumFacts struct {
	unrounded bool     // it is an input or a constant, up to a sign and a power of two
	pure      bool     // it is unrounded, or a sum of such terms
	openSum   graph.ID // the one sum among its factors that may be opened
	size      int32    // its length as written, roughly
}

func (s *sealer) examine(id graph.ID) sumFacts {
	n := s.Node(id)
	if n.Op.Arity() == 0 {
		return sumFacts{unrounded: true, pure: true, size: 1}
	}
	a, b := s.facts[n.A], s.facts[n.B]
	facts := sumFacts{size: min(a.size+b.size+1, math.MaxInt32/4)}
	switch n.Op {
	case graph.Neg:
		return a
	case graph.Add, graph.Sub:
		facts.pure, facts.openSum = a.pure && b.pure, id
		isDifference := (n.Op == graph.Sub) != (s.looksNegative(n.A) != s.looksNegative(n.B))
		s.sealed[id] = a.unrounded && b.unrounded && isDifference
	case graph.Mul:
		facts.unrounded = a.unrounded && s.scalesExactly(n.B) || b.unrounded && s.scalesExactly(n.A)
		facts.pure, facts.openSum = facts.unrounded, s.chooseOpen(s.asFactor(n.A), s.asFactor(n.B))
	case graph.Div:
		facts.unrounded = a.unrounded && s.scalesExactly(n.B)
		facts.pure, facts.openSum = facts.unrounded, s.asFactor(n.A)
	case graph.Pow:
		s.sealed[a.openSum] = true
	}
	return facts
}

// asFactor returns the sum that may be opened in a factor of a product, if any.
func (s *sealer) asFactor(id graph.ID) graph.ID {
	sum := s.facts[id].openSum
	if s.sealed[sum] = s.sealed[sum] || s.facts[sum].pure; s.sealed[sum] {
		return 0
	}
	return sum
}

// chooseOpen seals the shorter of two sums in one product, and returns the other.
func (s *sealer) chooseOpen(a, b graph.ID) graph.ID {
	if s.facts[a].size < s.facts[b].size {
		a, b = b, a
	}
	s.sealed[b] = true
	return a
}

// looksNegative reports whether an unrounded term is written with a minus.
func (s *sealer) looksNegative(id graph.ID) bool {
	negative := false
	for s.facts[id].unrounded {
		n := s.Node(id)
		switch n.Op {
		case graph.Neg:
			negative, id = !negative, n.A
		case graph.Mul, graph.Div:
			if !s.scalesExactly(n.B) {
				n.A, n.B = n.B, n.A
			}
			negative, id = negative != (s.Value(n.B).Float < 0), n.A
		default:
			return negative != (n.Op == graph.Number && s.Value(id).Float < 0)
		}
	}
	return false
}

// scalesExactly reports whether multiplying by a node causes no rounding.
func (s *sealer) scalesExactly(id graph.ID) bool {
	return s.Op(id) == graph.Number && isPowerOfTwo(s.Value(id).Float)
}

func isPowerOfTwo(x float64) bool {
	mantissa, _ := math.Frexp(x)
	return math.Abs(mantissa) == 0.5
}
