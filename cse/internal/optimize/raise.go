package optimize

import (
	"math"
	"math/big"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/field"
)

// A form is how a node of the circuit appears in the graph. A sign or a
// reciprocal is held back, for a subtraction or a division to absorb.
type form struct {
	id                graph.ID
	negated, inverted bool
}

// A raising writes a circuit back into its source's graph.
type raising struct {
	*source
	c     *circuit.Circuit
	forms []form // by node index

	divisors  map[field.Residue]form // the reciprocals of the numbers that must stay divisors
	hasFloats bool
	divisions map[graph.ID]int // how often each denominator is divided by

	smallest, largest float64 // the range that constants must keep to
	overflows         bool
}

// sharedReciprocal is the number of divisions by one denominator from which fast
// arithmetic spends an operation to turn them into multiplications.
const sharedReciprocal = 5

// raise returns the results of c as nodes of the graph. It fails if a constant
// has been folded out of the range of floating point.
func (s *source) raise(c *circuit.Circuit) (roots []graph.ID, ok bool) {
	if c.Spoiled() {
		return nil, false
	}
	r := &raising{source: s, c: c, forms: make([]form, c.Size()), divisors: map[field.Residue]form{}}
	r.noteNumbers()
	roots = r.write()
	if s.fast && !s.guarded {
		r.divisions = map[graph.ID]int{}
		for _, id := range s.Needed(roots) {
			if n := s.Node(id); n.Op == graph.Div && s.isOne(n.A) {
				r.divisions[n.B] += sharedReciprocal
			} else if n.Op == graph.Div {
				r.divisions[n.B]++
			}
		}
		if shared := r.write(); s.Count(shared).Total() <= s.Count(s.roots).Total() {
			roots = shared
		}
	}
	return roots, !r.overflows
}

func (s *source) isOne(id graph.ID) bool {
	n, ok := s.SmallInteger(id)
	return ok && n == 1
}

func (r *raising) noteNumbers() {
	r.smallest, r.largest = 0x1p-1022, math.MaxFloat64
	if r.float32 {
		r.smallest, r.largest = 0x1p-126, math.MaxFloat32
	}
	for _, id := range r.needed {
		n := r.Node(id)
		if n.Op == graph.Number && r.Value(id).Float != 0 {
			size := math.Abs(r.Value(id).Float)
			r.smallest, r.largest, r.hasFloats = min(r.smallest, size), max(r.largest, size), r.hasFloats || r.Value(id).IsFloat
		}
		if n.Op == graph.Div && r.Op(n.B) == graph.Number && !r.fast && r.exact(n.B).Sign() != 0 {
			divisor := new(big.Rat).Abs(r.exact(n.B))
			r.divisors[field.OfRat(divisor).Inverse()] = form{id: r.Number(divisor, r.Value(n.B).IsFloat), inverted: true}
		}
	}
}

func (r *raising) write() []graph.ID {
	for _, ref := range r.c.Order() {
		r.forms[ref.Index()] = r.node(ref)
	}
	roots := make([]graph.ID, len(r.c.Results()))
	for i, result := range r.c.Results() {
		roots[i] = r.plain(r.form(result))
	}
	return roots
}

func (r *raising) form(ref circuit.Ref) form {
	f := r.forms[ref.Index()]
	f.negated = f.negated != ref.Negative()
	return f
}

// upright computes a reciprocal that was held back.
func (r *raising) upright(f form) form {
	if f.inverted {
		f.id, f.inverted = r.Binary(graph.Div, r.Integer(1), f.id), false
	}
	return f
}

// plain computes all that was held back.
func (r *raising) plain(f form) graph.ID {
	if f = r.upright(f); f.negated {
		return r.Unary(graph.Neg, f.id)
	}
	return f.id
}

func (r *raising) node(ref circuit.Ref) form {
	switch n := r.c.Node(ref); n.Op {
	case circuit.Const:
		return r.constant(r.c.Book.Exact(n.Value))
	case circuit.Atom:
		return r.atom(r.c.Symbol(ref))
	case circuit.Add:
		return r.sum(r.upright(r.form(n.A)), r.upright(r.form(n.B)))
	default:
		return r.product(r.form(n.A), r.form(n.B))
	}
}

func (r *raising) constant(exact *big.Rat) form {
	size := new(big.Rat).Abs(exact)
	f, known := r.divisors[field.OfRat(size)]
	if !known || size.IsInt() {
		// Beside float literals, only short fractions such as 2/21 are kept as fractions.
		const shortBits = 10
		_, isDecimal := size.FloatPrec()
		isShort := size.Num().BitLen() <= shortBits && size.Denom().BitLen() <= shortBits
		f = form{id: r.Number(size, r.hasFloats && (!isShort || isDecimal && !size.IsInt()))}
	}
	if nearest := r.Value(f.id).Float; size.Sign() != 0 && (nearest < r.smallest || nearest > r.largest) {
		r.overflows = true
	}
	f.negated = exact.Sign() < 0
	return f
}

func (r *raising) atom(symbol *circuit.Symbol) form {
	if len(symbol.Args) == 0 {
		return form{id: graph.ID(symbol.Label)}
	}
	if symbol.Reciprocal {
		f := r.upright(r.form(symbol.Args[0]))
		f.inverted = true
		return f
	}
	var operands [3]graph.ID
	for i, arg := range symbol.Args {
		operands[i] = r.plain(r.form(arg))
	}
	return form{id: r.Apply(graph.Node{Op: graph.Op(symbol.Label), A: operands[0], B: operands[1], C: operands[2]})}
}

func (r *raising) sum(a, b form) form {
	switch {
	case a.negated == b.negated:
		return form{id: r.Binary(graph.Add, a.id, b.id), negated: a.negated}
	case a.negated:
		a, b = b, a
	}
	return form{id: r.Binary(graph.Sub, a.id, b.id)}
}

func (r *raising) product(a, b form) form {
	if a.inverted && !b.inverted || a.inverted == b.inverted && r.Op(b.id) == graph.Number {
		a, b = b, a
	}
	if a.inverted != b.inverted && r.divisions[b.id] >= sharedReciprocal {
		b = r.upright(b)
	}
	op := graph.Mul
	if a.inverted != b.inverted {
		op = graph.Div
	}
	return form{r.Binary(op, a.id, b.id), a.negated != b.negated, a.inverted}
}
