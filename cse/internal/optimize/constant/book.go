// Package constant keeps rational constants exact at the price of machine
// arithmetic. A search tries millions of constants and keeps a few, so it works
// on residues, and a Book notes how each was made. The fraction is worked out
// only for those that are kept.
package constant

import (
	"math"
	"math/big"

	"example.com/hapax/cse/internal/optimize/field"
)

// A Book knows the constants that were entered or made through it, and their
// negatives, by residue.
type Book struct {
	pages   map[field.Residue]int32 // by unsigned residue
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

// NewBook returns a book that knows 0 and 1.
func NewBook() *Book {
	b := &Book{pages: map[field.Residue]int32{}}
	b.Enter(new(big.Rat))
	b.Enter(big.NewRat(1, 1))
	return b
}

func (b *Book) knows(r field.Residue) bool {
	_, ok := b.pages[r.Unsigned()]
	return ok
}

// lookUp returns the entry of r or of -r.
func (b *Book) lookUp(r field.Residue) *entry { return &b.entries[b.pages[r.Unsigned()]] }

func (b *Book) write(e entry) {
	b.pages[e.residue.Unsigned()] = int32(len(b.entries))
	b.entries = append(b.entries, e)
}

// Enter returns the residue of x, which must not change afterwards.
func (b *Book) Enter(x *big.Rat) field.Residue {
	r := field.OfRat(x)
	if !b.knows(r) {
		b.write(entry{residue: r})
		b.lookUp(r).setExact(x)
	}
	return r
}

// Adopt enters a constant of another book. Once a constant has been adopted
// or asked for exactly, adopting it only reads the other book.
func (b *Book) Adopt(from *Book, r field.Residue) {
	if !b.knows(r) {
		b.write(*from.resolve(r))
	}
}

// Add returns x + y.
func (b *Book) Add(x, y field.Residue) field.Residue {
	sum := x.Add(y)
	if !b.knows(sum) {
		approx := b.Approx(x) + b.Approx(y)
		b.derive(sum, approx, (*big.Rat).Add, x, y)
		if cancelled := math.Abs(approx) < math.Abs(b.Approx(x))/16; cancelled {
			b.resolve(sum)
		}
	}
	return sum
}

// Mul returns x * y.
func (b *Book) Mul(x, y field.Residue) field.Residue {
	product := x.Mul(y)
	if !b.knows(product) {
		b.derive(product, b.Approx(x)*b.Approx(y), (*big.Rat).Mul, x, y)
	}
	return product
}

// Quo returns x / y, for y other than 0.
func (b *Book) Quo(x, y field.Residue) field.Residue {
	quotient := x.Mul(b.Inverse(y))
	if !b.knows(quotient) {
		b.derive(quotient, b.Approx(x)/b.Approx(y), (*big.Rat).Quo, x, y)
	}
	return quotient
}

// derive writes the recipe for r. If r may be too long, it finds out now, so
// that no later arithmetic is ever done on long fractions.
func (b *Book) derive(r field.Residue, approx float64, operation func(z, x, y *big.Rat) *big.Rat, x, y field.Residue) {
	left, right := b.lookUp(x), b.lookUp(y)
	if left.lost() || right.lost() {
		b.write(lost(r))
		return
	}
	b.write(entry{residue: r, approx: approx, bits: left.bits + right.bits, operation: operation, left: x, right: y})
	if b.lookUp(r).bits > maxBits && b.resolve(r).bits > maxBits {
		*b.lookUp(r) = lost(r)
	}
}

func lost(r field.Residue) entry { return entry{residue: r, approx: math.NaN()} }

func (e *entry) lost() bool { return e.exact == nil && e.operation == nil }

func (e *entry) setExact(x *big.Rat) {
	e.exact, e.bits = x, x.Num().BitLen()+x.Denom().BitLen()
	e.approx, _ = x.Float64()
}

// Inverse returns the residue of 1/r, without entering it.
func (b *Book) Inverse(r field.Residue) field.Residue {
	e := b.lookUp(r)
	if e.inverse == 0 {
		e.inverse = e.residue.Inverse()
	}
	if e.residue != r {
		return e.inverse.Neg()
	}
	return e.inverse
}

// Approx returns a constant to about 14 digits, or NaN if it is lost.
func (b *Book) Approx(r field.Residue) float64 {
	e := b.lookUp(r)
	if e.residue != r {
		return -e.approx
	}
	return e.approx
}

// Exact returns a constant as a fraction, which the caller must not change,
// or nil if it is lost.
func (b *Book) Exact(r field.Residue) *big.Rat {
	e := b.resolve(r)
	if e.residue != r && !e.lost() {
		return new(big.Rat).Neg(e.exact)
	}
	return e.exact
}

// resolve returns the entry of r or of -r, with its fraction worked out.
func (b *Book) resolve(r field.Residue) *entry {
	e := b.lookUp(r)
	if e.exact == nil && !e.lost() {
		e.setExact(e.operation(new(big.Rat), b.Exact(e.left), b.Exact(e.right)))
	}
	return e
}
