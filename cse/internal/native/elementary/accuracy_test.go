package elementary

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/native/elementary/precise"
	"example.com/hapax/cse/internal/native/prim"
)

var samples = flag.Int("samples", 200, "random arguments for each function and format")

var formats = []prim.Format{prim.Float64, prim.Float32}

func round(format prim.Format, x float64) float64 { return format.Float(format.Bits(x)) }

// eachFunction runs a subtest for each function and format.
func eachFunction(t *testing.T, test func(t *testing.T, c *checker)) {
	for _, f := range functions {
		for _, format := range formats {
			t.Run(fmt.Sprintf("%s/float%d", f.name, format.Width()), func(t *testing.T) {
				test(t, &checker{t: t, function: f, format: format, run: compile(format, f.build)})
			})
		}
	}
}

func TestRandomArguments(t *testing.T) {
	eachFunction(t, func(t *testing.T, c *checker) {
		d := &drawer{rand.New(rand.NewPCG(1, 2)), c.format}
		for range *samples {
			c.check(d.arguments(c.function))
		}
		t.Logf("worst error %.2f ulp", c.worst)
	})
}

func TestHardArguments(t *testing.T) {
	eachFunction(t, func(_ *testing.T, c *checker) {
		for _, x := range c.hard {
			for _, step := range []int64{-1, 0, 1} {
				near := c.format.Float(c.format.Bits(x) + uint64(step))
				c.check(near, 700)
				c.check(-near, 3)
			}
		}
	})
}

func TestSpecialValues(t *testing.T) {
	eachFunction(t, func(_ *testing.T, c *checker) {
		specials := specialValues(c.format)
		seconds := specials
		if c.second == nil {
			seconds = []float64{1}
		}
		for _, x := range specials {
			for _, y := range seconds {
				c.check(x, y)
			}
		}
	})
}

func specialValues(format prim.Format) []float64 {
	infinity := format.Bits(math.Inf(1))
	// NaNs with every bit set, or only the lowest, test that no payload becomes a number.
	specials := []float64{math.NaN(), format.Float(format.Ones()), format.Float(infinity + 1)}
	for _, x := range []float64{0, format.Float(1), 0.5, 1, 2, 3, format.Float(infinity - 1), math.Inf(1)} {
		specials = append(specials, x, -x)
	}
	return specials
}

// A checker compares one function, in one format, with its oracle.
type checker struct {
	t *testing.T
	function
	format prim.Format
	run    func(x, y float64) float64
	worst  float64
}

func (c *checker) check(x, y float64) {
	c.t.Helper()
	x, y = round(c.format, x), round(c.format, y)
	got, want := c.run(x, y), c.limit(x, y)
	if isOrdinary(want) {
		exact := precise.New(want)
		if isOrdinary(x) && isOrdinary(y) {
			exact = c.exact(precise.New(x), precise.New(y))
		}
		want = round(c.format, exact.Float64())
		if isFinite(got) && isFinite(want) && (math.Signbit(got) == math.Signbit(want) || c.floor > 0) {
			ulps := math.Abs(precise.New(got).Sub(exact).Scale(-ulpExponent(c.format, exact, c.floor)).Float64())
			if c.worst = max(c.worst, ulps); ulps > c.ulps {
				c.t.Fatalf("at %v, %v: got %v, want %v: %.3f ulp", x, y, got, want, ulps)
			}
			return
		}
	}
	if !sameNumber(got, want) {
		c.t.Errorf("at %v, %v: got %v, want %v", x, y, got, want)
	}
}

func isFinite(x float64) bool { return x-x == 0 }

// ulpExponent returns the logarithm to base 2 of the ulp of x, or of floor if that is larger.
func ulpExponent(format prim.Format, x number, floor float64) int {
	b := prim.NewBuilder(format)
	least := precise.New(max(floor, math.Ldexp(1, 1-exponentBias(b))))
	if x.Abs().Less(least) {
		x = least
	}
	return x.Exponent() - 1 - fractionBits(b)
}

// A drawer draws random arguments.
type drawer struct {
	*rand.Rand
	format prim.Format
}

func (d *drawer) arguments(f function) (x, y float64) {
	switch d.IntN(5) {
	case 0:
		x = d.anyFloat()
	case 1:
		x = d.signed(math.Exp2(d.between(-60, 45)))
	case 2:
		x = d.between(-1, 1) * math.Exp2(float64(d.IntN(8)))
	default:
		x = d.signed(f.hard[d.IntN(len(f.hard))] * d.nearOne())
	}
	if x = round(d.format, x); f.second == nil {
		return x, 1
	}
	return x, round(d.format, f.second(d, x))
}

func (d *drawer) anyFloat() float64            { return d.format.Float(d.Uint64() & d.format.Ones()) }
func (d *drawer) between(a, b float64) float64 { return a + (b-a)*d.Float64() }
func (d *drawer) signed(x float64) float64     { return x * float64(1-2*d.IntN(2)) }

// nearOne differs from 1 by a tenth or so half the time, and otherwise by anything down to an ulp.
func (d *drawer) nearOne() float64 {
	width := float64(d.format.Width())
	return 1 + d.between(-0.2, 0.2)*math.Exp2(min(0, d.between(-0.8*width, 0.8*width)))
}

// comparable draws a number that is mostly of about the size of x.
func (d *drawer) comparable(x float64) float64 {
	if d.IntN(5) == 0 {
		return d.anyFloat()
	}
	return d.signed(x * math.Exp2(d.between(-3, 3)))
}

// divisor draws a number that often goes into x nearly a whole number of times.
func (d *drawer) divisor(x float64) float64 {
	if d.IntN(2) == 0 {
		return d.comparable(x)
	}
	return d.signed(x / math.Round(math.Exp2(d.between(0, float64(d.format.Width())))))
}

// exponent draws a y for which x^y spans the format's whole range, and a little more.
func (d *drawer) exponent(x float64) float64 {
	y := d.between(-1, 1) * [...]float64{1100, 160}[d.format] / math.Log2(math.Abs(x))
	switch d.IntN(4) {
	case 0:
		return d.between(-4, 4)
	case 1:
		return math.Round(y)
	}
	return y
}
