package optimize

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The second result of each case, if any, tempts the optimiser to spoil the first.
func TestSafeKeepsWhatCancellationLeaves(t *testing.T) {
	ones := point{"a": 1, "b": 1, "c": 1, "d": 1, "k": 0.7, "e": 1e-20}
	for _, c := range []struct {
		text    string
		float32 bool
		at      point
		want    float64
	}{
		{"y = log(1.0 - a*b + 1e-30)", false, ones, math.Log(1e-30)},
		{"y = k/(1.0 - cos(x) + 1e-20)", false, ones, 0.7e20},
		{"y = k/(1 - cos(x) + e); u = (e + 1)*k", false, ones, 0.7e20},
		{"y = k/(1 - cos(x) + e); u = (e + 1)*k", true, point{"k": 1, "e": 1e-8}, 1e8},
		{"y = k/(1 - cos(x) + e*k); u = (e*k + 1)*k", false, ones, 1e20},
		{"y = k/(1 + a*b + e); u = (e + 1)*k", false, point{"a": 1, "b": -1, "k": 1, "e": 1e-20}, 1e20},
		{"y = (1 - a*a + 1e-15)**(-2)", false, ones, 1e30},
		{"y = 1/(a*b + c*d - a*c - b*d + a*d - b*c + e); u = (a*b + e)*k", false, ones, 1e20},
		{"y = 1/(Abs(a*c*d - b*c*d) + e); u = c*d*k; v = a*c", false, point{"a": 0.1, "b": 0.1, "c": 0.7, "d": 0.3, "e": 1e-20}, 1e20},
		{"y = 1 - cos(x) + 1e-20", false, ones, 1e-20},
		{"y = 1 + cos(x) + 1e-20", false, point{"x": math.Pi}, 1e-20},
		{"y = a + a*b + 1e-20*a", false, point{"a": 1, "b": -1}, 1e-20},
		{"y = 1/(a*b*c + c*d*a - a*c*c - b*d*d + a*d*d - b*c*c + 1e-20*a*b*c)", false, ones, 1e20},
		{"y = 1 + exp(-k/(a*c*d - b*c*d)); u = c*d*k; v = a*c", false, point{"a": 0.1, "b": 0.1, "c": 0.7, "d": 0.3, "k": 1}, 1},
		{"y = 1 - cos(x) + e; u = (1 + e)*k", false, ones, 1e-20},
		{"y = (1 - cos(x))*k + e*k; u = (1 + e)*k", false, ones, 0.7e-20},
		{"y = (a*b - c*d)*cos(x) + e*cos(x); u = (a*b + e)*k", false, ones, 1e-20},
		{"_u = exp(a); y = (_u - 1)*a/log(_u)*k; v = _u*a/log(_u)*k", false, point{"a": 1e-15, "k": 1}, 1e-15},
		{"_u = 1 + a; y = log(_u)*a/(_u - 1)", false, point{"a": 1e-15}, 1e-15},
		{"y = (a*b + 6755399441055744.0) - 6755399441055743.0", false, point{"a": 1.3, "b": 2.1}, 4},
		{"y = Max(b*k + 0.0*a, -7)", false, point{"a": math.Inf(1), "b": 2, "k": 1}, -7},
		{"u = tanh(k/(a*c - b*c)); y = k/(-(a*c) + b*c)", false, ones, 1},
		{"y = tanh(k/(-(a*c) - b*c)); u = k/(a*c + b*c)", false, point{"a": 1, "b": -1, "c": 1, "k": 1}, 1},
		{"_r = a*a + b*b + c*c; y = 24*a*a*c*c/_r**2; u = 24*b*b*c*c/_r**2", true, point{"a": 2e-10, "b": 2e-10, "c": 2e-10}, 24.0 / 9},
		{"y = 0.5*a*cos(x) + 0.5*b*cos(x)", true, point{"a": 3e38, "b": 3e38}, 3e38},
		{"_n = sqrt(a*a + b*b) + e; _u = a/_n; _v = b/_n; y = _u*_v*sin(c) + _u*_u*cos(c) + _v*_v*c + c", false, point{"c": 0.3, "e": 1e-300}, 0.3},
		{"_n = a*a + b*b + e; _u = a/_n; _v = b/_n; y = _u*_v*sin(c) + _u*_u*cos(c) + _v*_v*c + c", false, point{"c": 0.3, "e": 1e-300}, 0.3},
		{"_r = 1/(Abs(a) + Abs(b) + e); _u = a*_r; _v = b*_r; y = _u*_v*sin(c) + _u*_u*cos(c) + _v*_v*c + c", false, point{"c": 0.3, "e": 1e-300}, 0.3},
		{"_n = sqrt(a*a + b*b + e); _u = a/_n; _v = b/_n; y = _u**4*sin(c) + _u**2*_v**2*cos(c) + _v**4*c + c", false, point{"c": 0.3, "e": 1e-300}, 0.3},
		{"_n = hypot(a, b) + 1e-30; _u = a/_n; _v = b/_n; y = _u**12*sin(c) + _u**6*_v**6*cos(c) + _v**12*c + c", false, point{"c": 0.3, "e": 1e-300}, 0.3},
		{"y = a*b + c*d - a*c - b*d + a*d - b*c + e; u = (a*b + e)*k", false, ones, 1e-20},
		{"y = a*b - c*d + e + x*a*b + x*c*d + x*a; u = (a*b + e)*k", false, ones, 1e-20},
		{"y = a + b + e; u = (a + e)*k", false, point{"a": 1, "b": -1, "e": 1e-20}, 1e-20},
		{"y = sin(x)*a*b + sin(z)*a*b", true, point{"x": 1e-25, "z": 1e-25, "a": 1e25, "b": 1e25}, 2e25},
		{"y = a*sin(x)*sin(z) + b*sin(x)*sin(z)", true, point{"x": 1e-25, "z": 1e-25, "a": 1e25, "b": 1e25}, 2e-25},
		{"y = sin(x)*exp(a)*k + sin(z)*exp(a)*k", false, point{"x": 1e-30, "z": 1e-30, "a": 700, "k": 1e30}, 2 * math.Exp(700)},
		{"y = (a*b)*c + (d*b)*c", false, point{"a": 1e-200, "b": 1e200, "c": 1e200, "d": 1e-200}, 2e200},
		{"y = c*(a*b) + d*(a*k); u = c*a*x + d*a*x; v = c*a*k", false, point{"a": 1e200, "b": 1e-200, "c": 1e200, "d": 1e200, "k": 1e-200}, 2e200},
		{"y = a/b*c + d/b*c + (a + d)*c", false, point{"a": 1e-200, "b": 1e-200, "c": 1e200, "d": 1e-200}, 2e200},
		{"y = d**-2*e", true, point{"d": 3e19, "e": 9e30}, 1e-8},
		{"y = (a*b)*(c*d)*k + (a*e)*(c*e)*k", false, point{"a": 1e200, "b": 1e-200, "c": 1e200, "d": 1e-200, "e": 1e-200, "k": 1}, 2},
	} {
		for more, effort := range map[string]int{gain: 2, padding: 0} {
			g, before, after := optimised(t, c.text+more, Options{Float32: c.float32, Effort: effort})
			if slices.Equal(before, after) {
				t.Fatalf("%s: nothing was optimised", c.text)
			}
			if got := valuesAt(g, after, c.at, c.float32)[after[0]]; !(math.Abs(got/c.want-1) < 1e-5) {
				t.Errorf("%s: got %g, want %g", c.text, got, c.want)
			}
		}
	}
}

