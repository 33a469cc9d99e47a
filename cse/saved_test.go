package cse

import (
	"slices"
	"strings"
	"testing"
)

// These are models as the algebra systems save them, each with a plain text of the same meaning.
func TestSavedModels(t *testing.T) {
	for _, c := range []struct {
		syntax      Language
		saved, same string
	}{
		{Mathematica, "{a x^2 == 0, b == x, x == b}", "result_0 = a*x**2\nresult_1 = b - x\nresult_2 = x - b"},
		{Mathematica, "x''[t] == -k x[t]", "result = x_tt + k*x"},
		{Mathematica, "p = a + z; tmp1 = z == a; eqs = {tmp1, a == z}", "p = a + z\neqs_0 = z - a\neqs_1 = a - z"},
		{Mathematica, "e = D[x[t]^2 == a t, t]", "e = 2*x*x_t - a"},
		{Mathematica, "tmp = x == 0; y = If[tmp, 1, x]", "y = Piecewise((1, Eq(x, 0)), (x, True))"},
		{Maple, "e1 := a*x = b: e2 := diff(q(t), t) = q(t):", "e1 = a*x - b\ne2 = q_t - q"},
		{Maple, "sys := {x = y^2, y = 1};", "sys_0 = x - y**2\nsys_1 = y - 1"},
		{Maple, "e := diff(S(t), t) = -b*S(t);", "e = S_t + b*S"},
		{SymPy, "e = Eq(Derivative(S(t), t), -S(1)/2*S(t))", "e = S_t + S/2"},
		{SymPy, "[Eq(b, a), Eq(a*b, 0)]", "result_0 = b - a\nresult_1 = a*b"},

		{Mathematica, "g = Grad[x^2 z, {x, z}]", "g_0 = 2*x*z\ng_1 = x**2"},
		{Mathematica, "d = Div[{x z, z^3}, {x, z}] + Laplacian[x^2 z^2, {x, z}]", "d = z + 5*z**2 + 2*x**2"},
		{Mathematica, "(* A model *)\nClearAll[\"Global`*\"];\ntmpv = {x, z};\n \ntmpf = {x z, \n  z^2} (* forces *)\nJ = D[tmpf, {tmpv}]\ny = J[[1, 2]] + J[[-1]][[2]]",
			"J_0_0 = z\nJ_0_1 = x\nJ_1_0 = 0\nJ_1_1 = 2*z\ny = x + 2*z"},
		{Maple, "restart; with(VectorCalculus):\ntmp := [x, z]: # state\nJ := Jacobian([x*z], tmp): y := Hessian(x^2*z, tmp)[1, 2];", "J_0_0 = z\nJ_0_1 = x\ny = 2*x"},
		{SymPy, "_f = Matrix([[x*z], [z**2]])\nJ = _f.jacobian([z])\ny = _f[1] + hessian(x**2*z, (x, z))[0, 1]", "J_0_0 = x\nJ_1_0 = 2*z\ny = z**2 + 2*x"},

		{SymPy, "_L = x**3*z\ny = _L.diff(x).diff(z) + 2*(x*z).diff(x)**2 - q(t).diff(t, 2) + Derivative(x**2, x).doit()", "y = 3*x**2 + 2*z**2 - q_tt + 2*x"},
		{SymPy, "y = Subs(Derivative(sin(_xi_1)*a, _xi_1), _xi_1, 2*x)", "y = a*cos(2*x)"},
		{SymPy, "y = diff(Subs(u*v, (u, v), (x, x**2)), x) + (a*b).subs({a: 2, b: x}) + (a*x).subs([(a, x + 1)])", "y = 4*x**2 + 3*x"},
		{Mathematica, "y = D[x^3 z, x] /. {x -> z, z -> x}; h = x/.5", "y = 3*z**2*x\nh = 2*x"},
		{Mathematica, "tmp = {k -> 2}; y = k x /. tmp; z = k", "y = 2*x\nz = k"},
		{Mathematica, "e = {q'[t] == k q[t]} /. {q[t] -> u, q'[t] -> v}", "e_0 = v - k*u"},
		{Maple, "y := subs(a = b, b = 2, a + b) + subs({a = b, b = 2}, a*b) + eval(diff(x^2, x), x = c);", "y = 4 + 2*b + 2*c"},
	} {
		in := Input{Text: []byte(c.saved), Syntax: c.syntax, Temps: []string{"tmp*"}, Residuals: true}
		p, err := Parse(t.Context(), in)
		if err != nil {
			t.Errorf("%s: %v", c.saved, err)
			continue
		}
		if got := verdict(t, in, text(c.same)); got != "exact" {
			t.Errorf("%s: %s", c.saved, got)
		}
		if want := must(Parse(t.Context(), text(c.same))).Inputs(); !slices.Equal(p.Inputs(), want) {
			t.Errorf("%s: the inputs are %v, want %v", c.saved, p.Inputs(), want)
		}
	}
}

