package formula

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, notation, text string) (*Formulas, error) {
	return Read(t.Context(), []byte(text), Options{File: "f", Notation: Notations()[notation]()})
}

// Each text must give the very nodes of its plain form.
func TestNotations(t *testing.T) {
	for _, c := range []struct{ notation, text, plain string }{
		{"sympy", "y = -x^2 + 2**-x*a + x**2**3", "y = ((-(x**2)) + ((2**(-x))*a)) + (x**8)"},
		{"sympy", "y = 1/2*x + Rational(2, 6) - S(1)/4*a", "y = (1/2)*x + (1/3) - (1/4)*a"},
		{"sympy", "# title\r\n\r\n  _t = a*b; y = _t + \\\r\n 1 # note\r\n", "y = a*b + 1"},
		{"sympy", "a1 = x\ra2 = (x +\n\u00a0w)", "a1 = x\na2 = x + w"},
		{"sympy", "y = math.sin(x) + np.arccos(x)*math.pi + log(x, 2)", "y = sin(x) + acos(x)*pi + log(x)/log(2)"},
		{"sympy", "y = Piecewise((1, 0 < x <= 1 or not a > 0), (2, True),)", "y = Piecewise((1, Or(And(0 < x, x <= 1), ~(0 < a))), (2, True))"},
		{"sympy", "y = (a < b) < c", "y = Piecewise((1, a < b), (0, True)) < c"},
		{"sympy", "Matrix([[a, b], [c, a*b]])", "result_0_0 = a\nresult_0_1 = b\nresult_1_0 = c\nresult_1_1 = a*b"},
		{"sympy", "a*result", "result_ = a*result"},
		{"sympy", "M[0, 1] = x[2]\ny = M[0,1] + x[1 + 1]", "M[0,1] = x[2]\ny = x[2] + x[2]"},
		{"sympy", "y = a\ny = y*b", "y = a*b"},
		{"sympy", "y = (first + second + third + x)\nx = 1\nz = (first + second + third + x)", "y = first + second + third + x\nx = 1\nz = first + second + third + 1"},
		{"mathematica", "y = 2 x y1 Sin[x]^2 - 1.5*^-3 (a + b)", "y = 2*x*y1*sin(x)**2 - 1.5e-3*(a + b)"},
		{"mathematica", "(* a (* b *) *) y = E^(-x) + 3*^2 + 0.5`16.x +\n Pi;\nz := ArcTan[a, b] Log[2, a]", "y = exp(-x) + 300 + 0.5*x + pi\nz = atan2(b, a)*(log(a)/log(2))"},
		{"mathematica", `y = \[Theta]1 \[CapitalOmega] + Subscript[q, 3] q[1] q[[2]] + pi + gamma[t]`, "y = θ1*Ω + q[3]*q[1]*q[2] + pi_ + gamma_(t)"},
		{"mathematica", "y = Piecewise[{{a, Inequality[0, Less, x, LessEqual, 1] && !b == 2}}]", "y = Piecewise((a, (0 < x) & (x <= 1) & ~Eq(b, 2)), (0, True))"},
		{"mathematica", "v = {a/2b, {-a^2}}", "v_0 = a/2*b\nv_1_0 = -(a**2)"},
		{"mathematica", "{{u -> a + 1, v -> 2 a}}", "u = a + 1\nv = 2*a"},
		{"maple", "y := .5*ln(x)\n + arctan(a, b)^2: z := abs(q[1])*Pi;", "y = 0.5*log(x) + atan2(a, b)**2\nz = Abs(q[1])*pi"},
		{"mathematica", "y = 123\\\n456\\\r\n789 x + 1.5*^\\\n-3 ab\\\nc \\\n d\nz = Si\\\nn[x]", "y = 123456789*x + 1.5e-3*abc*d\nz = sin(x)"},
		{"maple", "# a\\\ny := 12\\\n3*ab\\\nc+.1e\\\n-2;", "y = 123*abc + 0.001"},
		{"mathematica", "y = -a^n! + Gamma[a, x] + Boole[a != b]", "y = -a**factorial(n) + uppergamma(a, x) + Ne(a, b)"},
		{"maple", "u = abs(1, x), v = u*n!", "u = sign(x)\nv = u*factorial(n)"},
		{"sympy", "y = np.sinc(x) + math.cbrt(x)*np.where(x < 0, re(a), im(b))", "y = sinc(pi*x) + real_root(x, 3)*ITE(x < 0, a, 0)"},
		{"maple", "y = piecewise(x = 0, 1, x <> 1, 2)", "y = Piecewise((1, Eq(x, 0)), (2, Ne(x, 1)), (0, True))"},
	} {
		got, err := read(t, c.notation, c.text)
		want, _ := read(t, "sympy", c.plain)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else if !slices.Equal(got.Names, want.Names) || !slices.Equal(want.Graph.Import(got.Graph, got.Roots), want.Roots) {
			t.Errorf("%s is not %s", c.text, c.plain)
		}
	}
}

