// Package constant keeps rational constants exact at the price of machine
// arithmetic. A search tries millions of constants and keeps a few, so it works
// on residues, and a Pool notes how each was made. The fraction is worked out
// only for those that are kept.
package constant

import (
	"math"
	"math/big"
	"slices"

	"example.com/hapax/cse/internal/optimize/field"
)

// A Pool knows the constants that were entered or made through it, and their
// negatives, by residue.
type Pool struct {
	index   map[field.Residue]int32 // by unsigned residue
	entries []entry
}

// maxBits bounds the length of a fraction that is made, since repeated squaring
// would fill any memory. A longer one is lost, and so is all that is made from it.
const maxBits = 8192

type entry struct {
	residue field.Residue
	inverse field.Residue // 0 until it is needed
	approx  float64
	exact   *big.Rat // nil until it is needed
	bits    int      // about the length of exact, or more

	// The recipe for exact.
	operation   func(z, x, y *big.Rat) *big.Rat
	left, right field.Residue
}

// NewPool returns a pool that knows 0 and 1.
func NewPool() *Pool {
	p := &Pool{index: map[field.Residue]int32{}}
	p.Enter(new(big.Rat))
	p.Enter(big.NewRat(1, 1))
	return p
}

// Grow makes room for so many more constants.
func (p *Pool) Grow(n int) { p.entries = slices.Grow(p.entries, n) }

func (p *Pool) knows(r field.Residue) bool {
	_, ok := p.index[r.Unsigned()]
	return ok
}

// lookUp returns the entry of r or of -r.
func (p *Pool) lookUp(r field.Residue) *entry { return &p.entries[p.index[r.Unsigned()]] }

func (p *Pool) write(e entry) {
	p.index[e.residue.Unsigned()] = int32(len(p.entries))
	p.entries = append(p.entries, e)
}

// Enter returns the residue of x, which must not change afterwards.
func (p *Pool) Enter(x *big.Rat) field.Residue {
	r := field.OfRat(x)
	if !p.knows(r) {
		p.write(entry{residue: r})
		p.lookUp(r).setExact(x)
	}
	return r
}

// Adopt enters a constant of another pool. Once a constant has been adopted
// or asked for exactly, adopting it only reads the other pool.
func (p *Pool) Adopt(from *Pool, r field.Residue) {
	if !p.knows(r) {
		p.write(*from.resolve(r))
	}
}

// Add returns x + y.
func (p *Pool) Add(x, y field.Residue) field.Residue {
	sum := x.Add(y)
	if !p.knows(sum) {
		approx := p.Approx(x) + p.Approx(y)
		p.derive(sum, approx, (*big.Rat).Add, x, y)
		if cancelled := math.Abs(approx) < math.Abs(p.Approx(x))/16; cancelled {
			p.resolve(sum)
		}
	}
	return sum
}

// Mul returns x * y.
func (p *Pool) Mul(x, y field.Residue) field.Residue {
	product := x.Mul(y)
	if !p.knows(product) {
		p.derive(product, p.Approx(x)*p.Approx(y), (*big.Rat).Mul, x, y)
	}
	return product
}

// Quo returns x / y, for y other than 0.
func (p *Pool) Quo(x, y field.Residue) field.Residue {
	quotient := x.Mul(p.Inverse(y))
	if !p.knows(quotient) {
		p.derive(quotient, p.Approx(x)/p.Approx(y), (*big.Rat).Quo, x, y)
	}
	return quotient
}

// derive writes the recipe for r. If r may be too long, it finds out now, so
// that no later arithmetic is ever done on long fractions.
func (p *Pool) derive(r field.Residue, approx float64, operation func(z, x, y *big.Rat) *big.Rat, x, y field.Residue) {
	left, right := p.lookUp(x), p.lookUp(y)
	if left.lost() || right.lost() {
		p.write(lost(r))
		return
	}
	p.write(entry{residue: r, approx: approx, bits: left.bits + right.bits, operation: operation, left: x, right: y})
	if p.lookUp(r).bits > maxBits && p.resolve(r).bits > maxBits {
		*p.lookUp(r) = lost(r)
	}
}

func lost(r field.Residue) entry { return entry{residue: r, approx: math.NaN()} }

func (e *entry) lost() bool { return e.exact == nil && e.operation == nil }

func (e *entry) setExact(x *big.Rat) {
	e.exact, e.bits = x, x.Num().BitLen()+x.Denom().BitLen()
	e.approx, _ = x.Float64()
}

// Inverse returns the residue of 1/r, without entering it.
func (p *Pool) Inverse(r field.Residue) field.Residue {
	e := p.lookUp(r)
	if e.inverse == 0 {
		e.inverse = e.residue.Inverse()
	}
	if e.residue != r {
		return e.inverse.Neg()
	}
	return e.inverse
}

// Approx returns a constant to about 14 digits, or NaN if it is lost.
func (p *Pool) Approx(r field.Residue) float64 {
	e := p.lookUp(r)
	if e.residue != r {
		return -e.approx
	}
	return e.approx
}

// Exact returns a constant as a fraction, which the caller must not change,
// or nil if it is lost.
func (p *Pool) Exact(r field.Residue) *big.Rat {
	e := p.resolve(r)
	if e.residue != r && !e.lost() {
		return new(big.Rat).Neg(e.exact)
	}
	return e.exact
}

// resolve returns the entry of r or of -r, with its fraction worked out.
func (p *Pool) resolve(r field.Residue) *entry {
	e := p.lookUp(r)
	if e.exact == nil && !e.lost() {
		e.setExact(e.operation(new(big.Rat), p.Exact(e.left), p.Exact(e.right)))
	}
	return e
}
