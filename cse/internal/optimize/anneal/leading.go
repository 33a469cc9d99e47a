package anneal

import (
	"math"
	"math/bits"

	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/field"
)

// A leadingTerm is the heaviest term of a polynomial. Each atom has a random weight,
// and a monomial weighs the sum of its atoms', so a weight names a monomial.
// Leading terms only suggest moves, which values then confirm: they may be wrong.
type leadingTerm struct {
	weight      int32
	coefficient float32
}

// Each node has two leading terms: its heaviest term, and its lightest, whose weight is
// kept negated so that the same rules serve both.
const ends = 2

// ways is how many nodes the index remembers for one weight.
const ways = 4

// leadingIndex finds nodes by their leading terms. It is a cache: nodes that are visited
// often overwrite the others, and an entry may be stale.
type leadingIndex struct {
	byNode   [][ends]leadingTerm
	byWeight [][ways]circuit.Ref

	constants [1 << 12]circuit.Ref           // by their leading digits
	atoms     [circuit.SupportBits][]divisor // by their bit in supports
	integers  []divisor                      // small ones
}

// A divisor is an atom or a constant, with its inverse.
type divisor struct {
	ref     circuit.Ref
	value   field.Residue
	inverse field.Residue
}

func (a *annealer) indexLeadingTerms() {
	a.leading.byNode = make([][ends]leadingTerm, 0, a.Size()+a.Size()/16)
	a.leading.byWeight = make([][ways]circuit.Ref, 2<<bits.Len(uint(a.Size())))
	for _, r := range a.Order() {
		a.noteLeadingTerms(r)
		if n := a.Node(r); n.Op == circuit.Atom {
			sameBit := &a.leading.atoms[bits.TrailingZeros64(n.Support)]
			*sameBit = append(*sameBit, divisor{r, n.Value, n.Value.Inverse()})
		}
	}
	a.noteLeadingTerms(circuit.One)
	a.enterIntegers()
}

// noteLeadingTerms works out the leading terms of a node from those of its operands.
func (a *annealer) noteLeadingTerms(r circuit.Ref) {
	for len(a.leading.byNode) < a.Size() {
		a.leading.byNode = append(a.leading.byNode, [ends]leadingTerm{})
	}
	n, terms := a.Node(r), &a.leading.byNode[r.Index()]
	switch {
	case n.Op == circuit.Const:
		coefficient := float32(a.Pool.Approx(n.Value))
		*terms = [ends]leadingTerm{{0, coefficient}, {0, coefficient}}
		*a.constantLike(coefficient) = r
	case n.Op == circuit.Atom || n.Sealed:
		weight := int32(a.rng.Below(1 << 23))
		*terms = [ends]leadingTerm{{weight, 1}, {-weight, 1}}
	default:
		for end := range ends {
			terms[end] = combine(n.Op, a.leadingTerm(n.A, end), a.leadingTerm(n.B, end))
		}
	}
}

func combine(op circuit.Op, x, y leadingTerm) leadingTerm {
	switch {
	case op == circuit.Mul:
		return leadingTerm{x.weight + y.weight, x.coefficient * y.coefficient}
	case x.weight == y.weight:
		return leadingTerm{x.weight, x.coefficient + y.coefficient}
	case x.weight > y.weight:
		return x
	}
	return y
}

func (a *annealer) leadingTerm(r circuit.Ref, end int) leadingTerm {
	l := a.leading.byNode[r.Index()][end]
	if r.Negative() {
		l.coefficient = -l.coefficient
	}
	return l
}

// slotFor returns one of the index's places for a weight, at random.
func (a *annealer) slotFor(weight int32) *circuit.Ref {
	hash := int(uint64(weight) * 0x9e3779b97f4a7c15 >> 36)
	return &a.leading.byWeight[hash&(len(a.leading.byWeight)-1)][a.rng.Below(ways)]
}

// constantLike returns the index's place for constants of about this size.
func (a *annealer) constantLike(x float32) *circuit.Ref {
	const roundedBits = 7
	digits := (math.Float32bits(x)<<1 + 1<<(roundedBits-1)) >> roundedBits
	return &a.leading.constants[digits*0x9e3779b1>>20]
}
