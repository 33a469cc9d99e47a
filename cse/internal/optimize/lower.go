package optimize

import (
	"math/big"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/dice"
)

// How much one step may raise a node's magnitude. Safe allows only for rounding
// in the magnitudes themselves. Fast lets terms cancel, but not huge ones.
const (
	safeTolerance = 1 + 1e-10
	fastTolerance = 100
)

// A lowering turns a source into a circuit.
type lowering struct {
	*source
	c        *circuit.Circuit
	dice     dice.Dice
	refs     []circuit.Ref // by graph.ID
	atoms    map[atomKey]circuit.Ref
	supports int // how many bits of support have been given out
}

func (s *source) lower() *circuit.Circuit {
	rules := circuit.Rules{Tolerance: safeTolerance}
	if s.fast && !s.guarded {
		rules.Tolerance = fastTolerance
	}
	l := &lowering{
		source: s, c: circuit.New(rules, len(s.needed)),
		refs: make([]circuit.Ref, s.Len()), atoms: map[atomKey]circuit.Ref{},
	}
	inner := s.innerSums()
	for _, id := range s.needed {
		if inner[id] {
			l.refs[id] = circuit.None
		} else if l.refs[id] = l.node(id); s.sealed[id] {
			l.c.Seal(l.refs[id])
		}
	}
	if l.supports > circuit.SupportBits {
		// Supports can no longer keep out foreign atoms, which cancellation could bring in.
		l.c.Rules = circuit.Rules{Tolerance: safeTolerance, KeepAtoms: s.guarded}
	}
	l.c.SetResults(graph.Pick(l.refs, s.roots))
	return l.c
}

func isSum(op graph.Op) bool { return op == graph.Add || op == graph.Sub }

// innerSums marks the sums that are only a stretch of one longer sum.
func (s *source) innerSums() []bool {
	inner, uses := make([]bool, s.Len()), s.Uses(s.roots)
	for _, id := range s.needed {
		if n := s.Node(id); isSum(n.Op) && !s.verbatim[id] {
			for _, term := range n.Operands() {
				inner[term] = isSum(s.Op(term)) && uses[term] == 1 && !s.sealed[term]
			}
		}
	}
	return inner
}

func (l *lowering) node(id graph.ID) circuit.Ref {
	n := l.Node(id)
	switch {
	case n.Op == graph.Number:
		return l.c.Number(l.exact(id))
	case n.Op == graph.Neg:
		return l.refs[n.A].Neg()
	case n.Op.Arity() == 0 || l.verbatim[id]:
		return l.atom(atomKey{leaf: id})
	case isSum(n.Op):
		return l.sum(id)
	case n.Op == graph.Mul:
		return l.c.Mul(l.refs[n.A], l.refs[n.B])
	case n.Op == graph.Div && !l.refs[n.B].IsZero():
		return l.c.Mul(l.refs[n.A], l.reciprocal(l.refs[n.B]))
	case n.Op == graph.Pow:
		return l.power(l.refs[n.A], l.refs[n.B], l.radicals[n.A] > 1)
	}
	return l.call(n.Op, graph.Pick(l.refs, n.Operands())...)
}

// sum adds up a whole chain as a balanced tree, which keeps the circuit shallow.
func (l *lowering) sum(head graph.ID) circuit.Ref {
	type signed struct {
		id   graph.ID
		sign circuit.Ref
	}
	var terms []circuit.Ref
	for stack := []signed{{head, circuit.One}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.id != head && l.refs[top.id] != circuit.None {
			terms = append(terms, l.refs[top.id].SignedAs(top.sign))
			continue
		}
		n := l.Node(top.id)
		second := signed{n.B, top.sign}
		if n.Op == graph.Sub {
			second.sign = top.sign.Neg()
		}
		stack = append(stack, second, signed{n.A, top.sign})
	}
	return l.c.Fold(circuit.Add, terms)
}

// reciprocal returns 1/r as a product of the reciprocals of its factors, so that
// 1/(d*d) and 1/d are seen to have something in common.
func (l *lowering) reciprocal(r circuit.Ref) circuit.Ref {
	factors := l.c.Factors(nil, r)
	for i, factor := range factors {
		switch n := l.c.Node(factor); {
		case n.Op == circuit.Const:
			isExact := isPowerOfTwo(n.Magnitude)
			if factors[i] = l.c.Quotient(circuit.One, factor); !l.fast && !isExact {
				l.divisors[l.c.Value(factors[i]).Unsigned()] = true
			}
		case n.Op == circuit.Atom && n.Inverted && l.fast:
			factors[i] = l.c.Symbol(factor).Args[0].SignedAs(factor)
		default:
			factors[i] = l.call(reciprocalOp, factor)
		}
	}
	return l.c.Fold(circuit.Mul, factors)
}

// Powers beyond these stay calls: a chain's error grows with its exponent.
const (
	largestPower = 1024
	deepestRoot  = 6
)

// power writes a whole power as a product. If the base has other fractional
// powers, it makes them share one root: x**(7/3) becomes x*x * x**(1/3).
func (l *lowering) power(base, exponent circuit.Ref, shareRoot bool) circuit.Ref {
	if l.c.Node(exponent).Op != circuit.Const || base.IsZero() {
		return l.call(graph.Pow, base, exponent)
	}
	fraction := l.c.Book.Exact(l.c.Value(exponent))
	if fraction == nil || fraction.Num().CmpAbs(big.NewInt(largestPower)) > 0 || fraction.Denom().Cmp(big.NewInt(deepestRoot)) > 0 {
		return l.call(graph.Pow, base, exponent)
	}
	numerator, denominator := int(fraction.Num().Int64()), int(fraction.Denom().Int64())
	count := max(numerator, -numerator)
	if denominator > 1 && numerator != 1 && !shareRoot {
		return l.call(graph.Pow, base, exponent)
	}
	whole, root := base, circuit.One
	if denominator == 2 {
		root = l.call(graph.Sqrt, base)
	} else if denominator > 2 {
		root = l.call(graph.Pow, base, l.c.Number(big.NewRat(1, int64(denominator))))
	}
	if numerator < 0 {
		whole, root = l.reciprocal(whole), l.reciprocal(root)
	}
	return l.c.Mul(l.c.Power(whole, count/denominator), l.c.Power(root, count%denominator))
}
