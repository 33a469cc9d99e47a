package precise

import (
	"math/big"
	"sync"
)

// erfcFrom is where the continued fraction for erfc takes over from the series for erf.
var erfcFrom = New(7)

// Erf returns the error function of x.
func Erf(x Real) Real {
	if erfcFrom.Less(x.Abs()) {
		return one.Sub(Erfc(x))
	}
	term, step := x, x.Square().Scale(1)
	sum := series(x, func(n int) Real {
		term = term.Mul(step).over(2*n + 1)
		return term
	})
	return sum.Scale(1).Div(gaussianDivisor(x))
}

// Erfc returns 1 - erf x.
func Erfc(x Real) Real {
	switch {
	case !erfcFrom.Less(x.Abs()):
		return one.Sub(Erf(x))
	case x.Sign() < 0:
		return two.Sub(Erfc(x.Neg()))
	}
	fraction := x // Laplace's continued fraction, from the inside out
	for n := 120; n > 0; n-- {
		fraction = x.Add(integer(n).Scale(-1).Div(fraction))
	}
	return one.Div(fraction.Mul(gaussianDivisor(x)))
}

// gaussianDivisor returns √π e^(x²).
func gaussianDivisor(x Real) Real { return Pi().Sqrt().Mul(Exp(x.Square())) }

// The gamma functions step up by their recurrences to asymptoticFrom, where
// Stirling's series is good to 160 bits. Negative arguments are reflected.
var asymptoticFrom = New(40)

// bernoulli holds the Bernoulli numbers B2, B4, ..., by the Akiyama–Tanigawa algorithm.
var bernoulli = sync.OnceValue(func() (even []Real) {
	var row [51]big.Rat
	for m := range row {
		row[m].SetFrac64(1, int64(m+1))
		for j := m; j > 0; j-- {
			row[j-1].Sub(&row[j-1], &row[j]).Mul(&row[j-1], big.NewRat(int64(j), 1))
		}
		if m > 0 && m%2 == 0 {
			even = append(even, Real{new(big.Float).SetPrec(precision).SetRat(&row[0])})
		}
	}
	return even
})

// bernoulliSum returns the sum of B_k / (divisor(k) x^k) over even k > 0.
func bernoulliSum(x Real, divisor func(k int) int) Real {
	sum, power, step := zero, one, one.Div(x.Square())
	for i, b := range bernoulli() {
		power = power.Mul(step)
		sum = sum.Add(b.Mul(power).over(divisor(2*i + 2)))
	}
	return sum
}

func sinPi(x Real) Real { return sinQuadrants(x.Scale(1)) }

// LogGamma returns log |Γ(x)|.
func LogGamma(x Real) Real {
	if x.Sign() < 0 {
		return Log(Pi().Div(sinPi(x).Abs())).Sub(LogGamma(one.Sub(x)))
	}
	product := one
	for ; x.Less(asymptoticFrom); x = x.Add(one) {
		product = product.Mul(x)
	}
	remainder := x.Mul(bernoulliSum(x, func(k int) int { return k * (k - 1) }))
	return x.Sub(half).Mul(Log(x)).Sub(x).Add(remainder).Add(Log(Pi().Scale(1).Sqrt().Div(product)))
}

// Gamma returns Γ(x).
func Gamma(x Real) Real {
	if x.Sign() < 0 && sinPi(x).Sign() < 0 {
		return Exp(LogGamma(x)).Neg()
	}
	return Exp(LogGamma(x))
}

// Digamma returns the derivative of LogGamma.
func Digamma(x Real) Real {
	if x.Sign() < 0 {
		return Digamma(one.Sub(x)).Sub(Pi().Mul(sinPi(x.Add(half))).Div(sinPi(x)))
	}
	steps := zero
	for ; x.Less(asymptoticFrom); x = x.Add(one) {
		steps = steps.Add(one.Div(x))
	}
	return Log(x).Sub(half.Div(x)).Sub(bernoulliSum(x, func(k int) int { return k })).Sub(steps)
}

// Trigamma returns the derivative of Digamma.
func Trigamma(x Real) Real {
	if x.Sign() < 0 {
		return Pi().Div(sinPi(x)).Square().Sub(Trigamma(one.Sub(x)))
	}
	steps := zero
	for ; x.Less(asymptoticFrom); x = x.Add(one) {
		steps = steps.Add(one.Div(x.Square()))
	}
	return one.Add(half.Div(x)).Add(bernoulliSum(x, func(int) int { return 1 })).Div(x).Add(steps)
}
