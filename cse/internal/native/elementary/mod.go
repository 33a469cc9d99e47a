package elementary

// The remainder x - qy of a whole q is exact in one fused operation, if q is below 2^52 (2^23
// in float32). A larger quotient means x = m 2^d in units of y's ulp, where d may be 2,000.
// Then the remainder comes from 2^d modulo y, by repeated squaring.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/prim"
)

// Mod returns x - y floor(x / y), rounded once. It has the sign of y, but a zero has
// that of x, as with C's fmod.
func Mod(b *builder, x, y value) value {
	q := b.Round(b.Div(x, y), prim.Down)
	rare := b.Either(notBelow(b, b.Abs(q), twoTo(b, fractionBits(b))), notBelow(b, b.Abs(y), infinity(b)))
	return b.Patch(rare, towardDivisor(b, b.FMA(b.Neg(q), y, x), x, y), rareMod, x, y)
}

// towardDivisor gives a remainder of x, smaller than y, the sign of y, by adding y if need be.
func towardDivisor(b *builder, rest, x, y value) value {
	opposed := b.Less(b.Xor(rest, signOf(b, y)), b.Const(0))
	return b.Select(b.Equal(rest, b.Const(0)), signOf(b, x), b.Select(opposed, b.Add(rest, y), rest))
}

var rareMod = &prim.Routine{Body: func(b *builder, x, y value) value {
	unit := twoTo(b, fractionBits(b))
	xExponent, xMantissa := splitAnyExponent(b, b.Abs(x), 1)
	yExponent, yMantissa := splitAnyExponent(b, b.Abs(y), 1)
	m := modulus{b.Mul(yMantissa, unit)}

	d := b.Add(b.Sub(xExponent, yExponent), b.Const(shifter(b)))
	power := b.Const(1)
	for bit := bits.Len(uint(2*exponentBias(b)+fractionBits(b))) - 1; bit >= 0; bit-- {
		power = m.product(b, power, power)
		power = m.reduce(b, b.Select(b.BitSet(d, bit), b.Add(power, power), power))
	}
	rest := m.reduce(b, m.product(b, power, m.reduce(b, b.Mul(xMantissa, unit))))
	rest = b.Xor(scale(b, b.Div(rest, unit), yExponent), signOf(b, x))

	rest = b.Select(b.Equal(b.Abs(y), infinity(b)), x, rest)
	defined := b.Both(b.Less(b.Abs(x), infinity(b)), b.Less(b.Const(0), b.Abs(y)))
	return b.Select(defined, towardDivisor(b, rest, x, y), nan(b))
}}

// A modulus is an integer that fills a float's mantissa. Residues may be negative.
type modulus struct{ m value }

// reduce returns a residue of x of about half the modulus or less.
func (m modulus) reduce(b *builder, x value) value {
	return b.FMA(b.Neg(b.Round(b.Div(x, m.m), prim.ToEven)), m.m, x)
}

// product returns a residue of xy that is smaller than the modulus, for reduced x and y.
func (m modulus) product(b *builder, x, y value) value {
	p := twoProduct(b, x, y)
	return b.Add(m.reduce(b, p.hi), p.lo)
}
