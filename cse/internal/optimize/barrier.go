package optimize

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/circuit"
)

// A barrier is an atom that stands for a value of the circuit. The value is
// optimised like a result, but its users cannot see into it. Barriers carry out
// what range analysis decides, so the searches need know nothing of range.

// operands returns the two operands of a product, quotient or power, behind the
// barriers that they need.
func (l *lowering) operands(id graph.ID) (a, b circuit.Ref) {
	n := l.Node(id)
	if a, b = l.refs[n.A], l.refs[n.B]; l.isConstant(a) && l.isConstant(b) {
		return a, b
	}
	if a, b = l.hideExtreme(a), l.hideExtreme(b); l.confined[id] {
		return l.confine(a, l.keepsConstant(n.A)), l.confine(b, l.keepsConstant(n.B))
	}
	return a, b
}

// hideExtreme keeps a very large or small constant from being folded with others.
func (l *lowering) hideExtreme(r circuit.Ref) circuit.Ref {
	if !l.fast && l.isConstant(r) && !l.isModest(l.c.Node(r).Magnitude) {
		return l.call(barrierOp, r)
	}
	return r
}

// keepsConstant reports whether a node is a shared product c*w, and w is used nowhere else.
// With c outside the barrier, each user would multiply by it, and nothing more would be shared.
func (l *lowering) keepsConstant(id graph.ID) bool {
	n := l.Node(id)
	if n.Op != graph.Mul || l.uses[id] < 2 {
		return false
	}
	return l.isConstant(l.refs[n.A]) && l.uses[n.B] == 1 || l.isConstant(l.refs[n.B]) && l.uses[n.A] == 1
}

// confine puts the wide factors of r behind one barrier, and leaves the narrow
// ones free.
func (l *lowering) confine(r circuit.Ref, keepConstant bool) circuit.Ref {
	var narrow, wide []circuit.Ref
	for _, factor := range l.c.Factors(nil, r) {
		if l.isConstant(factor) || factor.Index() < len(l.narrowRefs) && l.narrowRefs[factor.Index()] {
			narrow = append(narrow, factor)
		} else {
			wide = append(wide, factor)
		}
	}
	if keepConstant && len(wide) > 0 && len(narrow) == 1 && l.isConstant(narrow[0]) {
		narrow, wide = nil, []circuit.Ref{r}
	}
	unit := l.c.Fold(circuit.Mul, wide)
	if !l.c.Node(unit).IsOperation() {
		return r
	}
	hidden := l.call(barrierOp, unit)
	if l.shared[r.Abs()] {
		l.shared[hidden.Abs()] = true
	}
	return l.c.Mul(l.c.Fold(circuit.Mul, narrow), hidden)
}
