package anneal

import (
	"math"
	"math/big"
	"math/bits"

	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/field"
)

// Resubstitution computes a node from others anywhere in the circuit. It is one
// step of long division: find a multiple of some node that has the same leading
// term, subtract it, and look for the remainder by its value.

// A multiple is coefficient * multiplier * base.
type multiple struct{ coefficient, multiplier, base circuit.Ref }

const (
	matchAttempts = 6
	maxInteger    = 5 // that a remainder is divided by

	// How often, in percent, the multiplier is an atom, or a node from within.
	// Otherwise it is 1.
	atomShare   = 35
	withinShare = 40
)

func (a *annealer) enterIntegers() {
	for k := 2; k <= maxInteger; k++ {
		value := a.Pool.Enter(big.NewRat(int64(k), 1))
		a.leading.integers = append(a.leading.integers, divisor{circuit.None, value, a.Pool.Inverse(value)})
	}
}

func (a *annealer) resubstitute(r circuit.Ref) circuit.Definition {
	end := a.rng.Below(ends)
	*a.slotFor(a.leadingTerm(r, end).weight) = r
	if n := a.Node(r); a.Node(n.A).Uses > 1 && a.Node(n.B).Uses > 1 && a.rng.Percent(75) {
		return nothing // no other definition could be cheaper
	}
	for range matchAttempts {
		multiplier := circuit.One
		if share := a.rng.Below(100); share < atomShare {
			atom := a.randomAtom(a.Node(r).Support)
			if quotient := a.Find(a.Value(r).Mul(atom.inverse)); quotient != circuit.None && a.rng.Percent(50) {
				return product(atom.ref, quotient)
			}
			multiplier = atom.ref
		} else if share < atomShare+withinShare {
			operand, _ := a.shuffledOperands(r)
			multiplier, _ = a.pickFactor(operand)
		}
		if m, ok := a.matchLeadingTerm(r, multiplier, end); ok {
			return a.complete(r, m)
		}
	}
	return nothing
}

func (a *annealer) randomAtom(support uint64) *divisor {
	turn := a.rng.Below(64)
	for skip := a.rng.Below(bits.OnesCount64(support)); skip > 0; skip-- {
		support &= support - 1
	}
	return a.atomWithBit(bits.TrailingZeros64(support), turn)
}

// atomWithBit returns one of the atoms that share a bit of support.
func (a *annealer) atomWithBit(bit, turn int) *divisor {
	sameBit := a.leading.atoms[bit]
	return &sameBit[turn*len(sameBit)>>6]
}

// matchLeadingTerm looks for a multiple of multiplier with the same leading term as r.
func (a *annealer) matchLeadingTerm(r, multiplier circuit.Ref, end int) (m multiple, ok bool) {
	wanted, given := a.leadingTerm(r, end), a.leadingTerm(multiplier, end)
	weight := wanted.weight - given.weight
	base := *a.slotFor(weight)
	found := a.leadingTerm(base, end)
	if n := a.Node(base); found.weight != weight || base == r || !n.IsOperation() || n.Support&^a.Node(r).Support != 0 {
		return m, false
	}
	return multiple{a.coefficientNear(wanted.coefficient / (given.coefficient * found.coefficient)), multiplier, base}, true
}

// coefficientNear returns a constant of the circuit that is close to x, or
// failing that its sign.
func (a *annealer) coefficientNear(x float32) circuit.Ref {
	if math.IsNaN(float64(x)) {
		return circuit.One // the bits of a NaN differ among processors
	}
	r := *a.constantLike(x)
	if n := a.Node(r); n.Op != circuit.Const || !(math.Abs(math.Abs(float64(x))/n.Magnitude-1) < 1e-5) || a.rng.Percent(25) {
		r = circuit.One
	}
	if (x < 0) != (a.leadingTerm(r, 0).coefficient < 0) {
		return r.Neg()
	}
	return r
}

// complete defines r as m plus a remainder, if that is at most one operation
// away from what the circuit has.
func (a *annealer) complete(r circuit.Ref, m multiple) circuit.Definition {
	remainder := a.Value(r).Sub(a.Value(m.coefficient).Mul(a.Value(m.multiplier)).Mul(a.Value(m.base)))
	if remainder == 0 {
		return a.split(m)
	}
	if rest := a.findMultiple(remainder, a.Node(r).Support); rest != circuit.None {
		return sum(a.build(m), rest)
	}
	if a.Node(r).Op != circuit.Add {
		return nothing
	}
	for range 2 {
		kept, _ := a.shuffledOperands(r)
		if a.opensAs(kept, circuit.Add) && a.rng.Percent(50) {
			kept, _ = a.shuffledOperands(kept)
		}
		if rest := a.Find(remainder.Sub(a.Value(kept))); rest != circuit.None {
			return sum(a.Add(a.build(m), rest), kept)
		}
	}
	return nothing
}

// findMultiple returns a node with the given value, or makes one as a node
// times an atom of the support or a small integer. It may return None.
func (a *annealer) findMultiple(value field.Residue, support uint64) circuit.Ref {
	if r := a.Find(value); r != circuit.None {
		return r
	}
	for turn := a.rng.Below(64); support != 0; support &= support - 1 {
		atom := a.atomWithBit(bits.TrailingZeros64(support), turn)
		if r := a.Find(value.Mul(atom.inverse)); r != circuit.None {
			return a.Mul(atom.ref, r)
		}
	}
	for _, integer := range a.leading.integers {
		if r := a.Find(value.Mul(integer.inverse)); r != circuit.None {
			return a.Mul(a.Constant(integer.value), r)
		}
	}
	return circuit.None
}

// split writes m as a product of two, with the coefficient on either side.
func (a *annealer) split(m multiple) circuit.Definition {
	if a.rng.Percent(50) && !m.multiplier.IsUnit() {
		return product(m.multiplier, a.Mul(m.coefficient, m.base))
	}
	return product(a.Mul(m.coefficient, m.multiplier), m.base)
}

func (a *annealer) build(m multiple) circuit.Ref {
	d := a.split(m)
	return a.Mul(d.A, d.B)
}
