package cse

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

// verdict puts the outcome of Check in a word. Any error but "cannot tell" fails the test.
func verdict(t *testing.T, a, b Input) string {
	t.Helper()
	switch c, err := Check(t.Context(), a, b); {
	case err == nil && c.Exact:
		return "exact"
	case err == nil && c.Same:
		return "close"
	case err == nil:
		return "different"
	case !errors.Is(err, ErrCannotTell):
		t.Fatal(err)
	case strings.Contains(err.Error(), "into play"):
		return "uncovered"
	}
	return "undecided"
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
		{"1/(1 - c + e)", "1/(1 + e - c)", "different"},
		{"log(1 - c + 1e-20)", "log(1 + 1e-20 - c)", "different"},
		{"(1/(1 - c + e))**20*e**19", "(e/(1 - c + e))**19/(1 - c + e)", "exact"}, // the first overflows, but has its guard
		{"1 + exp(-(x - 656.3)**2)", "1 + 2*exp(-(x - 656.3)**2)", "different"},
		{"1 + exp(-(1e9*x - 656.3)**2)", "1", "different"},
		{"1.5 + 1/(1 + 1e18*(x - 656.3)**2)", "1.5", "different"},
		{"tanh(x - 1e6)", "-1", "different"},
		{"Piecewise((1, (x > 300) & (x < 301) & (z > 5) & (z < 6)), (0, True))", "0*x*z", "different"},
		{"Piecewise((1, Eq(x, 123) & Eq(z, -7)), (0, True))", "0*x*z", "different"},
		{"1 + exp(-(x**3*z - 656.3)**2 - (x - z - 77)**2)", "1", "uncovered"},
		{"Piecewise((1, (x*z > 300) & (x*z < 300.01) & (x/z > 5) & (x/z < 5.01)), (0, True))", "0*x*z", "uncovered"},
		{"Piecewise((x/3, x*x < -1), (0, True))", "Piecewise((0.333333333333333*x, x*x < -1), (0, True))", "close"},
		{"Piecewise((x/3, x*x < -1), (0, True))", "Piecewise((0.33*x, x*x < -1), (0, True))", "uncovered"},
		{"x/3 + exp(-900 - x*x)", "0.333333333333333*x + exp(-900 - x*x)", "close"},
		{"x/3 + log(x) - log(x)", "0.333333333333333*x", "close"},
		{"log(x**2)", "2*log(x)", "different"},
		{"sqrt(x)**2", "x", "different"},
		{"sign(x)", "Piecewise((1, x > 0), (-1, x < 0), (x, True))", "exact"},
		{"log(1.0 - a*b + 1e-30)", "log(1.0 - a*b)", "different"},
		{"k/(1 - cos(x) + e)", "k/(e + 1 - cos(x))", "different"},
		{"k/(1 - cos(x) + e)", "k/(e + (1 - cos(x)))", "exact"},
		{"x/x*(a - b + e)", "a - b + e", "exact"},
		{"floor(x + 1/2)", "ceiling(x - 1/2)", "different"},
		{"floor(x)", "-ceiling(-x)", "close"},
		{"x + 1/(a - a)", "x", "undecided"},
		{"log(-1 - x*x)", "2*log(-1 - x*x)", "undecided"},
	} {
		if got := verdict(t, text("y = "+c.a), text("y = "+c.b)); got != c.want {
			t.Errorf("%s against %s: got %s, want %s", c.a, c.b, got, c.want)
		}
	}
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
	formulas := "m = Mod(a, b)/2\nk = Piecewise((1, (a < b) & (b < 2*a)), (0, True))\n" + largeProgram(2500)
	code := string(optimized(t, formulas, Options{To: C, Math: Exact}).Text)
	check := func(code string) string { return verdict(t, text(formulas), Input{Name: "f.c", Text: []byte(code)}) }
	if got := check(code); got != "exact" && got != "close" {
		t.Fatalf("the code as written is %s", got)
	}
	for old, edited := range map[string]string{
		"const double t0 =":             "const int t0 =",
		"const double t1 =":             "const float t1 =",
		" && ":                          " < 0.0 < ",
		"double work[":                  "double work[1], spare[",
		"rest + b":                      "rest - b",
		"/2.0":                          "*(1/2)",
		"    evaluate_part1(":           "    // evaluate_part1(",
		"    out[0] =":                  "    if (in[0] > 0) out[0] =",
		"    out[1] =":                  "    return;\n    out[1] =",
		"    evaluate_part0(in, out, w": "    evaluate_part0(out, out, w",
	} {
		if !strings.Contains(code, old) {
			t.Fatalf("the code has no %q", old)
		}
		if got := check(strings.Replace(code, old, edited, 1)); got == "exact" || got == "close" {
			t.Errorf("%q in place of %q is not seen", edited, old)
		}
	}
}
