package elementary

import (
	"math"
	"testing"

	"example.com/hapax/cse/internal/native/prim"
)

// People take the floor of log10(1000), and compare gamma(5) with 24.
func TestWholeResultsAreExact(t *testing.T) {
	for _, format := range formats {
		run := map[string]func(x, y float64) float64{}
		for _, f := range functions {
			run[f.name] = compile(format, f.build)
		}
		limit := math.Ldexp(1, fractionBits(prim.NewBuilder(format))+1)
		expect := func(name string, x, y, want float64) {
			t.Helper()
			if got := run[name](x, y); got != want {
				t.Errorf("float%d: %s(%v, %v) = %v, want %v", format.Width(), name, x, y, got, want)
			}
		}
		for k := -149; k < 128; k++ {
			expect("log2", math.Ldexp(1, k), 0, float64(k))
		}
		for k := -37; k <= 38; k++ {
			expect("log10", math.Pow10(k), 0, float64(k))
		}
		for n, factorial := 1.0, 1.0; factorial < limit; n, factorial = n+1, factorial*n {
			expect("gamma", n, 0, factorial)
		}
		for n := 2.0; n < 256; n++ {
			expect("cbrt", -n*n*n, 0, -n)
			expect("pow", n*n, 0.5, n)
			expect("power 2 over 3", n*n*n, 0, n*n)
			for k, power := 0.0, 1.0; math.Abs(power) < limit; k, power = k+1, power*-n {
				expect("pow", -n, k, power)
				expect("pow", n, k, math.Abs(power))
			}
		}
	}
}

func TestSign(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	for _, format := range formats {
		sign := compile(format, func(b *builder, x, _ value) value { return Sign(b, x) })
		for _, c := range [][2]float64{{0, 0}, {minusZero, minusZero}, {format.Float(1), 1}, {-2, -1}, {math.Inf(-1), -1}, {math.NaN(), math.NaN()}} {
			if got := sign(c[0], 0); !sameNumber(got, c[1]) {
				t.Errorf("sign(%v) = %v", c[0], got)
			}
		}
	}
}

func TestCosineSharesTheWorkOfSine(t *testing.T) {
	count := func(functions ...func(*builder, value) value) (operations int) {
		b := prim.NewBuilder(prim.Float64)
		var results []value
		for _, f := range functions {
			results = append(results, f(b, b.Input(0)))
		}
		for _, uses := range b.Finish(results...).Uses() {
			operations += int(min(uses, 1))
		}
		return operations
	}
	if sine, both := count(Sin), count(Sin, Cos); both > sine+6 {
		t.Errorf("a sine has %d nodes, and with its cosine %d", sine, both)
	}
}
