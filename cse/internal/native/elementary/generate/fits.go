package main

import "example.com/hapax/cse/internal/native/elementary/precise"

// A target returns what a polynomial should be at x, and the weight that turns an
// error in it into an error of the function that uses it.
type target func(x number) (value, weight number)

// A fit asks for the shortest polynomial whose weighted error is within a tolerance.
type fit struct {
	name, meaning string
	from          float64
	to, tolerance perFormat
	target        target
}

// A perFormat holds a setting for float64, then for float32.
type perFormat [2]float64

func both(x float64) perFormat { return perFormat{x, x} }

// roundings returns n times the greatest relative error of one rounding.
func roundings(n float64) perFormat { return perFormat{n * 0x1p-53, n * 0x1p-24} }

// Each interval has a margin for the rounding of the reduction that leads to it.
const (
	quarterPiSquared = 0.6225  // (π/4 + 0.003)²
	logRatioSquared  = 0.02944 // ((√2 - 1) / (√2 + 1))²
)

var fits = []fit{
	{"expTail", "(e^r - 1 - r) / r²", -0.3467, both(0.3467), roundings(0.3), func(r number) (_, _ number) {
		e := precise.Expm1(r)
		return e.Sub(r).Div(r.Square()), r.Square().Div(e)
	}},
	{"logTail", "(2 atanh s - 2s) / s³, in s²", 0, both(logRatioSquared), roundings(0.1), func(z number) (_, _ number) {
		value, weight := oddTail(precise.Atanh)(z)
		return value.Scale(1), weight.Scale(-1)
	}},
	{"wideLogTail", "(2 atanh s - 2s - 2s³/3) / s⁵, in s²", 0, both(logRatioSquared), perFormat{0x1p-66, 0x1p-34}, func(z number) (_, _ number) {
		value, weight := oddTail(precise.Atanh)(z)
		return value.Sub(one.Div(precise.New(3))).Div(z).Scale(1), weight.Mul(z).Scale(-1)
	}},
	{"inverseCbrtStep", "(1 - h)^(-1/3)", -0.105, both(0.105), perFormat{4e-7, 1e-4}, func(h number) (_, _ number) {
		root := precise.Cbrt(one.Sub(h))
		return one.Div(root), root
	}},
	{"sinTail", "(sin r - r) / r³, in r²", 0, both(quarterPiSquared), roundings(0.1), oddTail(precise.Sin)},
	{"cosTail", "(cos r - 1) / r², in r²", 0, both(quarterPiSquared), roundings(0.1), func(z number) (_, _ number) {
		c := precise.Cos(z.Sqrt())
		return c.Sub(one).Div(z), z.Div(c)
	}},
	{"atanTail", "(atan q - q) / q³, in q²", 0, both(0.3026), roundings(0.2), oddTail(precise.Atan)},
	{"asinTail", "(asin s - s) / s³, in s²", 0, both(0.25), roundings(0.2), oddTail(precise.Asin)},
	{"sinhTail", "(sinh x - x) / x³, in x²", 0, both(1), roundings(0.5), oddTail(precise.Sinh)},
	{"tanhTail", "(tanh x - x) / x³, in x²", 0, both(0.390625), roundings(0.5), oddTail(precise.Tanh)},
	{"erfTail", "erf(x) / x - 1, in x²", 0, both(1), roundings(0.5), func(z number) (_, _ number) {
		ratio := precise.Erf(z.Sqrt()).Div(z.Sqrt())
		return ratio.Sub(one), one.Div(ratio)
	}},
	{"logErfc", "log erfc(1 + d)", 0, perFormat{5, 3}, roundings(0.5), func(d number) (_, _ number) {
		// The least weight keeps the error small enough that its effect is linear.
		e := precise.Erfc(one.Add(d))
		return precise.Log(e), e.Add(precise.New(1e-6).Mul(e.Sqrt()))
	}},
	{"scaledErfc", "(1 + 2x) e^(x²) erfc(x) - 1, in (x - 3) / (x + 3)", -1, perFormat{0.81, 0.56}, roundings(0.3), func(t number) (_, _ number) {
		x := precise.New(3).Mul(one.Add(t)).Div(one.Sub(t))
		return one.Add(x.Scale(1)).Mul(precise.Exp(x.Square())).Mul(precise.Erfc(x)).Sub(one), one
	}},
	{"stirlingTail", "y (log Γ(y) - (y - ½) log y + y - ½ log 2π), in 1/y - ½", -0.5, both(0.5), roundings(0.05), inReciprocal(func(y number) (_, _ number) {
		leading := y.Sub(half).Mul(precise.Log(y)).Sub(y).Add(halfLogTwoPi())
		return precise.LogGamma(y).Sub(leading).Mul(y), one.Div(y)
	})},
	{"digammaTail", "y² (log y - 1/(2y) - ψ(y)), in 1/y - ½", -0.5, both(0.5), roundings(0.3), inReciprocal(func(y number) (_, _ number) {
		return precise.Log(y).Sub(half.Div(y)).Sub(precise.Digamma(y)).Mul(y.Square()), one.Div(y.Square())
	})},
	{"trigammaTail", "y² (y ψ'(y) - 1 - 1/(2y)), in 1/y - ½", -0.5, both(0.5), roundings(0.3), inReciprocal(func(y number) (_, _ number) {
		scaled := precise.Trigamma(y).Mul(y)
		return scaled.Sub(one).Sub(half.Div(y)).Mul(y.Square()), one.Div(scaled.Mul(y.Square()))
	})},
}

// oddTail is the P for which f(x) = x + x³ P(x²), weighted for the relative error of f.
func oddTail(f func(number) number) target {
	return func(z number) (_, _ number) {
		x := z.Sqrt()
		y, cube := f(x), x.Mul(z)
		return y.Sub(x).Div(cube), cube.Div(y)
	}
}

// inReciprocal turns a target in y >= 1 into one in 1/y - ½.
func inReciprocal(f target) target {
	return func(t number) (_, _ number) { return f(one.Div(t.Add(half))) }
}

func halfLogTwoPi() number { return precise.Log(precise.Pi().Scale(1)).Scale(-1) }
