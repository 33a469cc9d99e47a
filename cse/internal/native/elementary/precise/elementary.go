package precise

import (
	"math"
	"sync"
)

// longPi has enough bits to reduce any float64 modulo π. It comes from Machin's formula.
var longPi = sync.OnceValue(func() Real {
	unit := one.withBits(1024 + 2*precision)
	return oddSeries(unit.over(5), -1).Scale(4).Sub(oddSeries(unit.over(239), -1).Scale(2))
})

var ln2 = sync.OnceValue(func() Real { return oddSeries(one.over(3), 1).Scale(1) })

// Pi returns π.
func Pi() Real { return longPi().withBits(precision) }

// Quadrants returns x / (π/2) modulo 4, for any |x| below 2^1024.
func Quadrants(x Real) Real { return x.Div(longPi()).Scale(1).Mod(New(4)).withBits(2 * precision) }

// oddSeries returns x + sign x³/3 + x⁵/5 + ..., which is atanh x or, if sign is -1, atan x.
func oddSeries(x Real, sign int) Real {
	power, step := x, x.Square().over(sign)
	return series(x, func(n int) Real {
		power = power.Mul(step)
		return power.over(2*n + 1)
	})
}

// Exp returns e^x, for |x| below a billion.
func Exp(x Real) Real {
	k := math.Round(x.Float64() / math.Ln2)
	return Expm1(x.Sub(New(k).Mul(ln2()))).Add(one).Scale(int(k))
}

// Expm1 returns e^x - 1.
func Expm1(x Real) Real {
	if half.Less(x.Abs()) {
		return Exp(x).Sub(one)
	}
	term := x
	return series(x, func(n int) Real {
		term = term.Mul(x).over(n + 1)
		return term
	})
}

// Log returns the natural logarithm of x.
func Log(x Real) Real {
	k := x.Mul(New(math.Sqrt2)).Exponent() - 1
	return Log1p(x.Scale(-k).Sub(one)).Add(integer(k).Mul(ln2()))
}

// Log1p returns log(1 + x).
func Log1p(x Real) Real {
	if half.Less(x.Abs()) {
		return Log(x.Add(one))
	}
	return oddSeries(x.Div(x.Add(two)), 1).Scale(1)
}

// Pow returns x^y, for a positive x.
func Pow(x, y Real) Real { return Exp(y.Mul(Log(x))) }

// Cbrt returns the cube root of x.
func Cbrt(x Real) Real {
	if x.Sign() == 0 {
		return x
	}
	return Pow(x.Abs(), one.over(3)).over(x.Sign())
}

// Sin returns the sine of x.
func Sin(x Real) Real {
	if one.Less(x.Abs()) {
		return sinQuadrants(Quadrants(x))
	}
	term, step := x, x.Square().Neg()
	return series(x, func(n int) Real {
		term = term.Mul(step).over(2 * n * (2*n + 1))
		return term
	})
}

// Cos returns the cosine of x.
func Cos(x Real) Real { return sinQuadrants(Quadrants(x).Add(one)) }

// sinQuadrants returns sin(q π/2), as sin 3r = 3 sin r - 4 sin³ r for a small r.
func sinQuadrants(q Real) Real {
	halfTurns := q.Add(one).Scale(-1).Floor()
	s := Sin(q.Sub(halfTurns.Scale(1)).withBits(precision).Mul(Pi()).over(6))
	s = s.Mul(New(3).Sub(s.Square().Scale(2)))
	if halfTurns.Mod(two).Sign() != 0 {
		return s.Neg()
	}
	return s
}

// Tan returns the tangent of x.
func Tan(x Real) Real { return Sin(x).Div(Cos(x)) }

// Atan returns the inverse tangent of x. It halves the angle until the series is quick.
func Atan(x Real) Real {
	if New(0.125).Less(x.Abs()) {
		return Atan(x.Div(Hypot(x, one).Add(one))).Scale(1)
	}
	return oddSeries(x, -1)
}

// Atan2 returns the angle of the point (x, y), which is not the origin.
func Atan2(y, x Real) Real {
	if x.Sign() >= 0 {
		return Atan(y.Div(Hypot(x, y).Add(x))).Scale(1)
	}
	if y.Sign() < 0 {
		return Atan2(y.Neg(), x).Neg()
	}
	return Pi().Sub(Atan2(y, x.Neg()))
}

// Hypot returns the square root of x² + y².
func Hypot(x, y Real) Real { return x.Square().Add(y.Square()).Sqrt() }

// Asin returns the inverse sine of x.
func Asin(x Real) Real { return Atan2(x, one.Sub(x.Square()).Sqrt()) }

// Acos returns the inverse cosine of x.
func Acos(x Real) Real { return Atan2(one.Sub(x.Square()).Sqrt(), x) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x Real) Real { return Expm1(x).Sub(Expm1(x.Neg())).Scale(-1) }

// Cosh returns the hyperbolic cosine of x.
func Cosh(x Real) Real { return Exp(x).Add(Exp(x.Neg())).Scale(-1) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x Real) Real { return Sinh(x).Div(Cosh(x)) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x Real) Real {
	if x.Sign() < 0 {
		return Asinh(x.Neg()).Neg()
	}
	return Log1p(x.Add(x.Square().Div(Hypot(x, one).Add(one))))
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x Real) Real { return Asinh(x.Square().Sub(one).Sqrt()) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x Real) Real { return Log1p(x).Sub(Log1p(x.Neg())).Scale(-1) }
