package rewrite

import (
	"math"
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// People order short formulas on purpose, and algebra systems order long ones
// arbitrarily. This file finds the parts of a long block that look like a
// person's work, which keep every bit.

const (
	// longBlock is the number of operations from which a block is regrouped by default.
	longBlock = 200
	// shortFormula is the most operations of a formula that is taken for a person's.
	shortFormula = 24
)

// keepDeliberate keeps the formulas whose order is likely to be their point.
func (b *Block) keepDeliberate() {
	g := b.Graph
	isProduct := make([]bool, g.Len())   // of inputs alone
	isScale := make([]bool, g.Len())     // a size, such as fmax(fabs(a), fabs(b))
	isInverse := make([]bool, g.Len())   // of a scale
	cancelsFirst := make([]int, g.Len()) // for a sum that starts with a difference of products, its number of terms
	for _, id := range g.Needed(b.Roots) {
		keep := false
		switch n := g.Node(id); n.Op {
		case graph.Input:
			isProduct[id] = true
		case graph.Abs, graph.Max, graph.Hypot:
			isScale[id] = true
		case graph.Neg:
			isProduct[id] = isProduct[n.A]
		case graph.Pow:
			isProduct[id] = isProduct[n.A] && g.Op(n.B) == graph.Number
		case graph.Mul:
			isProduct[id] = isProduct[n.A] && isProduct[n.B]
			keep = isInverse[n.A] || isInverse[n.B]
		case graph.Div:
			isInverse[id] = isScale[n.B] && g.Op(n.A) == graph.Number
			// Scaling keeps a value in range, and the zero of x - y gives an infinity its sign.
			divisor := g.Node(n.B)
			keep = isScale[n.B]
			if divisor.Op == graph.Sub && g.Op(divisor.A) == graph.Input && g.Op(divisor.B) == graph.Input {
				b.keepVerbatim(n.B, nil)
			}
		case graph.Add, graph.Sub:
			// In x*x - y*y + e*e, the large terms cancel before the small one comes.
			if n.Op == graph.Sub && isProduct[n.A] && isProduct[n.B] {
				cancelsFirst[id] = 2
			} else if terms := max(cancelsFirst[n.A], cancelsFirst[n.B]); terms > 0 && (isProduct[n.A] || isProduct[n.B]) {
				cancelsFirst[id] = terms + 1
				keep = b.isShort(id)
			}
		}
		if keep {
			b.keepVerbatim(id, nil)
		}
	}
}

// keepCancellations keeps the differences whose exact zero, or whose few
// remaining digits, a later operation relies on.
func (b *Block) keepCancellations() {
	const tiny = 1e-5
	g := b.Graph
	isDifference := make([]bool, g.Len())  // a sum in which something is subtracted
	isGuarded := make([]bool, g.Len())     // a difference with a tiny constant added, or a product with one
	hasZeroFactor := make([]bool, g.Len()) // it depends on 0*x, which is NaN if x is not finite
	isNumber := func(id graph.ID, test func(size float64) bool) bool {
		return g.Op(id) == graph.Number && test(math.Abs(g.Value(id).Float))
	}
	isNegative := func(id graph.ID) bool {
		n := g.Node(id)
		return n.Op == graph.Neg || n.Op == graph.Mul && (g.Op(n.A) == graph.Neg || g.Op(n.B) == graph.Neg)
	}
	keepIf := func(holds bool, id graph.ID) {
		if holds {
			b.keepVerbatim(id, nil)
		}
	}
	// These are steep near zero: cos(q)/(1 - cos(a) + eps), log(1 - a*b + 1e-30).
	keepNearPole := func(id graph.ID) { keepIf(isGuarded[id] || isDifference[id] && b.shortCone(id) != nil, id) }
	for _, id := range g.Needed(b.Roots) {
		n := g.Node(id)
		if n.Op.Arity() == 0 {
			continue
		}
		hasZeroFactor[id] = hasZeroFactor[n.A] || hasZeroFactor[n.B] || hasZeroFactor[n.C]
		switch n.Op {
		case graph.Add, graph.Sub:
			isDifference[id] = n.Op == graph.Sub || isDifference[n.A] || isDifference[n.B] || isNegative(n.A) || isNegative(n.B)
			for _, pair := range [][2]graph.ID{{n.A, n.B}, {n.B, n.A}} {
				isGuarded[id] = isGuarded[id] || isDifference[pair[0]] && isNumber(pair[1], func(size float64) bool { return size > 0 && size < tiny })
				// Near 0, exp(x) - 1 is exact, and exp(x)*y - y is not.
				keepIf(isDifference[id] && g.Op(pair[0]) == graph.Exp && isNumber(pair[1], func(size float64) bool { return size == 1 }), id)
			}
		case graph.Mul:
			isZero := func(size float64) bool { return size == 0 }
			hasZeroFactor[id] = hasZeroFactor[id] || isNumber(n.A, isZero) || isNumber(n.B, isZero)
			isGuarded[id] = isGuarded[n.A] || isGuarded[n.B]
		case graph.Min, graph.Max: // they skip a NaN
			keepIf(hasZeroFactor[id], id)
		case graph.Div:
			keepNearPole(n.B)
		case graph.Log, graph.Log2, graph.Log10, graph.Sqrt:
			keepNearPole(n.A)
		case graph.Pow:
			if exponent, isWhole := g.SmallInteger(n.B); !isWhole || exponent < 0 {
				keepNearPole(n.A)
			}
		}
	}
}

// keepShortResults keeps the results that have a short formula of their own. Of
// one that is a product over a divisor that many share, only the sums are kept.
func (b *Block) keepShortResults() {
	const manyUses = 8
	g, uses := b.Graph, b.Graph.Uses(b.Roots)
	for _, root := range b.Roots {
		if !b.isShort(root) {
			continue
		}
		var factors []graph.ID
		sharesDivisor := false
		for stack := []graph.ID{root}; len(stack) > 0 && len(stack)+len(factors) <= 2*shortFormula; {
			id := stack[len(stack)-1]
			if n := g.Node(id); n.Op == graph.Mul || n.Op == graph.Div || n.Op == graph.Neg {
				stack, sharesDivisor = append(stack[:len(stack)-1], n.Operands()...), sharesDivisor || n.Op == graph.Div && uses[n.B] >= manyUses
			} else {
				stack, factors = stack[:len(stack)-1], append(factors, id)
			}
		}
		if !sharesDivisor || len(factors) > shortFormula {
			factors = []graph.ID{root}
		}
		for _, id := range factors {
			b.keepVerbatim(id, nil)
		}
	}
}

// isShort reports whether a node takes few operations. A polynomial in nothing
// but sines and cosines does not count: it is a small entry of some generated
// matrix, whose terms are bounded and which shares them with the rest.
func (b *Block) isShort(id graph.ID) bool {
	if b.shortCone(id) == nil {
		return false
	}
	for found, i := []graph.ID{id}, 0; i < len(found); i++ {
		switch n := b.Graph.Node(found[i]); n.Op {
		case graph.Sin, graph.Cos, graph.Number:
		case graph.Add, graph.Sub, graph.Mul, graph.Neg, graph.Pow:
			for _, operand := range n.Operands() {
				if !slices.Contains(found, operand) {
					found = append(found, operand)
				}
			}
		default:
			return true
		}
	}
	return false
}

// shortCone returns the operations of a node, counting from the block's inputs, or nil if there are many.
func (b *Block) shortCone(id graph.ID) []graph.ID {
	found := append(make([]graph.ID, 0, shortFormula+3), id)
	for i := 0; i < len(found); i++ {
		for _, operand := range b.Graph.Node(found[i]).Operands() {
			if b.Graph.Op(operand).Arity() > 0 && !slices.Contains(found, operand) {
				found = append(found, operand)
			}
		}
		if len(found) > shortFormula {
			return nil
		}
	}
	return found
}

// keepBranchCuts keeps the calls that may give or take a complex number. The
// optimiser's identities, such as atanh(-x) = -atanh(x), hold only for real ones.
func (b *Block) keepBranchCuts() {
	if b.arithmetic() != source.Complex128 {
		return
	}
	g := b.Graph
	mayBeComplex := make([]bool, g.Len())
	for _, id := range g.Needed(b.Roots) {
		n := g.Node(id)
		if n.Op.Arity() == 0 {
			continue
		}
		isCall, leavesReals := n.Op.IsFunction() || n.Op == graph.Call, n.Op.Row().Domain.IsBounded()
		if n.Op == graph.Pow {
			_, isWhole := g.SmallInteger(n.B)
			isCall, leavesReals = !isWhole, !isWhole
		}
		mayBeComplex[id] = leavesReals || mayBeComplex[n.A] || mayBeComplex[n.B] || mayBeComplex[n.C]
		if isCall && mayBeComplex[id] {
			b.keepVerbatim(id, nil)
		}
	}
}
