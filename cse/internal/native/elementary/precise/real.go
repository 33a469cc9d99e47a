// Package precise computes the elementary and special functions to about 150 bits,
// slowly, by their series. The coefficient generator fits its polynomials to these
// values, and the tests measure errors against them.
//
// Arguments are finite and lie within each function's domain.
package precise

import (
	"math/big"
)

// precision is the number of bits that a Real starts with.
const precision = 256

// A Real is a floating-point number that never changes. The result of an operation
// has as many bits as the longer operand.
type Real struct{ f *big.Float }

var (
	zero = New(0)
	half = New(0.5)
	one  = New(1)
	two  = New(2)
)

// New returns x as a Real.
func New(x float64) Real { return Real{big.NewFloat(x).SetPrec(precision)} }

func integer(n int) Real { return New(float64(n)) }

func (x Real) withBits(bits uint) Real { return Real{new(big.Float).SetPrec(bits).Set(x.f)} }

// Add returns x + y.
func (x Real) Add(y Real) Real { return Real{new(big.Float).Add(x.f, y.f)} }

// Sub returns x - y.
func (x Real) Sub(y Real) Real { return Real{new(big.Float).Sub(x.f, y.f)} }

// Mul returns x * y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div returns x / y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// over returns x / n, faster than Div does.
func (x Real) over(n int) Real { return x.Div(Real{big.NewFloat(float64(n))}) }

// Neg returns -x.
func (x Real) Neg() Real { return Real{new(big.Float).Neg(x.f)} }

// Abs returns |x|.
func (x Real) Abs() Real { return Real{new(big.Float).Abs(x.f)} }

// Square returns x * x.
func (x Real) Square() Real { return x.Mul(x) }

// Sqrt returns the square root of x.
func (x Real) Sqrt() Real { return Real{new(big.Float).Sqrt(x.f)} }

// Scale returns x * 2^n.
func (x Real) Scale(n int) Real { return Real{new(big.Float).SetMantExp(x.f, n)} }

// Exponent returns the e for which 2^(e-1) <= |x| < 2^e, or 0 for zero.
func (x Real) Exponent() int { return x.f.MantExp(nil) }

// Sign returns -1, 0 or 1.
func (x Real) Sign() int { return x.f.Sign() }

// Less reports whether x < y.
func (x Real) Less(y Real) bool { return x.f.Cmp(y.f) < 0 }

// Floor returns the greatest whole number that is at most x.
func (x Real) Floor() Real {
	n, accuracy := x.f.Int(nil)
	if accuracy == big.Above {
		n.Sub(n, big.NewInt(1))
	}
	return Real{new(big.Float).SetPrec(x.f.Prec()).SetInt(n)}
}

// Mod returns x modulo y, with the sign of y. It is exact for float64 operands.
func (x Real) Mod(y Real) Real {
	x = x.withBits(x.f.Prec() + uint(max(0, x.Exponent()-y.Exponent())))
	return x.Sub(x.Div(y).Floor().Mul(y))
}

// Round returns x with only the given number of bits.
func (x Real) Round(bits uint, mode big.RoundingMode) Real {
	return Real{new(big.Float).SetMode(mode).SetPrec(bits).Set(x.f)}.withBits(precision)
}

// Float64 returns the float64 nearest to x.
func (x Real) Float64() float64 {
	nearest, _ := x.f.Float64()
	return nearest
}

// series returns first + next(1) + next(2) + ..., up to a term too small to matter.
func series(first Real, next func(n int) Real) Real {
	sum := first
	for n := 1; ; n++ {
		term := next(n)
		if term.Sign() == 0 || term.Exponent() < sum.Exponent()-int(sum.f.Prec()) {
			return sum
		}
		sum = sum.Add(term)
	}
}
