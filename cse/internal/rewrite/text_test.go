package rewrite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"example.com/hapax/cse"
	"example.com/hapax/cse/internal/rewrite/cfamily"
	"example.com/hapax/cse/internal/rewrite/matlab"
	"example.com/hapax/cse/internal/rewrite/rewritetest"
	"example.com/hapax/cse/internal/rewrite/source"
)

func TestText(t *testing.T) {
	suffix := regexp.MustCompile(`_[0-9a-f]{4}\b`)
	for _, c := range []struct{ name, syntax, real, temps, in, want string }{
		{"layout stays", "c", "", "",
			"/* \xe9 */\nvoid f(double *y, double x) {\n\tdouble t,  u = x; // two\n\tt = sin(u);\n\n\ty[0]=t*sin(x) ;  /* end */\n}",
			"/* \xe9 */\nvoid f(double *y, double x) {\n\t// two\n\n\tconst double cse1 = sin(x);\n\ty[0]=cse1*cse1 ;  /* end */\n}"},
		{"no gain, no change", "c", "", "", "double f(double a) { double t = a+1; return t  *  t; }", ""},
		{"new names are free", "c", "", "",
			"double cse7;\ndouble f(double x) { return(sin(x)*sin(x)); }",
			"double cse7;\ndouble f(double x) { const double cse8 = sin(x); return cse8*cse8; }"},
		{"a fragment keeps its names", "cpp", "*", "",
			"const float t = a*b;\nM(0,1) = t + powf(a*b, 2);\n",
			"const float t = a*b;\nM(0,1) = t + powf(t, 2.0f);\n"},
		{"a fragment's temporaries may go", "c", "*", "t*",
			"t1 = 0.5F*a;\ny = t1*(0.5F*a);\n",
			"const float cse1_ = 0.5f*a;\ny = cse1_*cse1_;\n"},
		{"a fragment's integers", "c", "*", "",
			"int n;\ni = i/2 + i/2;\ny[i] = 1/2*x + n/3 + sin(x)*sin(x);\n",
			"int n;\ni = i/2 + i/2;\nconst double cse1_ = sin(x);\ny[i] = (double)(1/2)*x + (double)(n/3) + cse1_*cse1_;\n"},
		{"a fragment's calls", "c", "*", "", "y = foo(x) + foo(x);\n", ""},
		{"constants of a header", "c", "", "", "#include <math.h>\nconst double a = M_PI*M_PI + M_PI*M_PI;\n", ""},
		{"undeclared in a function", "c", "", "", "double f(double x) { return x*N + x*N + noise(1)*x + noise(1)*x; }", ""},
		{"a call that sets errno", "c", "", "", "int f(double x) { double t = log(x); return errno; }", ""},
		{"a pragma", "c", "", "", "void f(double *y, double x) {\n#pragma omp atomic\n*y += sin(x)*sin(x);\n}", ""},
		{"included code may read anything", "c", "", "",
			"void f(double x) {\ndouble t = sin(x)*sin(x);\n#include \"rest.h\"\n}",
			"void f(double x) {\nconst double cse1 = sin(x);\ndouble t = cse1*cse1;\n#include \"rest.h\"\n}"},
		{"Mathematica's functions", "c", "", "",
			"#include \"mdefs.h\"\ndouble f(double x) { return Power(Cos(x), 1.5) + Cos(x); }",
			"#include \"mdefs.h\"\ndouble f(double x) { const double cse1 = cos(x); return pow(cse1, 1.5) + cse1; }"},
		{"nothing is assumed of a fragment", "c", "", "", "y = -a[i]*lambda[0] - a[i]*lambda[0];\n", ""},
		{"a promised type names the temporaries", "cpp", "Scalar", "",
			"template <typename Scalar> Scalar f(Scalar x) { return Scalar(0.5)*sin(x)*sin(x); }",
			"template <typename Scalar> Scalar f(Scalar x) { const Scalar cse1 = sin(x); return (Scalar)0.5*cse1*cse1; }"},
		{"a promised type from a header", "c", "IkReal", "",
			"void f(IkReal *y, IkReal x) { IkReal t = 2.0*x; y[0] = t*sin(2.0*x); }",
			"void f(IkReal *y, IkReal x) { const IkReal cse1 = 2.0*x; y[0] = cse1*sin(cse1); }"},
		{"a promised variable", "cpp", "q gain", "",
			"double f(Joints q) { return q(1)*gain + sin(q(1)*gain); }",
			"double f(Joints q) { const auto cse1 = q(1)*gain; return cse1 + sin(cse1); }"},
		{"a real name may still be called", "cpp", "*", "", "double f(Gauss g, double x) { return g(1)*x + sin(g(1)*x); }", ""},
		{"a script", "matlab", "*", "t", "t = x.*w;\nu = t + x.*w;\n", "cse1_ = x.*w;\nu = cse1_ + cse1_;\n"},
		{"a script's matrices", "matlab", "*", "", "C = A*B - B*A + A*B;\nr = rand(1) + rand(1);\n", ""},
		{"a value that is printed", "matlab", "", "", "function y = f(x)\ny = sin(x) + sin(x)\n", ""},
	} {
		if c.want == "" {
			c.want = c.in
		}
		for _, saved := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n"), strings.NewReplacer("\n", "\r")} {
			for _, mark := range []string{"", "\ufeff"} {
				in := cse.Input{Syntax: cse.Language(c.syntax), Text: []byte(mark + saved.Replace(c.in)), Temps: []string{c.temps}, Real: strings.Fields(c.real), NoOverlap: true}
				result, err := cse.Optimize(t.Context(), in, cse.Options{Math: cse.Exact})
				if err != nil {
					t.Fatalf("%s: %v", c.name, err)
				}
				if got, want := suffix.ReplaceAllString(string(result.Text), "_"), mark+saved.Replace(c.want); got != want {
					t.Errorf("%s:\n got %q\nwant %q", c.name, got, want)
				}
			}
		}
	}
}

