// Package exact is arithmetic on fractions, without rounding or overflow.
// It stays in machine words while they suffice.
package exact

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Number is an immutable fraction. Its zero value is not valid: use Int(0).
type Number struct {
	num, den int64    // den is positive; the fraction need not be in lowest terms
	large    *big.Rat // holds the value in their place, if not nil
}

// Int returns a whole number.
func Int(n int64) Number { return Number{num: n, den: 1} }

// FromRat returns the value of r, which must not change afterwards.
func FromRat(r *big.Rat) Number {
	if r.Num().BitLen() < 63 && r.Denom().BitLen() < 63 {
		return Number{num: r.Num().Int64(), den: r.Denom().Int64()}
	}
	return Number{large: r}
}

// Rat returns the value, which the caller must not change.
func (a Number) Rat() *big.Rat {
	if a.large != nil {
		return a.large
	}
	return big.NewRat(a.num, a.den)
}

// product multiplies, and reports whether the result leaves room for one addition.
func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high|low>>62 == 0
}

// Below small, a denominator is not worth cancelling.
const small = 1 << 20

// cancel divides a and a positive b by their greatest common divisor.
func cancel(a, b int64) (int64, int64) {
	divisor, rest := b, max(a, -a)
	for rest != 0 {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor, b / divisor
}

// align returns the numerators of a and b over one denominator, if all fit.
func align(a, b Number) (left, right, den int64, fits bool) {
	if a.large != nil || b.large != nil {
		return 0, 0, 0, false
	}
	if a.den == b.den {
		return a.num, b.num, a.den, (max(a.num, -a.num)|max(b.num, -b.num))>>62 == 0
	}
	aPart, bPart := a.den, b.den
	if aPart|bPart >= small {
		aPart, bPart = cancel(aPart, bPart)
	}
	left, leftFits := product(a.num, bPart)
	right, rightFits := product(b.num, aPart)
	den, denFits := product(a.den, bPart)
	return left, right, den, leftFits && rightFits && denFits
}

// Add returns a + b.
func (a Number) Add(b Number) Number {
	if left, right, den, fits := align(a, b); fits {
		return Number{num: left + right, den: den}
	}
	return FromRat(new(big.Rat).Add(a.Rat(), b.Rat()))
}

// Sub returns a - b.
func (a Number) Sub(b Number) Number { return a.Add(b.Neg()) }

// Neg returns -a.
func (a Number) Neg() Number {
	if a.large != nil {
		return Number{large: new(big.Rat).Neg(a.large)}
	}
	return Number{num: -a.num, den: a.den}
}

// Abs returns a without its sign.
func (a Number) Abs() Number {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Mul returns a × b.
func (a Number) Mul(b Number) Number {
	if a.large == nil && b.large == nil {
		if a.den|b.den >= small {
			a.num, b.den = cancel(a.num, b.den)
			b.num, a.den = cancel(b.num, a.den)
		}
		num, numFits := product(a.num, b.num)
		den, denFits := product(a.den, b.den)
		if numFits && denFits {
			return Number{num: num, den: den}
		}
	}
	return FromRat(new(big.Rat).Mul(a.Rat(), b.Rat()))
}

// Quo returns a / b. It panics if b is zero.
func (a Number) Quo(b Number) Number {
	if b.large != nil || b.num == 0 {
		return FromRat(new(big.Rat).Quo(a.Rat(), b.Rat()))
	}
	return a.Mul(Number{num: b.den * int64(b.Sign()), den: max(b.num, -b.num)})
}

// Pow returns a to a power. It panics if that divides by zero.
func (a Number) Pow(power int) Number {
	switch {
	case power < 0:
		return Int(1).Quo(a.Pow(-power))
	case power == 0:
		return Int(1)
	case power == 1:
		return a
	case power%2 == 1:
		return a.Pow(power - 1).Mul(a)
	}
	return a.Mul(a).Pow(power / 2)
}

// Sqrt returns the root of a, which must not be negative. It is exact if the root
// is a fraction, and otherwise cut off after 100 bits or more.
func (a Number) Sqrt() Number {
	const precision = 100
	r := a.Rat()
	root := new(big.Int).Mul(r.Num(), r.Denom())
	root.Sqrt(root.Lsh(root, 2*precision))
	return FromRat(new(big.Rat).SetFrac(root, new(big.Int).Lsh(r.Denom(), precision)))
}

// Floor returns the largest whole number that is not above a.
func (a Number) Floor() Number {
	switch {
	case a.large != nil:
		return FromRat(new(big.Rat).SetInt(new(big.Int).Div(a.large.Num(), a.large.Denom())))
	case a.num%a.den < 0:
		return Int(a.num/a.den - 1)
	}
	return Int(a.num / a.den)
}

// Ceil returns the smallest whole number that is not below a.
func (a Number) Ceil() Number { return a.Neg().Floor().Neg() }

// Round returns the nearest whole number. Halves go away from zero.
func (a Number) Round() Number {
	return a.Abs().Add(Number{num: 1, den: 2}).Floor().Mul(Int(int64(a.Sign())))
}

// Sign returns -1, 0 or 1.
func (a Number) Sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return cmp.Compare(a.num, 0)
}

// Cmp returns the sign of a - b.
func (a Number) Cmp(b Number) int {
	if a.large != nil || b.large != nil {
		return a.Rat().Cmp(b.Rat())
	}
	if a.den == b.den || (a.num < 0) != (b.num < 0) {
		return cmp.Compare(a.num, b.num)
	}
	if a.num < 0 {
		a, b = b.Neg(), a.Neg()
	}
	leftHigh, leftLow := bits.Mul64(uint64(a.num), uint64(b.den))
	rightHigh, rightLow := bits.Mul64(uint64(b.num), uint64(a.den))
	return cmp.Or(cmp.Compare(leftHigh, rightHigh), cmp.Compare(leftLow, rightLow))
}

// Int64 returns a, and whether it is a whole number that fits.
func (a Number) Int64() (int64, bool) {
	if a.large != nil {
		return 0, false
	}
	if a.den == 1 {
		return a.num, true
	}
	return a.num / a.den, a.num%a.den == 0
}

// Float returns a float that is within two last places of a.
func (a Number) Float() float64 {
	if a.large != nil {
		nearest, _ := a.large.Float64()
		return nearest
	}
	return float64(a.num) / float64(a.den)
}

// Bits returns about how much storage a takes.
func (a Number) Bits() int {
	if a.large != nil {
		return a.large.Num().BitLen() + a.large.Denom().BitLen()
	}
	return bits.Len64(uint64(max(a.num, -a.num))) + bits.Len64(uint64(a.den))
}
