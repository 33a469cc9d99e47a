package optimize

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

// padding is a result of about 3,000 operations, with much to gain, in inputs of its own.
var padding = "; padding = " + strings.Join(determinant([]int{0, 1, 2, 3, 4, 5}, 6), " + ")

func TestSafeKeepsRange(t *testing.T) {
	for _, c := range []struct {
		text    string
		float32 bool
		at      point
	}{
		{"F = G*m1/r*m2/r; U = -G*m1/r*m2", true, point{"G": 6.674e-11, "m1": 1.989e30, "m2": 5.972e24, "r": 1.496e11}},
		{"F = 6.674e-11*m1/r*m2/r; U = -6.674e-11*m1/r*m2", true, point{"m1": 1.989e30, "m2": 5.972e24, "r": 1.496e11}},
		{
			"r1 = k1*O*O2*M; r2 = k2*H*O2*M; r3 = k3*NO*N2*M; r4 = k1*H*N2*M", true,
			point{"k1": 6e-34, "k2": 5e-32, "k3": 1e-31, "O": 1e5, "H": 1e3, "NO": 1e9, "O2": 1.5e19, "N2": 2e19, "M": 2.5e19},
		},
		{"ax = G*M/r**2*x/r; ay = G*M/r**2*y/r; az = G*M/r**2*z/r", true, point{"G": 6.674e-11, "M": 1.989e30, "r": 2.5e13, "x": 1e13, "y": 2e13, "z": 1e12}},
		{"y = 1e-30*a + 1e20*b; u = 1e-30*a*c + 1e-30*c", true, point{"a": 1e30, "b": 1e-20, "c": 1e20}},
		{"d = exp(x)/(1+exp(x))/(1+exp(x))", true, point{"x": 53}},
		{"d = exp(x)/(1+exp(x))/(1+exp(x))", false, point{"x": 600}},
		{"d = exp(x)/(1+exp(x))/(1+exp(x)); u = exp(x)**3*a + exp(x)**3*b", false, point{"x": 600}},
		{"y = tanh(x)/cosh(x)/cosh(x) + sinh(x)/cosh(x)*sinh(x)/cosh(x)", false, point{"x": 400}},
		{"y = exp(a)*exp(-b)*exp(c); u = exp(a)*exp(-d)*exp(c)", false, point{"a": 500, "b": 500, "c": 500, "d": 400}},
		{"y = A*exp(-x)*a*b; u = B*exp(-x)*a*b; v = C*exp(-x)*a*b", false, point{"x": 700, "A": 1e30, "B": 1e31, "C": 1e32, "a": 1e-12, "b": 1e-15}},
		{"_e = exp(2*x); y = ((_e/_e + exp(x)/_e)/exp(x))**2", false, point{"x": 315}},
		{"_s = exp(-x)*exp(x) + 0.1*exp(x); y = _s*_s*a + _s*_s", false, point{"x": -610, "a": 1}},
		{"y = gamma(n)/gamma(k)/gamma(m); u = a/gamma(k)/gamma(m)", false, point{"n": 170, "k": 120, "m": 110, "a": 1e300}},
		{"_m = Max(Abs(a), Abs(b), Abs(c)); y = _m*sqrt(a/_m*(a/_m) + (b/_m)**2 + (c/_m)**2)", false, point{"a": 3e200, "b": 4e200, "c": 4e200}},
		{"_m = Abs(a*p) + Abs(b*p); y = _m*sqrt((a*p/_m)**2 + (b*p/_m)**2)", false, point{"a": 3e200, "b": 4e200, "p": 2}},
		{"y = (a/m)**2 + (b/m)**2 + (c/m)**2", false, point{"a": 3e-200, "b": 4e-200, "c": 4e-200, "m": 1e-200}},
		{"F = G*m1/r*m2/r; U = -G*m1/r*m2", false, point{"G": 1e-11, "m1": 1e200, "m2": 1e200, "r": 1e170}},
	} {
		for _, more := range []string{gain, padding} {
			options := Options{Float32: c.float32}
			if more == gain {
				options.Effort = 1
			}
			g, before, after := optimised(t, c.text+more, options)
			if slices.Equal(before, after) {
				t.Fatalf("%s: nothing was optimised", c.text)
			}
			want, got := valuesAt(g, before, c.at, c.float32), valuesAt(g, after, c.at, c.float32)
			for i := range len(before) - 1 {
				if w := want[before[i]]; (i == 0 || !math.IsInf(w, 0) && !math.IsNaN(w)) && !(math.Abs(got[after[i]]-w) <= 1e-5*math.Abs(w)) {
					t.Errorf("%s: result %d is %g, want %g", c.text, i, got[after[i]], w)
				}
			}
		}
	}
}

