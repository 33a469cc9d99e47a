package graph

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// The polygamma functions are the derivatives of log Γ: digamma is the first, and
// trigamma the second. Few targets have them. All are computed in the same way: ten
// steps of the recurrence reach an argument z at which the asymptotic series is good
// to the last digit, and a negative argument is reflected to 1 - x.

const recurrenceSteps = 10

// bernoulli has the Bernoulli numbers B(2), B(4) and so on, as fractions.
var bernoulli = [][2]int64{{1, 6}, {-1, 30}, {1, 42}, {-1, 30}, {5, 66}, {-691, 2730}, {7, 6}, {-3617, 510}, {43867, 798}}

// seriesCoefficients returns B(2k) (2k + order - 1)!/(2k)!, for k from 1.
func seriesCoefficients(order int64) (coefficients []*big.Rat) {
	for i, b := range bernoulli {
		twoK := int64(2*i + 2)
		ratio := new(big.Rat).SetFrac(new(big.Int).MulRange(1, twoK+order-1), new(big.Int).MulRange(1, twoK))
		coefficients = append(coefficients, ratio.Mul(ratio, big.NewRat(b[0], b[1])))
	}
	return coefficients
}

// lowPolygamma is digamma, of order 0, or trigamma, of order 1.
type lowPolygamma struct {
	order  int64
	series []float64
}

func newLowPolygamma(order int64) lowPolygamma {
	p := lowPolygamma{order: order}
	for i, b := range bernoulli { // as seriesCoefficients, whose big numbers would slow every start-up
		p.series = append(p.series, float64(b[0])/float64(b[1]*[...]int64{int64(2*i + 2), 1}[order]))
	}
	return p
}

func (p lowPolygamma) value(a, _, _ float64) float64 {
	x, turn := a, math.Pi*(a-math.Round(a))
	if a < 0 {
		x = 1 - a
	}
	z, tail := x+recurrenceSteps, 0.0
	for i := len(p.series) - 1; i >= 0; i-- {
		tail = (tail + p.series[i]) / z / z
	}
	y := [...]float64{math.Log(z) - 0.5/z - tail, (1 + 0.5/z + tail) / z}[p.order]
	for k := 0.0; k > -recurrenceSteps; k-- {
		u := 1 / (x - k) // unlike adding 0, this keeps the sign of a zero
		y += [...]float64{-u, u * u}[p.order]
	}
	switch {
	case !(a < 0):
		return y
	case p.order == 1:
		return math.Pow(math.Pi/math.Sin(turn), 2) - y
	case turn == 0:
		return math.NaN()
	}
	return y - math.Pi/math.Tan(turn)
}