// Each first result is accurate where a is close to b. The second is equal to it in
// real numbers and cancels there, so the first must not be computed as it is.
func TestSafeKeepsExactDifferences(t *testing.T) {
	const gap = 0x1p-40
	at := point{"a": 0.7 + gap, "b": 0.7, "minusB": -0.7, "half": 0.35, "x": 1 - gap/3, "c": 0.3, "d": 1e-15, "k": 1.1, "m": 0.9}
	for _, forms := range [][2]string{
		{"(a - b)*(a + b)", "a*a - b*b"},
		{"(2*a - 2*b)*(2*a + 2*b)", "(2*a)*(2*a) - (2*b)*(2*b)"},
		{"(1 - x)*(1 + x)", "1 - x*x"},
		{"(a - b)*(a*a + a*b + b*b)", "a**3 - b**3"},
		{"(a + minusB)*(a*a - a*minusB + minusB*minusB)", "a**3 + minusB**3"},
		{"(a - b)*c + d*m", "a*c + d*m - b*c"},
		{"(a - 2*half)*c + d*m", "a*c + d*m - 2*half*c"},
		{"(a - b)*(c - m) + d*m", "(a - k)*(c - m) + d*m - (b - k)*(c - m)"},
	} {
		for _, text := range []string{"y = (%[1]s)*k; u = (%[2]s)*k + c", "u = (%[2]s)*k + c; y = (%[1]s)*k"} {
			y := strings.Count(text[:strings.Index(text, "y")], ";")
			text = fmt.Sprintf(text, forms[0], forms[1])
			g, before, after := optimised(t, text+gain, Options{Effort: 1})
			if want, got := evaluate(g, before, at)[y], evaluate(g, after, at)[y]; !(math.Abs(got/want-1) < 1e-14) {
				t.Errorf("%s: y is %g, want %g", text, got, want)
			}
		}
	}
}

