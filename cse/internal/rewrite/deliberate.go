package rewrite

import (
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