func TestAJacobianTakesResiduals(t *testing.T) {
	for _, c := range []struct {
		syntax      Language
		saved, same string
	}{
		{Mathematica, "{x^2 == a}", "result_0 = x**2 - a\ndresult_0_dx = 2*x"},
		{Maple, "[a = x^2, a*x = 1]", "result_0 = a - x**2\nresult_1 = a*x - 1\ndresult_0_dx = -2*x\ndresult_1_dx = a"},
		{Maple, "[x = a, a = 1]", "result_0 = x - a\nresult_1 = a - 1\ndresult_0_dx = 1\ndresult_1_dx = 0"},
		{Maple, "[a = x^2]", "a = x**2\nda_dx = 2*x"},
	} {
		result := must(Optimize(t.Context(), Input{Text: []byte(c.saved), Syntax: c.syntax}, Options{Jacobian: []string{"x"}}))
		if got := verdict(t, text(string(result.Text)), text(c.same)); got != "exact" {
			t.Errorf("%s: %s", c.saved, got)
		}
	}
}

func TestRefusedModels(t *testing.T) {
	for _, c := range []struct {
		syntax      Language
		saved, want string
	}{
		{Mathematica, "{x == 0, y > 0}", "1:10: this condition stands among equations"},
		{Mathematica, "x == 0 && y == 1", "write these as a list"},
		{Mathematica, "y = Grad[x, x]", "expected a list"},
		{Mathematica, "y = q'[t] /. t -> 0", "this takes q_t, an unknown function or its derivative, at another point"},
		{Mathematica, "y = q[1] /. q -> p", "q is also a subscript, an array or a function"},
		{Mathematica, "v = {a, b}; y = v[[0]]", "from 1 to 2"},
		{Mathematica, "v = {a, b}; v[[1]] = c; y = v[[1]]", "whose entries have been assigned to"},
		{Mathematica, "v = {a, b}; y = 2 v", "a list or matrix cannot be used"},
		{Mathematica, "f[x_, y_] := x y", "this defines a function"},
		{Mathematica, "y = 1; Clear[y]; z = y", "expected a name"},
		{Maple, "f := (x, y) -> x*y;", "this defines a function"},
		{Maple, "with(RealDomain): y := x^(1/3);", "expected a name"},
		{Maple, "s := {b, a}: u := s: y := u[1];", "only a list or a matrix has numbered entries"},
		{SymPy, "y = Subs(Derivative(f(_xi), _xi), _xi, 2*x)", "at another point"},
		{SymPy, "y = (q(t)*q(t).diff(t)).subs(q(t), x)", "would change its derivative q_t"},
		{SymPy, "y = (a*b).subs({a: b, b: 1})", "their order matters"},
		{SymPy, "y = u[i].subs(i, 1)", "i is also a subscript"},
		{SymPy, "y = Derivative(gamma(t), t)", "the gamma function or a function of time"},
		{SymPy, "y = Derivative(h(t), t) - sin(gamma(t))", "the gamma function or a function of time"},
		{SymPy, "y = q.diff(t)", "which no line above assigns"},
		{SymPy, "y = (a + b).together()", ".together is not a method that is known"},
		{SymPy, "_M = Matrix([[a, b], [c, d]])\ny = _M[1]", "an entry or a row"},
		{SymPy, "y = diff(Eq(x, 1), x)", "an equation has no derivative"},
	} {
		if _, err := Parse(t.Context(), Input{Text: []byte(c.saved), Syntax: c.syntax, Residuals: true}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %.200v, want %q", c.saved, err, c.want)
		}
	}
}

func TestCompartmentsNamedEAndI(t *testing.T) {
	p := must(Parse(t.Context(), Input{Text: []byte("rate = a*E(t) - b*I(t)"), Time: "t"}))
	if want := []string{"E", "I", "a", "b"}; !slices.Equal(p.Inputs(), want) {
		t.Errorf("the inputs are %v, want %v", p.Inputs(), want)
	}
	if _, err := Parse(t.Context(), Input{Text: []byte("rate = E*I(t)"), Time: "t"}); err == nil || !strings.Contains(err.Error(), "E may be") {
		t.Errorf("a plain E gave %v", err)
	}
}
