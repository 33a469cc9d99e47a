package elementary

// In general x^y is e^(y log x), with the logarithm and the product in two words. A constant
// exponent that is whole, or a number of halves or thirds, takes a root and a few products.

import (
	"math"

	"example.com/hapax/cse/internal/native/prim"
)

// maxProductExponent bounds the constant exponents that are computed by products.
const maxProductExponent = 32

// Pow returns x^y. A constant y that is the float nearest to a small number of thirds is
// taken to be exactly that. As in C, a negative x has no power but a whole one.
func Pow(b *builder, x, y value) value {
	if c, ok := b.Constant(y); ok && math.Abs(c) <= maxProductExponent {
		switch thirds := math.Round(3 * c); {
		case c == math.Trunc(c):
			return powWhole(b, x, int(c))
		case 2*c == math.Trunc(2*c):
			return b.Patch(outOfReach(b, x, c), powHalves(b, x, int(2*c)), rarePow, x, y)
		case b.Const(thirds/3) == y:
			n := int(thirds)
			power := timesPower(b, smallPowThirds(b, x, n%3), x, n/3)
			return b.Patch(outOfReach(b, x, c), power, rarePowThirds, x, b.Const(thirds))
		}
	}
	l := reduceLog(b, x)
	exponent := l.extended(b).times(b, y)
	e := splitExp(b, exponent)
	rare := b.Either(l.invalid(b), notBelow(b, b.Abs(exponent.hi), expLimit(b)))
	return b.Patch(rare, b.FMA(e.power, e.excess.round(b), e.power), rarePow, x, y)
}

var (
	rarePow = &prim.Routine{Body: func(b *builder, x, y value) value {
		return anyPow(b, x, widen(b, y))
	}}
	rarePowThirds = &prim.Routine{Body: func(b *builder, x, thirds value) value {
		return anyPow(b, x, oneThird.wide(b).times(b, thirds))
	}}
)

// anyPow returns x^y for all x and y, with the special cases of C.
func anyPow(b *builder, x value, y wide) value {
	zero, one, a := b.Const(0), b.Const(1), b.Abs(x)
	log := reduceAnyLog(b, a).extended(b)
	log.hi = logOrLimit(b, a, log.hi)
	e := splitAnyExp(b, log.mul(b, y))
	power := b.Select(b.Equal(a, one), one, scale(b, e.mantissa(b), e.k))

	whole := isWhole(b, y.hi)
	odd := b.Both(whole, b.Not(isWhole(b, b.Mul(y.hi, b.Const(0.5)))))
	power = b.Select(odd, withSignOf(b, power, x), power)
	finiteNegative := b.Both(b.Less(x, zero), b.Less(a, infinity(b)))
	power = b.Select(b.Both(finiteNegative, b.Not(whole)), nan(b), power)
	return b.Select(b.Equal(y.hi, zero), one, power)
}

// outOfReach returns whether x is not positive, or some word of a power up to
// x^y could leave the normal range. Exponents below 2 share one test.
func outOfReach(b *builder, x value, y float64) mask {
	reach := (exponentBias(b) - fractionBits(b) - 4) / max(2, int(math.Abs(y))+1)
	return notBetween(b, x, twoTo(b, -reach), twoTo(b, reach))
}

// powWhole returns x^n. Two plain operations stay within 2 ulp, but three would not.
func powWhole(b *builder, x value, n int) value {
	one := b.Const(1)
	switch n {
	case -2, 2, 4:
		root := powWhole(b, x, n/2)
		return b.Mul(root, root)
	case -1:
		return b.Div(one, x)
	case 0:
		return one
	case 1:
		return x
	case 3:
		return b.Mul(b.Mul(x, x), x)
	}
	power := widePower(b, x, max(n, -n)).round(b)
	if n < 0 {
		power = b.Div(one, power)
	}
	return b.Patch(outOfReach(b, b.Abs(x), float64(n)), power, rarePow, x, b.Const(float64(n)))
}

// powHalves returns x^(n/2), for an odd n.
func powHalves(b *builder, x value, n int) value {
	if n == -1 {
		return b.Div(b.Const(1), b.Sqrt(x))
	}
	return timesPower(b, b.Sqrt(x), x, (n-1)/2)
}

// timesPower returns factor * x^n, with one rounding.
func timesPower(b *builder, factor, x value, n int) value {
	switch {
	case n == 0:
		return factor
	case n == 1:
		return b.Mul(factor, x)
	case n == -1:
		return b.Div(factor, x)
	case n < 0:
		return widen(b, factor).quotient(b, widePower(b, x, -n))
	}
	power := widePower(b, x, n)
	return b.FMA(factor, power.hi, b.Mul(factor, power.lo))
}

// widePower returns x^n, for n >= 2, by repeated squaring.
func widePower(b *builder, x value, n int) wide {
	switch {
	case n == 2:
		return twoProduct(b, x, x)
	case n%2 == 1:
		return widePower(b, x, n-1).times(b, x)
	}
	root := widePower(b, x, n/2)
	return root.mul(b, root)
}
