package cse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

type point = map[string]float64

func TestOperationsAfter(t *testing.T) {
	for formulas, most := range map[string]int64{
		"u = x*(a - b)\nv = y*(b - a)":  3,
		"y = a*x + a*w + a*b":           3,
		"y = x**5 + x**4 + x**3 + x**2": 7,
		"y = foo(x) + foo(x)":           2,
	} {
		if result := optimized(t, formulas, Options{}); result.After.Total() > most {
			t.Errorf("%s takes %d operations, want at most %d:\n%s", formulas, result.After.Total(), most, result.Text)
		}
	}
}

// Each of these is a way in which other optimisers lose digits or narrow the domain.
func TestSafeKeepsValues(t *testing.T) {
	nearOne, x := 1-0x1p-40, 1.00001
	for _, c := range []struct {
		formulas string
		at       point
		want     float64
	}{
		{"y = Piecewise((sin(1/x) + 1/x, Ne(x, 0)), (0, True))", point{"x": 0}, 0},
		{"y = (x - w)**4", point{"x": x, "w": 1}, math.Pow(x-1, 4)},
		{"y = (1 - z)*(1 + z)", point{"z": nearOne}, 0x1p-39 - 0x1p-80},
		{"y = (a - b) + c", point{"a": 1e17, "b": 1e17, "c": 1}, 1},
		{"y = sqrt(a*b)", point{"a": -2, "b": -8}, 4},
		{"y = sqrt(x**2)", point{"x": -3}, 3},
		{"y = log(a*b)", point{"a": -2, "b": -8}, math.Log(16)},
		{"u = floor(x/w)\nv = a/w", point{"x": 49, "w": 49, "a": 1}, 1},
		{"y = acos(d/(n*m))", point{"d": 49 * 3, "n": 49, "m": 3}, 0},
		{"y = E*I*x", point{"E": 2, "I": 3, "x": 5}, 30},
		{"y = -x**2 + 2**-x + x**2**3", point{"x": 2}, -4 + 0.25 + 256},
	} {
		result := optimized(t, c.formulas, Options{})
		if got := evaluate(t, Input{Text: result.Text}, c.at)[0]; !(math.Abs(got-c.want) <= 1e-14*math.Abs(c.want)) {
			t.Errorf("%s is %v, want %v:\n%s", c.formulas, got, c.want, result.Text)
		}
	}
}

func TestPrinting(t *testing.T) {
	for formulas, want := range map[string]string{
		"y = a + (-b) - (-c)*d":           "y = a - b + c*d",
		"y = x*2 + x/(1/3) - (a - b)":     "y = 2*x + x/(1/3) - (a - b)",
		"y = (-a)**2 + (a**b)**c + a^-1":  "y = (-a)**2 + (a**b)**c + a**(-1)",
		"y = 1.50*x + 1e-7*x + 100.*pi*x": "y = 1.5*x + 1.0e-07*x + 100.0*pi*x",
		"y = a*b\nz = b*a + 1":            "y = a*b\nz = y + 1",
		"y = a*b + 1\nz = a*b":            "_t0 = a*b\ny = _t0 + 1\nz = _t0",
		"y = (_t0 + 1)*(_t0 + 1)":         "_t1 = _t0 + 1\ny = _t1*_t1",
		"_t = x[1]\nx = a\ny = _t":        "_t0 = x[1]\nx = a\ny = _t0",
		"_old = a\na = b\nb = _old":       "_t0 = a\na = b\nb = _t0",

		"y = Piecewise((1, x < 0), (2, x < 1))": "y = Piecewise((1, x < 0), (2, x < 1))",
		"y = Piecewise((sin(1/x) + 1/x, Ne(x, 0)), (0, True))": "_t0 = Ne(x, 0)\n_t1 = Piecewise((1/x, _t0), (0, True))\n" +
			"y = Piecewise((sin(_t1) + _t1, _t0), (0, True))",
		"y = Piecewise((1/x, a < 0), (2 + 1/x, True))": "_t0 = 1/x\ny = Piecewise((_t0, a < 0), (2 + _t0, True))",
	} {
		if got := optimized(t, formulas, Options{Math: Exact}).Text; string(got) != want+"\n" {
			t.Errorf("%s gives\n%swant\n%s", formulas, got, want)
		}
	}
}