// helpers spells value in each target. The templates share three formulas, in which
// a call is written @f(x): ASYMPTOTIC in z and v = 1/z, STEP in u, and REFLECTED in r.
func (p lowPolygamma) helpers() Spellings {
	tail := ""
	for _, coefficient := range p.series {
		tail += fmt.Sprintf("v*v*(%.17e + ", coefficient)
	}
	tail = strings.TrimSuffix(tail, " + ") + strings.Repeat(")", len(p.series))
	// At a pole r is 0, and r/r makes digamma NaN.
	formulas := []string{"ASYMPTOTIC", "@log(z) - 0.5*v - " + tail, "STEP", "y - u", "REFLECTED", "y - r/r*PI/@tan(PI*r)"}
	if p.order == 1 {
		formulas = []string{"ASYMPTOTIC", "v*(1.0 + 0.5*v + " + tail + ")", "STEP", "y + u*u", "REFLECTED", "PI*PI/@sin(PI*r)/@sin(PI*r) - y"}
	}
	spell := func(template string, replacements ...string) string {
		for pair := range slices.Chunk(slices.Concat(formulas, []string{"PI", "3.141592653589793e0"}, replacements), 2) {
			template = strings.ReplaceAll(template, pair[0], pair[1])
		}
		return template
	}
	pole := [...]string{"math.nan if a < 0 else -math.copysign(math.inf, a)", "math.nan if a == -math.inf else math.inf"}[p.order]
	return Spellings{
		C: spell(`const @real x = a < 0 ? 1 - a : a, z = x + 10, v = 1/z, r = a - @floor(a + 0.5);
@real y = ASYMPTOTIC;
for (int k = 0; k > -10; k--) {
	const @real u = 1/(x - k);
	y = STEP;
}
return a < 0 ? REFLECTED : y;`),
		Go: spell(`x := float64(a)
r := x - math.Round(x)
if a < 0 {
	x = 1 - x
}
z := x + 10
v := 1 / z
y := ASYMPTOTIC
for k := 0.0; k > -10; k-- {
	u := 1 / (x - k)
	y = STEP
}
if a < 0 {
	y = REFLECTED
}
return @real(y)`, "@log", "math.Log", "@tan", "math.Tan", "@sin", "math.Sin"),
		Rust: spell(`let a = a as f64;
let x = if a < 0.0 { 1.0 - a } else { a };
let (z, r) = (x + 10.0, a - a.round());
let v = 1.0/z;
let mut y = ASYMPTOTIC;
for k in 0..10 {
	let u = 1.0/(x - (-k) as f64);
	y = STEP;
}
(if a < 0.0 { REFLECTED } else { y }) as @real`, "@log", "f64::ln", "@tan", "f64::tan", "@sin", "f64::sin"),
		Fortran: spell(`@real :: x, z, v, r, u
integer :: k
x = merge(1 - a, a, a < 0)
z = x + 10
v = 1/z
r = a - anint(a)
y = real(ASYMPTOTIC, kind(y))
do k = 0, -9, -1
	u = 1/(x - k)
	y = STEP
end do
if (a < 0) y = real(REFLECTED, kind(y))`, "@log", "log", "@tan", "tan", "@sin", "sin", "e0", "d0", "e-0", "d-0", "e+0", "d+0", "v*v*(", "&\n\tv*v*("),
		Python: spell(`if a <= 0 and (a == -math.inf or a == math.floor(a)):
	return `+pole+`
x = 1 - a if a < 0 else a
z = x + 10
v = 1/z
y = ASYMPTOTIC
for k in range(10):
	u = 1/(x + k)
	y = STEP
if a < 0:
	r = math.remainder(a, 1)
	y = REFLECTED
return y`, "@", "math."),
		Matlab: spell(`x = a;
x(a < 0) = 1 - a(a < 0);
z = x + 10;
v = 1/z;
y = ASYMPTOTIC;
for k = 0:-1:-9
	u = 1/(x - k);
	y = STEP;
end
r = a - round(a);
reflected = REFLECTED;
y(a < 0) = reflected(a < 0);`, "@", "", "*", ".*", "/", "./"),
	}
}

// MaxPolygammaOrder is the highest order at which the series keeps twelve digits.
const MaxPolygammaOrder = 8

// Polygamma returns the derivative of digamma of the given order. From the second on
// it is a formula, so that every target has it and it can be differentiated in turn.
func (g *Graph) Polygamma(order int64, argument ID) ID {
	a := term{g, argument}
	if order < 2 {
		return a.then([]Op{Digamma, Trigamma}[order]).id
	}
	exact := func(r *big.Rat) term { return term{g, g.Number(r, false)} }
	factorial := func(n int64) term { return exact(new(big.Rat).SetInt(new(big.Int).MulRange(1, n))) }
	isNegative, one := a.with(Less, a.number(0)), a.number(1)
	x := isNegative.pick(one.minus(a), a)

	const steps = 2 * recurrenceSteps // the series of higher orders start later
	v, coefficients := x.plus(a.number(steps)).inverse(), seriesCoefficients(order)
	tail := exact(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		tail = exact(coefficients[i]).plus(v.squared().times(tail))
	}
	sum := v.with(Pow, a.number(order+1)).over(a.number(2))
	for k := range int64(steps) {
		sum = sum.plus(x.plus(a.number(k)).inverse().with(Pow, a.number(order+1)))
	}
	size := factorial(order - 1).plus(v.squared().times(tail)).times(v.with(Pow, a.number(order))).plus(factorial(order).times(sum))

	pi := term{g, g.Constant(Pi)}
	turn := pi.times(a.minus(a.plus(exact(big.NewRat(1, 2))).then(Floor)))
	reflected := size.plus(pi.with(Pow, a.number(order+1)).times(cotangentDerivative(order, turn.then(Tan).inverse()))).then(Neg)
	if order%2 == 0 {
		size = size.then(Neg)
	}
	return isNegative.pick(reflected, size).id
}

// cotangentDerivative returns a derivative of the cotangent, as a polynomial in its value c.
func cotangentDerivative(order int64, c term) term {
	coefficients := []int64{0, 1}
	for range order { // the derivative of c is -(1 + c²)
		next := make([]int64, len(coefficients)+1)
		for power := 1; power < len(coefficients); power++ {
			next[power-1] -= int64(power) * coefficients[power]
			next[power+1] -= int64(power) * coefficients[power]
		}
		coefficients = next
	}
	sum := c.number(coefficients[order+1])
	for power := order; power >= 0; power-- {
		if sum = sum.times(c); coefficients[power] != 0 {
			sum = sum.plus(c.number(coefficients[power]))
		}
	}
	return sum
}
