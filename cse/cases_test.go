package cse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/emit"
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

func TestCheck(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"(a + b)**2", "a*a + 2*a*b + b**2", "exact"},
		{"sin(-x)**2 + cos(x)**2", "1", "exact"},
		{"x**(3/2) + f(a + b)", "x*sqrt(x) + f(b + a)", "exact"},
		{"sin(a + b)", "sin(a)*cos(b) + cos(a)*sin(b)", "close"},
		{"sqrt(x**2)", "Abs(x)", "close"},
		{"x/3", "0.333333333333333*x", "close"},
		{"x/3", "0.3333333*x", "different"},
		{"1000*x**9 + 0.1*z", "1000*x**9 + 0.1*z + 1e-9", "different"},
		{"1e9*x + 0.1", "1e9*x + 0.1 + 1e-9*z", "different"},
		{"x", "x + 1/10**20", "different"},
		{"sqrt(x**2)", "x", "different"},
		{"sqrt(a*b)", "sqrt(a)*sqrt(b)", "different"},
		{"f(a, b)", "f(b, a)", "different"},
		{"f(a)", "g(a)", "different"},
		{"Piecewise((1, x < 700), (2, True))", "Piecewise((1, x < 701), (2, True))", "different"},
		{"Piecewise((1, x <= 0), (2, True))", "Piecewise((1, x < 0), (2, True))", "different"},
		{"x", "x\nz = 1", "different"},
		{"acos(x)", "atan2(sqrt(1 - x*x), x)", "close"},
		{"sqrt(5.972e34*x*x)", "sqrt(5.972e34)*Abs(x)", "close"},
		{"sin(x + 1/10**40) - sin(x)", "2*cos(x + 1/10**40/2)*sin(1/10**40/2)", "close"},
		{"Piecewise((1, x*x + z*z < 1e-4), (2, True))", "Piecewise((1, x*x + z*z < 1.1e-4), (2, True))", "different"},
		{"Piecewise((1, Abs(x - 5) < 0.001), (2, True))", "2", "different"},
		{"10**9*exp(x) + 0.1", "10**9*exp(x) + 0.1 + 1e-9", "different"},
		{"1e20 + x + 2", "1e20 + x", "close"},
		{"floor(sign(x))", "sign(x)", "close"},
		{"x + 1/(a - a)", "x", "undecided"},
		{"log(-1 - x*x)", "2*log(-1 - x*x)", "undecided"},
	} {
		comparison, err := Check(t.Context(), text("y = "+c.a), text("y = "+c.b))
		got := map[bool]string{true: "close", false: "different"}[comparison.Same]
		if comparison.Exact {
			got = "exact"
		} else if err != nil {
			got = "undecided"
		}
		if got != c.want {
			t.Errorf("%s against %s: %+v, %v; want %s", c.a, c.b, comparison, err, c.want)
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

// If check can tell, so can the read-back, which takes the same way.
func TestOwnCodeIsReadBack(t *testing.T) {
	const plain = "y = sin(θ)/3 - lambda**2*M[0,1]\nend = -pi*y + 0.1\n"
	const branching = plain + "z = Piecewise((j0(y)/a + j0(y), (a > 0) & ~(y < 1)), (Mod(a, y)*sign(a), a < -1)) + π(a, y)*π(a)\n"
	for _, c := range []struct {
		formulas string
		options  Options
	}{
		{plain, Options{To: "matlab"}},
		{branching, Options{To: "c"}},
		{branching, Options{To: "cpp", Float32: true}},
		{plain + largeProgram(2500), Options{To: "c", Math: Exact}},
	} {
		formulas, code := text(c.formulas), Input{Syntax: c.options.To, Text: optimized(t, c.formulas, c.options).Text}
		if c, err := Check(t.Context(), formulas, code); err != nil || !c.Same {
			t.Errorf("got %+v, %v\n%.2000s", c, err, code.Text)
		}
		code.Text = bytes.Replace(code.Text, []byte("sin"), []byte("cos"), 1)
		if c, err := Check(t.Context(), code, formulas); err != nil || c.Same {
			t.Errorf("got %+v, %v\n%.2000s", c, err, code.Text)
		}
	}
}

func TestEditedCodeIsNotTheSame(t *testing.T) {
	formulas := "m = Mod(a, b)/2\n" + largeProgram(2500)
	code := string(optimized(t, formulas, Options{To: "c", Math: Exact}).Text)
	for old, edited := range map[string]string{
		"rest + b":                      "rest - b",
		"/2.0":                          "*(1/2)",
		"    evaluate_part1(":           "    // evaluate_part1(",
		"    out[0] =":                  "    if (in[0] > 0) out[0] =",
		"    out[1] =":                  "    return;\n    out[1] =",
		"    evaluate_part0(in, out, w": "    evaluate_part0(out, out, w",
	} {
		in := Input{Name: "f.c", Text: []byte(strings.Replace(code, old, edited, 1))}
		if c, _ := Check(t.Context(), text(formulas), in); c.Same {
			t.Errorf("%q in place of %q is not seen", edited, old)
		}
	}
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

func TestReadBackCatchesAWrongPart(t *testing.T) {
	p := read(t, text(strings.Split(largeProgram(2500), "\n")[2]+" + "+strings.Repeat("a*b - ", 3000)+"b"))
	function := emit.Program{Graph: p.Graph, Inputs: p.Inputs, Names: p.Names, Roots: p.Roots}
	for _, language := range []Language{C, Formula} {
		target := Options{To: language}.target()
		code, _ := emit.Function(function, target)
		wrong := Result{Text: bytes.Replace(code, []byte(" + 1234"), []byte(" - 1234"), 1)}
		if err := wrong.readBack(t.Context(), function, target); !errors.Is(err, ErrInternal) {
			t.Errorf("%s: got %v", language, err)
		}
	}
}

func TestSourceAsFormulas(t *testing.T) {
	source := Input{Name: "f.cpp", Text: []byte("M(0,1) = q(1)*a[2][3] + pi;\n_y = q(1)*2;\n")}
	result, err := Optimize(t.Context(), source, Options{Math: Exact, To: "formula"})
	if want := "M[0,1] = q[1]*a[2,3] + pi_\nv_y = 2*q[1]\n"; err != nil || strings.ReplaceAll(string(result.Text), ".0", "") != want {
		t.Fatalf("got %+v, %v", result, err)
	}
	if c, err := Check(t.Context(), source, Input{Text: result.Text}); err != nil || !c.Same {
		t.Errorf("got %+v, %v", c, err)
	}
}
