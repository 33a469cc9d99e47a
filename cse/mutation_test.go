package cse

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/internal/base/diag"
)

// Changing whole tokens reaches far more of a parser than changing bytes. Each
// text must be refused with a position, or else print as itself.
func TestMutatedTokens(t *testing.T) {
	token := regexp.MustCompile(`\pL\w*|[\d.]+|\*\*|\*\^|[:<>=!]=|->|&&|(?s:.)`)
	for syntax, lines := range map[Language][]string{
		"sympy": {
			"y = Piecewise((a/x, (x > 0) & ~Eq(a, 1)), (-x**-2, 0 < a <= 1 or not b))", "M = Matrix([[a, 1/2], [x[1, 2], pi]])",
			"_t = real_root(a, 3) % 2; x[0] = _t*f(_t, 1.5e-3) # note", "np.where(a < b, log(a, 2), Heaviside(θ, 1)) + \\\n S(1)",
			"([(x0, u[i + 1] > 0), (x1, \\dot{q}_1)], [ITE(x0, x1, oo)])", "[{x_{1}: (a > 0) ^ (b < E), w: np.maximum(a, nan)}]", "u[i - 1] = re(u[2*i])",
			"M = [[x*q(t)]]; y = M.jacobian((x,))[0].diff(t).subs({x: a}) + Subs(M[0, 0], x, 1)",
		},
		"mathematica": {
			"{a -> 2 x Sin[y]^-2, b -> Piecewise[{{1.5`3*^-3, 0 < \\[Theta] <= 1}}, q[[1]]]} (* c *)", "y := 1\\\n2 n! E^x + Subscript[q, 1] q[2];",
			"y = Which[Inequality[0, Less, x, Less, 1] && !b != 1, Surd[a, 5], True, Gamma[a, List[b]]]",
			"Subscript[m, a] = Max[{a, Clip[b, {0, Zeta[3]}]}] \\[Times] Boole[a != b != Round[c]] Degree",
			"v = {x, z}; e = D[{q[t] x == 0, z == v[[1]]}, {v}] /. {x -> Grad[z^2, v][[2]]}",
		},
		"maple": {
			"y := piecewise(x <> 0 and not a = 1, ln(x)/x[2], Pi): M := Matrix(1, 1, [[y^2]]);", "u = abs(1, x)!, v = arctan(u, .5e1)*root(u, 3)",
			"M := Matrix(2, 2, {(1, 2) = log[2](a)}, shape = [symmetric], fill = b);", "[[x = Vector[row](2, {1 = gamma}), w = max([a, q[1](t)])]]",
			"restart; s := [a = 1]: J := Jacobian([subs(s, a*x), eval(diff(x^2, x), x = b)], [x, b])[1];",
		},
	} {
		random, all := rand.New(rand.NewPCG(1, 2)), token.FindAllString(strings.Join(lines, "\n"), -1)
		for range 1500 {
			tokens := token.FindAllString(lines[random.IntN(len(lines))], -1)
			for range 1 + random.IntN(2) {
				i, j := random.IntN(len(tokens)), random.IntN(len(all))
				tokens = slices.Replace(tokens, i, min(i+random.IntN(3), len(tokens)), all[j:min(j+random.IntN(4), len(all))]...)
			}
			in := Input{Text: []byte(strings.Join(tokens, "")), Syntax: syntax, Residuals: random.IntN(2) == 0}
			_, err := Optimize(t.Context(), in, Options{Math: Exact, To: []Language{Formula, C, MATLAB}[random.IntN(3)]})
			if _, placed := errors.AsType[*diag.Error](err); err != nil && !placed {
				t.Fatalf("%s: %v", in.Text, err)
			}
		}
	}
}