// The values are SymPy's.
func TestDerivedFunctions(t *testing.T) {
	for text, want := range map[string]float64{
		"factorial(2.5)": 3.3233509704478426, "sinc(0)": 1.0, "sinc(2)": 0.45464871341284085,
		"Heaviside(0)": 0.5, "Heaviside(0, 1)": 1.0, "Heaviside(-1)": 0.0,
		"cbrt(5)": 1.709975946676697, "root(5, 4)": 1.4953487812212205, "real_root(-5, 5)": -1.379729661461215,
		"real_root(5, 2)": 2.23606797749979, "cot(2)": -0.45765755436028577, "sech(2)": 0.26580222883407967,
		"acot(-2)": -0.4636476090008061, "asec(-2)": 2.0943951023931957, "acsc(2)": 0.5235987755982989,
		"acoth(2)": 0.5493061443340549, "asech(0.5)": 1.3169578969248168, "acsch(-2)": -0.48121182505960347,
		"Mod(-7, 3)": 2.0, "log(5, 3)": 1.464973520717927,
	} {
		p, err := read(t, "sympy", text)
		if err != nil {
			t.Fatal(err)
		}
		values := make([]float64, p.Graph.Len())
		p.Graph.Evaluate(p.Graph.Needed(p.Roots), values)
		if got := values[p.Roots[0]]; !(math.Abs(got-want) <= 1e-14) {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestCounting(t *testing.T) {
	const long = "(alpha*beta + gamma*delta + 1)"
	for text, want := range map[string]int64{
		"-a + b": 1, "a*b + a*b": 3, "2*x*3/5": 1, "(1/2)*x/w": 2, "x/(2*w)*3": 2, "1/x": 1,
		"x**2": 1, "x**7": 4, "x**8": 3, "x**-1": 1, "x**-2": 2, "2*x**-2": 2, "x**(1/3)": 1, "2**x": 1,
		"sin(x) + f(a, b)": 3, "sec(x)": 1, "Piecewise((a, x < 0), (b, True))": 2,
		"_t = 2*x\ny = 3*_t + _t": 3, long + "*" + long + "/" + long: 14,
	} {
		if got, err := read(t, "sympy", text); err != nil || got.Given.Total() != want {
			t.Errorf("%s: got %+v, %v; want %d", text, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ notation, text, want string }{
		{"sympy", "", "f: no results"},
		{"sympy", "_t = 1", "f: no results"},
		{"sympy", "y = a +\nz = b", "f:1:8: expected a number, a name or a bracket, but found the end of the line"},
		{"sympy", "y = (a + b\nz = b", "f:1:5: this '(' has no ')'"},
		{"sympy", "y = a + b)", "f:1:10: expected an operator or the end of the formula, but found ')'"},
		{"sympy", "y = a\n  + b", "f:2:3: expected a name and ="},
		{"sympy", "My formulas\ny = a", "f:1:4: expected an operator"},
		{"sympy", "Title\ny = a", "f:1:1: expected a name and =, as in the lines below"},
		{"sympy", "y = 2x", "f:1:5: 2x is not a number; a product needs its *"},
		{"sympy", "y = 1,5*x", "f:1:6: expected an operator"},
		{"sympy", "y = 1e999", "f:1:5: this number is too large"},
		{"sympy", "y = θ − 1", "f:1:7: expected an operator or the end of the formula, but found '−'"},
		{"sympy", "y = a\xff", "f:1:6: expected an operator or the end of the formula, but found a byte that is not UTF-8"},
		{"sympy", "y = sin(a, b)", "f:1:5: sin cannot take 2 arguments"},
		{"sympy", "y = Sin[x]", "f:1:9: a subscript must be a whole number"},
		{"sympy", "y = x > 0 & w > 0", "f:1:9: & takes conditions"},
		{"sympy", "y = 2*Matrix([a])", "f:1:7: a list or matrix cannot be used"},
		{"sympy", "y = Derivative(q(t), t)", "f:1:5: Derivative is not arithmetic"},
		{"sympy", "y = Piecewise(a, b)", "f:1:15: each piece"},
		{"sympy", "y = a\ny = b", "f:2:1: y is assigned twice"},
		{"sympy", "f(x) = x", "f:1:6: only a name"},
		{"sympy", "Eq(y, x)", "f:1:1: this is an equation"},
		{"sympy", "pi = 3", "f:1:1: pi is a constant"},
		{"sympy", "y = " + strings.Repeat("a + ", 1<<18) + "? + b", "f:1:1048581: expected a number, a name or a bracket, but found '?'\n  ...a + a"},
		{"mathematica", "y = n!!", "f:1:5: write a double factorial as a call"},
		{"mathematica", "y = 12\\\n34 x\nz = ?", "f:3:5: expected a number"},
		{"mathematica", "y = 2 I", "f:1:7: I is the imaginary unit"},
		{"mathematica", "y = a (* b", "f:1:8: expected a number, a name or a bracket, but found '*'"},
	} {
		if _, err := read(t, c.notation, c.text); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.50s: got %v, want %s", c.text, err, c.want)
		}
	}
}