// With positive inputs these cancel nothing, so results can be compared by their ratio.
var positive = []string{
	"@P + @Q", "@P*@Q", "@P/@Q", "@P*@Q*@R", "@P/@Q*@R/@Q", "@P*@Q + @R*@Q", "@P/@R + @Q/@R", "(@P/@Q)**2", "@P*(@Q + @R)/@S",
	"3*@P*@R + @Q*@R*(2 + cos(u))", "sqrt(@P)*@Q", "@P/(1 + @P)/(1 + @P)", "@P**(-2)*@Q", "Max(@P, @Q)*@R", "@P*@P*@Q + @P*@R",
}

func TestRangeOfRandomPrograms(t *testing.T) {
	exponentials := "_a = exp(a); _b = exp(-a); _c = cosh(c); _d = exp(2*d); _x = exp(d)"
	for _, c := range []struct {
		name       string
		float32    bool
		prelude    string
		names      string
		draw       func(uniform float64) float64
		comfort    float64 // the input's values stay within this factor of 1
		difference float64
	}{
		{"float32", true, "", "a b c d x 1.5e-20 0.1", func(u float64) float64 { return math.Pow(10, 66*u-33) }, 1e33, 1e-4},
		{"exponents", false, exponentials, "_a _b _c _d _x 1e150 0.1", func(u float64) float64 { return 1300*u - 650 }, 1e290, 1e-11},
	} {
		random, compared, gains := rand.New(rand.NewPCG(1, 2)), 0, 0
		for seed := range uint64(400) {
			text := c.prelude + "\n" + randomProgramIn(seed, positive, strings.Fields(c.names))
			g, before, after := optimised(t, text+"gain = p*q + p*r", Options{Float32: c.float32, Effort: min(1, int(seed%8)/7)})
			if g.Count(after).Total() < g.Count(before).Total()-1 {
				gains++
			}
			cones := make([][]graph.ID, len(before)-1)
			for i := range cones {
				cones[i] = g.Needed(before[i : i+1])
			}
			for range 40 {
				at := point{"u": 1}
				for _, name := range []string{"a", "b", "c", "d", "x"} {
					at[name] = c.draw(random.Float64())
				}
				want, got := valuesAt(g, before, at, c.float32), valuesAt(g, after, at, c.float32)
				for i, cone := range cones {
					if slices.ContainsFunc(cone, func(id graph.ID) bool { return !(max(math.Abs(want[id]), 1/math.Abs(want[id])) < c.comfort) }) {
						continue
					}
					if compared++; !(math.Abs(got[after[i]]/want[before[i]]-1) < c.difference) {
						t.Fatalf("%s, seed %d:\n%s\nresult %d is %g, want %g, at %s", c.name, seed, text, i, got[after[i]], want[before[i]], describe(at))
					}
				}
			}
		}
		if compared < 10_000 || gains < 150 {
			t.Errorf("%s: only %d comparisons, and %d programs that gained", c.name, compared, gains)
		}
	}
}

func describe(at point) (text string) {
	for _, name := range slices.Sorted(maps.Keys(at)) {
		text += fmt.Sprintf("%s=%g ", name, at[name])
	}
	return text
}
