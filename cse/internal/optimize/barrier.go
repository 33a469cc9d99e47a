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
		return l.confine(a, l.uses[n.A] > 1), l.confine(b, l.uses[n.B] > 1)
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

// confine puts the wide factors of r behind one barrier, and leaves the narrow
// ones free.
func (l *lowering) confine(r circuit.Ref, hasOtherUsers bool) circuit.Ref {
	var narrow, wide []circuit.Ref
	for _, factor := range l.c.Factors(nil, r) {
		if l.isConstant(factor) || factor.Index() < len(l.narrowRefs) && l.narrowRefs[factor.Index()] {
			narrow = append(narrow, factor)
		} else {
			wide = append(wide, factor)
		}
	}
	// A constant stays in a product that others use too. Outside it, each of them would multiply by it.
	if hasOtherUsers && len(wide) > 0 && len(narrow) == 1 && l.isConstant(narrow[0]) {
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
