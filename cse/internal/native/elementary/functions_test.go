package elementary

import (
	"fmt"
	"math"

	"example.com/hapax/cse/internal/native/elementary/precise"
	"example.com/hapax/cse/internal/native/prim"
)

type number = precise.Real

// A function is one under test, with its oracle and the places where it is hard.
type function struct {
	name  string
	build func(b *builder, x, y value) value
	// limit gives the result where it is a zero, an infinity or NaN, as Go's library does.
	limit func(x, y float64) float64
	exact func(x, y number) number // the result everywhere else
	ulps  float64                  // the greatest error allowed
	floor float64                  // a smaller result is measured in the ulps of this number
	hard  []float64                // zeros, poles, and where the method or the result's range changes
	// second draws y, for a function of two values.
	second func(d *drawer, x float64) float64
}

func ofOne(name string, build func(*builder, value) value, limit func(float64) float64, exact func(number) number, hard ...float64) function {
	return function{
		name: name, ulps: 2, hard: hard,
		build: func(b *builder, x, _ value) value { return build(b, x) },
		limit: func(x, _ float64) float64 { return limit(x) },
		exact: func(x, _ number) number { return exact(x) },
	}
}

func (f function) special(floor float64) function {
	f.ulps, f.floor = 4, floor
	return f
}

var (
	expEdges = []float64{math.Ln2 / 2, 1.5 * math.Ln2, 17, 37, 40, 87, 88.72284, 89.415985, 103.97208, 708, 709.782712893384, 710.4758600739439, 745.1332191019411}
	logEdges = []float64{1, math.Sqrt2 / 2, math.Sqrt2, 2, math.E, 0x1p-126, 0x1p-1022}
	// The last two are the floats of each format that lie nearest to a multiple of π/2.
	angles = []float64{math.Pi / 6, math.Pi / 4, math.Pi / 2, math.Pi, 1.5 * math.Pi, 29 * math.Pi / 2, 161 * math.Pi / 2, 9206271 * math.Pi / 2,
		0x1p15, 0x1p40, 16367173 * 0x1p72, 6381956970095103 * 0x1p797}
	gammaEdges = []float64{0x1p-60, 0x1p-31, 0.5, 1, 1.4616321449683623, 2, 2.4570247382208006, 2.7476826467274127, 3, 3.14358088834998,
		7, 12, 34, 35, 35.0401, 41, 171, 171.6243769563027, 177, 184, 0x1p22, 0x1p51, 4.0850034e36, 2.5599833278516383e305}
)

var functions = append([]function{
	ofOne("cbrt", Cbrt, math.Cbrt, precise.Cbrt, logEdges...),
	ofOne("exp", Exp, farOut(math.Exp), precise.Exp, expEdges...),
	ofOne("expm1", Expm1, farOut(math.Expm1), saturated(precise.Expm1), expEdges...),
	ofOne("log", Log, math.Log, precise.Log, logEdges...),
	ofOne("log2", Log2, math.Log2, logTo(2), logEdges...),
	ofOne("log10", Log10, math.Log10, logTo(10), logEdges...),
	ofOne("log1p", Log1p, math.Log1p, precise.Log1p, 0x1p-53, 0x1p-24, 1-math.Sqrt2/2, math.Sqrt2-1, 1, 0x1p53),
	ofOne("sin", Sin, math.Sin, precise.Sin, angles...),
	ofOne("cos", Cos, math.Cos, precise.Cos, angles...),
	ofOne("tan", Tan, math.Tan, precise.Tan, angles...),
	ofOne("asin", Asin, math.Asin, precise.Asin, 0.5, 0.84, 1),
	ofOne("acos", Acos, math.Acos, precise.Acos, 0.5, 0.88, 1),
	ofOne("atan", Atan, math.Atan, precise.Atan, 0.55, 1, 1.557, 2),
	ofOne("sinh", Sinh, farOut(math.Sinh), precise.Sinh, append(expEdges, 1)...),
	ofOne("cosh", Cosh, farOut(math.Cosh), precise.Cosh, expEdges...),
	ofOne("tanh", Tanh, math.Tanh, saturated(precise.Tanh), 0.55, 0.625, 9, 19),
	ofOne("asinh", Asinh, math.Asinh, precise.Asinh, 0x1p-28, 0x1p-13, 0.35, 1, 0x1p62, 0x1p510),
	ofOne("acosh", Acosh, math.Acosh, precise.Acosh, 1, 1.06, math.Sqrt2, 0x1p62, 0x1p510),
	ofOne("atanh", Atanh, math.Atanh, precise.Atanh, 0x1p-28, 0x1p-13, 0.17, 1),
	ofOne("erf", Erf, math.Erf, saturated(precise.Erf), 1, 4, 6).special(0),
	ofOne("erfc", Erfc, farOut(math.Erfc), saturated(precise.Erfc), 0.5, 3, 9.2, 10, 26.5, 27.2).special(0),
	ofOne("gamma", Gamma, gamma, precise.Gamma, gammaEdges...).special(0),
	ofOne("loggamma", LogGamma, logGamma, precise.LogGamma, gammaEdges...).special(1),
	ofOne("digamma", Digamma, digamma, precise.Digamma, append(gammaEdges, 0.5040830082644554, 1000.8643)...).special(1),
	ofOne("trigamma", Trigamma, trigamma, precise.Trigamma, gammaEdges...).special(0),
	{name: "atan2", build: Atan2, limit: atan2, exact: precise.Atan2, ulps: 2, hard: logEdges, second: (*drawer).comparable},
	{name: "hypot", build: Hypot, limit: math.Hypot, exact: precise.Hypot, ulps: 2, hard: logEdges, second: (*drawer).comparable},
	{name: "mod", build: Mod, limit: mod, exact: number.Mod, ulps: 0.5, hard: logEdges, second: (*drawer).divisor},
	{name: "pow", build: Pow, limit: pow, exact: signedPow, ulps: 2, hard: logEdges, second: (*drawer).exponent},
}, constantPowers()...)