func TestArguments(t *testing.T) {
	const formulas = "y = q10 + q2 + q02 + q + b[10] + b[9] + Q"
	if got, want := optimized(t, formulas, Options{}).Inputs, strings.Fields("Q b[9] b[10] q q2 q02 q10"); !slices.Equal(got, want) {
		t.Errorf("inputs are %v, want %v", got, want)
	}
	if got := optimized(t, "y = a - b", Options{To: "python", Inputs: []string{"b", "spare", "a"}}).Text; !strings.Contains(string(got), "(b, spare, a):") {
		t.Errorf("got\n%s", got)
	}
}

func TestRefusedOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"unknown math":     {Math: "quick"},
		"effort":           {Effort: MaxEffort + 1},
		"unknown language": {To: "cobol"},
		"lacks b":          {Inputs: []string{"a"}},
		"a twice":          {Inputs: []string{"a", "a", "b"}},
		"not a name":       {Inputs: []string{"a", "b", "c\nd"}},
		"no 32-bit form":   {To: "python", Float32: true},
		"too large for 32": {To: "c", Float32: true},
		"is reserved":      {To: "c", Name: "sin"},
		"must start with":  {To: "c", Name: "f(); g"},
		"Go package":       {To: "go", Package: "func"},
	} {
		if _, err := Optimize(t.Context(), text("y = 1e60*a + b"), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", options, err, want)
		}
	}
}

func TestDivisionByZeroInABranch(t *testing.T) {
	result := optimized(t, "y = sinh(a - a)*(c + b/sinh(a - a))\nz = Piecewise((1/(a - a), a < 0), (a*b + a*c, True))", Options{Math: Fast})
	if got := evaluate(t, Input{Text: result.Text}, point{"a": 2, "b": 3, "c": 4})[1]; got != 14 {
		t.Errorf("z is %v:\n%s", got, result.Text)
	}
}

func TestRoundingErrorShowsCancellation(t *testing.T) {
	good, bad := optimized(t, "y = x*w + 1", Options{Math: Exact}), optimized(t, "y = (x + 10**10) - 10**10", Options{Math: Exact})
	if good.ErrorAfter > 1e-15 || bad.ErrorAfter < 1e-8 {
		t.Errorf("errors are %g and %g", good.ErrorAfter, bad.ErrorAfter)
	}
}

func TestGreatDepth(t *testing.T) {
	const depth = 30_000
	for _, layer := range []string{"a - b*(%s)", "sin(%s)", "-%s", "f(a, %s)", "Piecewise((1/a, b < 0), (%s, True))"} {
		before, after, _ := strings.Cut(layer, "%s")
		formulas := "y = " + strings.Repeat(before, depth) + "a" + strings.Repeat(after, depth)
		at := point{"a": 0.75, "b": 0.5}
		result := optimized(t, formulas, Options{Math: Exact})
		if got, want := evaluate(t, Input{Text: result.Text}, at), evaluate(t, text(formulas), at); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", layer, got, want)
		}
	}
}

// A chain of conditionals that each need the last in some branches but not all.
func TestSharedConditionals(t *testing.T) {
	formulas := "_s0 = 1/x\n"
	for i := range 60 {
		formulas += fmt.Sprintf("_s%d = Piecewise((_s%d/a, b < %[2]d), (_s%[2]d + 1, c < %[2]d), (0, True))\n", i+1, i)
	}
	formulas += "y = _s60"
	at := point{"x": 2, "a": 3, "b": 30, "c": -1}
	result := optimized(t, formulas, Options{Math: Exact})
	if got, want := evaluate(t, Input{Text: result.Text}, at), evaluate(t, text(formulas), at); !slices.Equal(got, want) || len(result.Text) > 10*len(formulas) {
		t.Errorf("got %v in %d bytes, want %v", got, len(result.Text), want)
	}
}

