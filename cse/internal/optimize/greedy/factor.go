package greedy

import (
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// A term is a signed product of nodes of the new circuit, in ascending order.
// At most one of them is a constant.
type term struct {
	sign    circuit.Ref // 1 or -1
	factors []circuit.Ref
}

// factor rewrites each sum by Horner's rule, commonest factor first.
func factor(c *circuit.Circuit) *circuit.Circuit {
	operands, l := flatten(c), c.Retire()
	// A product that only a sum uses is built with that sum. In a large circuit, building
	// it beforehand as well would leave half as many nodes again unused.
	inSum := make([]bool, l.Size())
	for _, sum := range l.Order {
		if n := l.Gate(sum); n.Op == circuit.Add && l.Size() > circuit.Large {
			inSum[n.A.Index()], inSum[n.B.Index()] = true, true
		}
	}
	return l.Rebuild(func(b *circuit.Rebuild, old circuit.Ref) circuit.Ref {
		chain := operands.of(old)
		switch {
		case len(chain) == 0, inSum[old.Index()] && l.Gate(old).Op == circuit.Mul && l.Gate(old).IsPrivate:
			return circuit.None
		case l.Gate(old).Op == circuit.Mul:
			return newTerm(b, chain).build(b.Circuit)
		}
		terms := make([]term, len(chain))
		for i, r := range chain {
			// A product that others use is computed anyway, so it stays whole.
			if n := l.Gate(r); n.Op == circuit.Mul && n.IsPrivate {
				terms[i] = newTerm(b, operands.of(r))
				terms[i].sign = terms[i].sign.SignedAs(r)
			} else {
				terms[i] = newTerm(b, chain[i:i+1])
			}
		}
		return horner(b.Circuit, terms)
	})
}

func newTerm(b *circuit.Rebuild, oldFactors []circuit.Ref) term {
	t, coefficient := term{circuit.One, make([]circuit.Ref, 0, len(oldFactors))}, circuit.One
	for _, old := range oldFactors {
		if r := b.Image(old); b.Node(r).Op == circuit.Const {
			coefficient = b.Mul(coefficient, r)
		} else {
			t.sign, t.factors = t.sign.SignedAs(r), append(t.factors, r.Abs())
		}
	}
	if t.sign = t.sign.SignedAs(coefficient); !coefficient.IsUnit() {
		t.factors = append(t.factors, coefficient.Abs())
	}
	slices.Sort(t.factors)
	return t
}

func (t term) build(c *circuit.Circuit) circuit.Ref {
	return c.Fold(circuit.Mul, t.factors).SignedAs(t.sign)
}

// An occurrence says that a term has a factor. It sorts by the factor.
type occurrence int64

func (o occurrence) factor() circuit.Ref { return circuit.Ref(o >> 32) }
func (o occurrence) term() int32         { return int32(o) }

// horner returns the sum of the terms. It takes the commonest factor out of all
// that have it, then the commonest among the rest, and so on.
func horner(c *circuit.Circuit, terms []term) circuit.Ref {
	var parts []circuit.Ref
	taken := make([]bool, len(terms))
	byCount := commonFactors(terms)
	for count := len(byCount) - 1; count > 1; count-- {
		for _, holders := range byCount[count] {
			holders = slices.DeleteFunc(holders, func(o occurrence) bool { return taken[o.term()] })
			if len(holders) < count {
				byCount[len(holders)] = append(byCount[len(holders)], holders)
				continue
			}
			quotient := make([]term, count)
			for i, o := range holders {
				t := terms[o.term()]
				at := slices.Index(t.factors, o.factor())
				quotient[i], taken[o.term()] = term{t.sign, slices.Delete(t.factors, at, at+1)}, true
			}
			parts = append(parts, c.Mul(holders[0].factor(), horner(c, quotient)))
		}
	}
	for i, t := range terms {
		if !taken[i] {
			parts = append(parts, t.build(c))
		}
	}
	return c.Fold(circuit.Add, parts)
}

// commonFactors lists the occurrences of each factor that several terms have,
// by how many have it.
func commonFactors(terms []term) (byCount [][][]occurrence) {
	size := 0
	for _, t := range terms {
		size += len(t.factors)
	}
	all := make([]occurrence, 0, size)
	for i, t := range terms {
		for j, f := range t.factors {
			if j == 0 || f != t.factors[j-1] {
				all = append(all, occurrence(f)<<32|occurrence(i))
			}
		}
	}
	slices.Sort(all)
	for len(all) > 0 {
		count := 1
		for count < len(all) && all[count].factor() == all[0].factor() {
			count++
		}
		if count > 1 {
			byCount = append(byCount, make([][][]occurrence, max(0, count+1-len(byCount)))...)
			byCount[count] = append(byCount[count], all[:count])
		}
		all = all[count:]
	}
	return byCount
}
