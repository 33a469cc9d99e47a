package anneal

import (
	"example.com/hapax/cse/internal/optimize/circuit"
)

// The moves in this file follow the laws of algebra, a few levels down from a
// node. Each takes the node's operands x and y, in a random order.

// How far down the moves look.
const (
	regroupDepth = 3
	factorDepth  = 4
)

// The chance, in percent, that a move looks inside a node. Opening a shared
// node saves nothing at once, since its other users keep it.
const (
	regroupPrivate = 70
	regroupShared  = 30
	divideShared   = 40
)

func sum(x, y circuit.Ref) circuit.Definition { return circuit.Definition{Op: circuit.Add, A: x, B: y} }
func product(x, y circuit.Ref) circuit.Definition {
	return circuit.Definition{Op: circuit.Mul, A: x, B: y}
}

func (a *annealer) shuffledOperands(r circuit.Ref) (x, y circuit.Ref) {
	x, y = a.Operands(r)
	swap := (x ^ y) & -circuit.Ref(a.rng.Uint64()&1) // a branch here would be mispredicted half the time
	return x ^ swap, y ^ swap
}

// opensAs reports whether r is a sum or product that a move may take apart.
func (a *annealer) opensAs(r circuit.Ref, op circuit.Op) bool {
	n := a.Node(r)
	return n.Op == op && !n.Sealed
}

// preferring returns x and y with one that opens as op first, if there is one.
func (a *annealer) preferring(op circuit.Op, x, y circuit.Ref) (first, second circuit.Ref, ok bool) {
	if a.opensAs(x, op) {
		return x, y, true
	}
	return y, x, a.opensAs(y, op)
}

// regroup brings together a piece of x and a piece of y:
// (p + q) + (r + s) becomes (p + r) + (q + s), and likewise for products.
func (a *annealer) regroup(op circuit.Op, x, y circuit.Ref) circuit.Definition {
	pieceX, restX := a.detach(op, x, regroupDepth)
	pieceY, restY := a.detach(op, y, regroupDepth)
	if pieceX == x && pieceY == y {
		return nothing
	}
	pair := a.Apply(op, pieceX, pieceY)
	if pieceX != x && pieceY != y && a.rng.Percent(50) {
		return circuit.Definition{Op: op, A: a.Apply(op, pair, restX), B: restY}
	}
	return circuit.Definition{Op: op, A: pair, B: a.Apply(op, restX, restY)}
}

// detach splits r into a random term or factor, and the rest.
func (a *annealer) detach(op circuit.Op, r circuit.Ref, depth int) (piece, rest circuit.Ref) {
	chance := regroupShared
	if a.Node(r).Uses == 1 {
		chance = regroupPrivate
	}
	if depth == 0 || !a.opensAs(r, op) || !a.rng.Percent(chance) {
		return r, op.Identity()
	}
	x, y := a.shuffledOperands(r)
	piece, rest = a.detach(op, x, depth-1)
	return piece, a.Apply(op, rest, y)
}

// distribute turns (p + q) * y into p*y + q*y.
func (a *annealer) distribute(x, y circuit.Ref) circuit.Definition {
	x, y, ok := a.preferring(circuit.Add, x, y)
	if !ok {
		return nothing
	}
	p, q := a.shuffledOperands(x)
	return sum(a.Mul(p, y), a.Mul(q, y))
}

// spill moves one term out of a bracket: (p + q)*m + y becomes p*m + (q*m + y).
func (a *annealer) spill(x, y circuit.Ref) circuit.Definition {
	x, y, ok := a.preferring(circuit.Mul, x, y)
	if !ok {
		return nothing
	}
	opened := a.distribute(a.shuffledOperands(x))
	if opened == nothing {
		return nothing
	}
	return sum(opened.A, a.Add(opened.B, y))
}

// complement turns sin*sin into 1 - cos*cos, or the reverse.
func (a *annealer) complement(x circuit.Ref) circuit.Definition {
	partner := a.Partner(x)
	return sum(circuit.One, a.Mul(partner, partner).Neg())
}

// factor takes something that occurs in x out of both x and y:
// (f*p + q) + (f*r + s) becomes f*(p + r) + (q + s).
func (a *annealer) factor(x, y circuit.Ref) circuit.Definition {
	f, depth := a.pickFactor(x)
	if f.IsUnit() {
		return nothing
	}
	quotientY, restY := a.divide(y, f, factorDepth)
	if quotientY.IsZero() {
		// A constant divides anything, and may cancel another further up.
		if a.Node(f).Op != circuit.Const || depth > 2 || !a.rng.Percent(25) {
			return nothing
		}
		quotientY, restY = a.Mul(a.Quotient(circuit.One, f), y), circuit.Zero
	}
	quotientX, restX := a.divide(x, f, factorDepth)
	if quotientX.IsZero() {
		return nothing
	}
	quotient := a.Add(quotientX, quotientY)
	switch {
	case restX.IsZero() && restY.IsZero():
		return product(f, quotient)
	case !restX.IsZero() && !restY.IsZero() && a.rng.Percent(25):
		return sum(a.Add(a.Mul(f, quotient), restX), restY)
	}
	return sum(a.Mul(f, quotient), a.Add(restX, restY))
}

// pickFactor walks down from r at random, most often to an operand of a product.
func (a *annealer) pickFactor(r circuit.Ref) (f circuit.Ref, depth int) {
	for depth < factorDepth {
		n := a.Node(r)
		if !n.IsOperation() || n.Sealed {
			break
		}
		x, y := a.shuffledOperands(r)
		r, depth = x, depth+1
		if n.Op == circuit.Mul {
			if !a.Node(y).IsOperation() && a.rng.Percent(25) {
				r = y
			}
			if a.rng.Percent(50) {
				break
			}
		}
	}
	return r, depth
}

// divide writes r as f*quotient + rest, with what it finds of f within depth
// levels. The quotient is zero if it finds nothing.
func (a *annealer) divide(r, f circuit.Ref, depth int) (quotient, rest circuit.Ref) {
	n, divisor := a.Node(r), a.Node(f)
	switch {
	case r.Abs() == f.Abs():
		return circuit.One.SignedAs(r).SignedAs(f), circuit.Zero
	case n.Op == circuit.Const && divisor.Op == circuit.Const && !r.IsUnit():
		return a.Quotient(r, f), circuit.Zero
	case !n.IsOperation() || n.Sealed || depth == 0 || divisor.Support&^n.Support != 0:
		return circuit.Zero, r
	case n.Uses > 1 && n.A.Abs() != f.Abs() && n.B.Abs() != f.Abs() && !a.rng.Percent(divideShared):
		return circuit.Zero, r
	}
	x, y := a.shuffledOperands(r)
	if n.Op == circuit.Add {
		quotientX, restX := a.divide(x, f, depth-1)
		quotientY, restY := a.divide(y, f, depth-1)
		if quotientX.IsZero() && quotientY.IsZero() {
			return circuit.Zero, r
		}
		return a.Add(quotientX, quotientY), a.Add(restX, restY)
	}
	if y.Abs() == f.Abs() {
		x, y = y, x
	}
	for range 2 {
		if quotient, rest = a.divide(x, f, depth-1); !quotient.IsZero() {
			return a.Mul(quotient, y), a.Mul(rest, y)
		}
		x, y = y, x
	}
	return circuit.Zero, r
}