func constantPowers() (powers []function) {
	for denominator, numerators := range [][]float64{
		1: {-32, -5, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 31},
		2: {-9, -3, -1, 1, 3, 5, 21},
		3: {-8, -7, -5, -4, -2, -1, 1, 2, 4, 5, 7, 8, 95},
	} {
		for _, n := range numerators {
			y, exactY := n/float64(denominator), precise.New(n).Div(precise.New(float64(denominator)))
			powers = append(powers, ofOne(fmt.Sprintf("power %v over %d", n, denominator),
				func(b *builder, x value) value { return Pow(b, x, b.Const(y)) },
				func(x float64) float64 { return pow(x, y) },
				func(x number) number { return signedPow(x, exactY) }, logEdges...))
		}
	}
	return powers
}

// compile returns the function, as the interpreter runs it.
func compile(format prim.Format, build func(b *builder, x, y value) value) func(x, y float64) float64 {
	b := prim.NewBuilder(format)
	interpreter := prim.NewInterpreter(b.Finish(build(b, b.Input(0), b.Input(1))))
	return func(x, y float64) float64 {
		var out [1]float64
		interpreter.Run([]float64{x, y}, out[:])
		return out[0]
	}
}

// saturated spares f the arguments beyond 1000, where no float tells its values apart.
func saturated(f func(number) number) func(number) number {
	return func(x number) number {
		if math.Abs(x.Float64()) > 1000 {
			x = precise.New(math.Copysign(1000, x.Float64()))
		}
		return f(x)
	}
}

func logTo(base float64) func(number) number {
	return func(x number) number { return precise.Log(x).Div(precise.Log(precise.New(base))) }
}

func signedPow(x, y number) number {
	power := saturated(precise.Exp)(y.Mul(precise.Log(x.Abs())))
	if x.Sign() < 0 && y.Mod(precise.New(2)).Sign() != 0 {
		return power.Neg()
	}
	return power
}

// The functions below give limits where Go's library has none, differs from C's, or
// overflows too soon. Any ordinary number, such as 1, leaves the result to the oracle.

// farOut keeps f from overflowing or underflowing until well past where it should.
func farOut(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) > 10 {
			x /= 2
		}
		return f(x)
	}
}

func pow(x, y float64) float64 {
	if isOrdinary(x) && isOrdinary(y) && (x > 0 || y == math.Trunc(y)) {
		return 1
	}
	return math.Pow(x, y)
}

func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

func mod(x, y float64) float64 {
	rest := math.Mod(x, y)
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return rest
}

func gamma(x float64) float64 {
	if x != 0 && math.Abs(x) < 200 && !isNegativeWhole(x) {
		return 1
	}
	return math.Gamma(x)
}

func logGamma(x float64) float64 {
	switch {
	case x == 0 || isNegativeWhole(x):
		return math.Inf(1)
	case x == 1 || x == 2:
		return 0
	}
	return x
}

func digamma(x float64) float64 {
	switch {
	case x == 0:
		return -1 / x
	case isNegativeWhole(x):
		return math.NaN()
	}
	return x
}

func trigamma(x float64) float64 {
	switch {
	case math.IsInf(x, -1):
		return math.NaN()
	case x == 0 || isNegativeWhole(x):
		return math.Inf(1)
	case math.IsInf(x, 1):
		return 0
	}
	return x
}

func isNegativeWhole(x float64) bool { return x < 0 && x == math.Trunc(x) }

func isOrdinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }
