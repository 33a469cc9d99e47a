package cse

import (
	"strings"
	"testing"
)

func TestConditionsAreNotDifferentiated(t *testing.T) {
	byX := Derivatives{Jacobian: []string{"x"}}
	b := NewBuilder()
	b.Result("e", b.Input("x").Equal(b.Int(1)))
	parse := func(formulas string) *Program { return must(Parse(t.Context(), text(formulas))) }
	for i, c := range []struct {
		program *Program
		want    string
	}{
		{parse("e = Eq(x**2, a)"), "e is an equation"},
		{must(parse("y = x\ne = Eq(x**2, a)").Optimize(t.Context(), Search{})), "e is an equation"},
		{must(b.Program()), "e is an equation"},
		{parse("c = x**2 + y**2 <= 1"), "c is a condition"},
		{parse("c = [x < 1, x > 0]"), "c_0 is a condition"},
		{parse("c = Eq(x, 1) & Eq(y, 2)"), "c is a condition"},
	} {
		if _, err := c.program.Differentiate(t.Context(), byX, Search{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
	for formulas, want := range map[string]string{
		"c = x**2 <= 1":                     "c is a condition",
		"y = diff(x**2 <= 1, x)":            "condition has no derivative",
		"e = Eq(a*x, b)\nmerit = e**2":      "e is an equation, and another formula uses it as a number",
		"e = Eq(a*x, b)\ny = diff(x*e, x)":  "e is an equation, and another formula uses it as a number",
		"e = [Eq(x, b)]\ny = Abs(e[0]) + x": "e_0 is an equation, and another formula uses it as a number",
	} {
		if _, err := Optimize(t.Context(), text(formulas), Options{Jacobian: byX.Jacobian}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formulas, err, want)
		}
	}
}

func TestConditionsThatMayStandInADifferentiatedModel(t *testing.T) {
	for _, c := range []struct {
		syntax         Language
		formulas, same string
	}{
		{SymPy, "c = Piecewise((1, x < 1), (0, True))", "c = x < 1\ndc_dx = 0"},
		{SymPy, "c = x < 1\nc = c*x", "c = (x < 1)*x\ndc_dx = x < 1"},
		{SymPy, "e = Eq(x, a)\ny = Piecewise((a, e), (2, True))", "e = x - a\ny = Piecewise((a, Eq(x, a)), (2, True))\nde_dx = 1\ndy_dx = 0"},
		{Maple, "e := a*x = x; y := lhs(e) - 2*rhs(e);", "e = a*x - x\ny = a*x - 2*x\nde_dx = a - 1\ndy_dx = a - 2"},
	} {
		result := must(Optimize(t.Context(), Input{Text: []byte(c.formulas), Syntax: c.syntax}, Options{Jacobian: []string{"x"}}))
		if got := verdict(t, text(string(result.Text)), text(c.same)); got != "exact" {
			t.Errorf("%s: %s", c.formulas, got)
		}
	}
}