func TestMathematicaNamedLikeMatlab(t *testing.T) {
	if _, err := Count(t.Context(), Input{Name: "f.m", Text: []byte("y = a*Sin[x];\n")}); err == nil || !strings.Contains(err.Error(), `Syntax "mathematica"`) {
		t.Errorf("got %v", err)
	}
}

func TestCancelling(t *testing.T) {
	formulas, _, _ := randomProgram(1, 30)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Optimize(ctx, text(formulas), Options{Effort: 50, Progress: func(int64, int64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzOptimize relies on the read-back: whatever parses must print as itself.
func FuzzOptimize(f *testing.F) {
	f.Add(awkward, uint8(0))
	f.Add("{a -> 2 x Sin[y]^-2, b -> Piecewise[{{1.5`3*^-3, 0 < \\[Theta] <= 1}}, q[[1]]]} (* c *)", uint8(1))
	f.Add("y := piecewise(x <> 0 and not a = 1, ln(x)/x[2], Pi): # c\nM := Matrix(1, 1, [[y^2]]);", uint8(2))
	f.Add("y = 1\\\n2 n! + Gamma[a, x]/Sinh[a - a]; z = If[a != 0, Mod[a, 2]^-1.5, Abs[a]]", uint8(4))
	f.Add("([(x0, u[i + 1] > 0), (x1, \\dot{q}_1)], [ITE(x0, x1, oo), {w: (a > 0) ^ (b < 1)}])", uint8(3))
	f.Add("M := Matrix(2, {(1, 2) = log[2](a)}, shape = [symmetric]); [x = Vector[row]([gamma, m[a]])]", uint8(5))
	f.Fuzz(func(t *testing.T, formulas string, choice uint8) {
		in := Input{Text: []byte(formulas), Syntax: []Language{SymPy, Mathematica, Maple}[choice%3]}
		mode := []Math{Exact, Safe, Fast}[choice/3%3]
		for _, language := range []Language{Formula, Fortran, C, MATLAB} {
			if _, err := Optimize(t.Context(), in, Options{Math: mode, Effort: Greedy, To: language}); errors.Is(err, ErrInternal) {
				t.Fatal(err)
			}
		}
	})
}

func TestNeverMoreOperations(t *testing.T) {
	for _, formulas := range []string{
		"u = Piecewise((a/x, x > 0), (0, True))\nv = Piecewise((a/x + 1, w > 0), (1, True))",
		"_t = 1/x\ny = Piecewise((_t*_t, a > 0), (0, True))",
		"u = Piecewise((a/x + b/x, w > 0), (0, True))\nv = Piecewise(((b + a)/x + 1, c > 0), (0, True))\nz = a*w + a*w",
		"y = sec(x) + Heaviside(x)",
	} {
		exact, safe := optimized(t, formulas, Options{Math: Exact}), optimized(t, formulas, Options{})
		written := read(t, Input{Text: safe.Text}).Given.Total()
		if written != safe.After.Total() || written > exact.After.Total() || exact.After.Total() > exact.Before.Total() {
			t.Errorf("%s\nexact:\n%s\nsafe:\n%s", formulas, exact.Text, safe.Text)
		}
	}
}

func TestSourceAsFormulas(t *testing.T) {
	source := Input{Name: "f.cpp", Text: []byte("M(0,1) = q(1)*a[2][3] + pi;\n_y = q(1)*2;\n"), Real: []string{"*"}, Pure: []string{"q"}}
	result, err := Optimize(t.Context(), source, Options{Math: Exact, To: "formula"})
	if want := "M[0,1] = q[1]*a[2,3] + pi_\nv_y = 2*q[1]\n"; err != nil || strings.ReplaceAll(string(result.Text), ".0", "") != want {
		t.Fatalf("got %+v, %v", result, err)
	}
	if c, err := Check(t.Context(), source, Input{Text: result.Text}); err != nil || !c.Same {
		t.Errorf("got %+v, %v", c, err)
	}
}
