package verify_test

import (
	"strings"
	"testing"

	"example.com/hapax/cse/internal/formula"
	"example.com/hapax/cse/internal/verify"
)

func TestStress(t *testing.T) {
	for _, c := range []struct {
		before, after  string
		single, spoils bool
	}{
		{"1/(1 - cos(x) + e)", "1/(e + 1 - cos(x))", false, true},
		{"log(a*a - 2*a*b + b*b + e)", "log(a*a + e + b*(b - 2*a))", false, true},
		{"1/(x*x - 25 + e)", "1/(x*x + e - 25)", true, true},
		{"a/(sqrt(a*a) + e)*(a/(sqrt(a*a) + e))", "a*a/(sqrt(a*a) + e)**2", false, true},
		{"exp(x)/(1 + exp(x))/(1 + exp(x))", "exp(x)/(1 + exp(x))**2", false, true},
		{"a/r*b/r", "a*b/(r*r)", true, true},
		{"sin(x)*a*b", "a*b*sin(x)", true, true},
		{"sqrt(a*c*c - b*c*c)", "sqrt(a*c*c - b*(c*c))", false, true},

		{"a*b*c + a*b*d", "a*(b*(c + d))", false, false},
		{"a*b + a*c - b*c + x*a", "a*(b + c + x) - b*c", true, false},
		{"x/(a*b*c - a*d*d + b*d*c - x*x*c)", "x/(c*(b*(a + d) - x*x) - d*d*a)", false, false},
		{"sin(a*b - a*c)", "sin(a*(b - c))", false, false},
	} {
		text := strings.Join([]string{"before = " + c.before, "after = " + c.after}, "\n")
		f, err := formula.Read(t.Context(), []byte(text), formula.Options{Notation: formula.SymPy()})
		if err != nil {
			t.Fatal(err)
		}
		spoilt, suspects := verify.Stress(t.Context(), f.Graph, f.Roots[:1], f.Roots[1:], c.single)
		if (len(spoilt) > 0) != c.spoils || (len(suspects) > 0) != c.spoils {
			t.Errorf("%s as %s: %d spoilt results and %d suspects", c.before, c.after, len(spoilt), len(suspects))
		}
	}
}