func TestErrors(t *testing.T) {
	long := strings.Repeat("a*b + ", 200_000)
	for _, c := range []struct{ syntax, in, want string }{
		{"c", "void f() {\n  y = (a + b;\n}", "f:2:7: this '(' is not closed\n    y = (a + b;\n        ^"},
		{"c", "y = a;\n}", "f:2:1: this '}' closes no bracket"},
		{"c", "y = a; /* why", "f:1:8: this comment or string is not closed"},
		{"c", "y = " + long + ";", fmt.Sprintf("f:1:%d: expected a number, a name or a bracket, but found ';'\n  ...a*b", len(long)+5)},
		{"c", strings.Repeat("{", 2000) + strings.Repeat("}", 2000), "f:1:1002: blocks are nested deeper than the limit of 1000"},
		{"c", "double\u00a0y = a;", "f:1:7: this is a no-break space"},
		{"matlab", "y =\u00a0a;", "f:1:4: this is a no-break space"},
		{"matlab", "y = [a, b;\nz = 1;", "f:1:5: this '[' is not closed"},
		{"matlab", "y = a + ;", "f:1:8: expected a number"},
	} {
		_, err := cse.Count(t.Context(), cse.Input{Name: "f", Syntax: cse.Language(c.syntax), Text: []byte(c.in)})
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestDeepNesting(t *testing.T) {
	const depth = 100_000
	formula := strings.Repeat("cos(x) + sin(", depth) + "x" + strings.Repeat(")", depth)
	for _, syntax := range []cse.Language{cse.C, cse.MATLAB} {
		if got := optimize(t, cse.Input{Syntax: syntax, Text: []byte("y = " + formula + ";"), Real: []string{"*"}}, cse.Exact).After.Total(); got != 2*depth+1 {
			t.Errorf("%s: %d operations", syntax, got)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	languages := []source.FrontEnd{cfamily.C, cfamily.CPP, matlab.FrontEnd{}}
	for language, file := range []string{"c.txtar", "cpp.txtar", "matlab.txtar"} {
		for _, c := range readTrials(f, file) {
			f.Add(uint8(language), c.text)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) { rewritetest.RoundTrip(t, languages, choice, text) })
}

func TestSignsAreFree(t *testing.T) {
	counts, err := cse.Count(t.Context(), cse.Input{Syntax: "c", Text: []byte("y = -1.*a*b - 1.*c + 2.*d;")})
	if want := (cse.Counts{Additions: 2, Multiplications: 2}); err != nil || counts != want {
		t.Errorf("got %+v, %v; want %+v", counts, err, want)
	}
}

// An accidental cancellation keeps its own operations, and no others.
func TestOneCancellationDoesNotFreezeABlock(t *testing.T) {
	text := "function y = f(p0, p1, p2, p3)\nt = " + longFormula(420, ".*", "", rand.New(rand.NewPCG(1, 0))) + ";\nu = t + p0;\ny = [t.*p1; u + p1 - p0];\n"
	result := optimize(t, cse.Input{Syntax: cse.MATLAB, Text: []byte(text)}, "")
	if result.After.Total() > result.Before.Total()/10 || !strings.Contains(fmt.Sprint(result.Source.Left), "rounding") {
		t.Errorf("from %d operations to %d, with %v", result.Before.Total(), result.After.Total(), result.Source.Left)
	}

	// The original statements are a part of the rewrite, so check must see a change to them.
	original := cse.Input{Syntax: cse.MATLAB, Text: []byte(text)}
	if c, err := cse.Check(t.Context(), original, cse.Input{Syntax: cse.MATLAB, Text: result.Text}); err != nil || !c.Same {
		t.Errorf("got %+v, %v", c, err)
	}
	edited := strings.Replace(string(result.Text), "u = t + p0;", "u = t - p0;", 1)
	if c, err := cse.Check(t.Context(), original, cse.Input{Syntax: cse.MATLAB, Text: []byte(edited)}); !errors.Is(err, cse.ErrCannotTell) {
		t.Errorf("after an edit, got %+v, %v", c, err)
	}
}

// An interpreter has no registers to spill, so any gain is taken.
func TestASlightGainIsTakenInMATLAB(t *testing.T) {
	text := "function y = f(a, b)\ny = a(1)*b(1)*a(2) + a(1)*b(1)*b(2)"
	for i := 3; i <= 600; i++ {
		text += fmt.Sprintf(" + a(%d)*b(%[1]d)", i)
	}
	if r := optimize(t, cse.Input{Syntax: cse.MATLAB, Text: []byte(text + ";\n"), Real: []string{"a", "b"}}, ""); r.After.Total() >= r.Before.Total() {
		t.Errorf("it stays, with %+v", r.Source.Left)
	}
}