// Random guarded formulas, among others that share their terms, are compared with
// the input as written at points where the guarded sum is exactly zero.
func TestRandomGuards(t *testing.T) {
	sums := []string{
		"1 - cos(@P)", "1 - @P*@Q", "@P*@Q - @R*@S", "@P*@R*@S - @Q*@R*@S", "1 + @P*@Q", "@P + @Q", "exp(@P) - 1", "@P/x - @Q/x",
		"(@P - @Q)*@R", "(@P*@R - @Q*@R)**2", "sin(@P)*cos(@Q) - cos(@P)*sin(@Q)", "@P*@P - 2*@P*@Q + @Q*@Q", "1 - @P*@Q*@R/x",
	}
	guards := []string{"#S + 1e-20", "#S + e", "e + (#S)", "#S - 1e-9", "3*(#S) + e"}
	uses := []string{"x/(#G)", "log(Abs(#G))", "(#G)**(-2)", "sqrt(Abs(#G))", "@S/(x*(#G))"}
	names := []string{"a", "b", "c", "d"}
	random, decided := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for seed := range uint64(300) {
		guarded := strings.ReplaceAll(pick(uses), "#G", strings.ReplaceAll(pick(guards), "#S", pick(sums)))
		for _, hole := range []string{"@P", "@Q", "@R", "@S"} {
			guarded = strings.ReplaceAll(guarded, hole, pick(names))
		}
		text := "y = " + guarded + "\n" + randomProgramIn(seed, polynomials, append([]string{"e", "1", "x"}, names...)) + "gain = p*q + p*r"
		g, before, after := optimised(t, text, Options{Effort: int(seed % 4 / 3)})
		for range 30 {
			at, common := point{"e": 1e-20}, 0.1+random.Float64()
			for _, name := range names {
				at[name] = []float64{0, 1, -1, common, common, common}[random.IntN(6)]
			}
			at["x"] = []float64{1, common}[random.IntN(2)]
			want, got := evaluate(g, before[:1], at)[0], evaluate(g, after[:1], at)[0]
			if math.Abs(want) > 1e8 {
				decided++
			}
			if got != want && !(math.Abs(got/want-1) < 1e-12) && !math.IsNaN(want) {
				t.Fatalf("%s\ny is %g, want %g, at %s", text, got, want, describe(at))
			}
		}
	}
	if decided < 1000 {
		t.Errorf("a guard decided only %d results", decided)
	}
}
