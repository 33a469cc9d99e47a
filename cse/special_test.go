package cse

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

// Operands at zeros, at poles, outside domains, and where results overflow or underflow.
// Each is computed from the input "one", so that no compiler folds it.
var (
	pairedOperands = []string{"0.0", "-0.0", "oo", "-oo", "nan", "1", "-1", "2", "-3", "-0.5", "0.1", "0.3", "1e30"}
	singleOperands = append([]string{"-2", "0.5", "-2.5", "-1.5", "1.5", "200", "800", "-800", "-1e30", "1e-30", "-1e-30"}, pairedOperands...)
)

// specialValues returns formulas that apply every row of the table to those operands.
func specialValues() (formulas string, cases []string) {
	var text strings.Builder
	name := func(operand string) string { return fmt.Sprint("_a", slices.Index(singleOperands, operand)) }
	for _, operand := range singleOperands {
		fmt.Fprintf(&text, "%s = %s*one\n", name(operand), operand)
	}
	add := func(form string, a, b string) {
		fmt.Fprintf(&text, "y%d = %s\n", len(cases), strings.NewReplacer("$1", name(a), "$2", name(b)).Replace(form))
		cases = append(cases, strings.NewReplacer("$1", a, "$2", b).Replace(form))
	}
	unary, binary := []string{"($1)**2", "($1)**-3", "($1)**0", "($1)**(1/3)", "$1/3", "$1/0"}, []string{"$1/$2", "$1 - $2"}
	for op := range graph.OpCount {
		switch spelled, _, _ := strings.Cut(op.Row().Names.SymPy, " "); {
		case spelled != "" && op.Arity() == 1:
			unary = append(unary, spelled+"($1)")
		case spelled != "" && op.Arity() == 2:
			binary = append(binary, spelled+"($1, $2)")
		}
	}
	for _, form := range unary {
		for _, a := range singleOperands {
			add(form, a, a)
		}
	}
	for _, form := range binary {
		for i := range len(pairedOperands) * len(pairedOperands) {
			add(form, pairedOperands[i/len(pairedOperands)], pairedOperands[i%len(pairedOperands)])
		}
	}
	return text.String(), cases
}

// agrees is exact about zeros, infinities and NaN. C leaves open which of two zeros Min and Max take.
func agrees(formula string, got, want, tolerance float64) bool {
	switch {
	case math.IsNaN(want):
		return math.IsNaN(got)
	case want == 0 && (strings.HasPrefix(formula, "Min") || strings.HasPrefix(formula, "Max")):
		return got == 0
	case want == 0 || math.IsInf(want, 0):
		return math.Float64bits(got) == math.Float64bits(want)
	}
	return math.Abs(got-want) <= tolerance*math.Abs(want)
}

func TestTargetsAgreeWithCAtSpecialValues(t *testing.T) {
	formulas, cases := specialValues()
	at := point{"one": 1}
	for _, single := range []bool{false, true} {
		inC := targets[0].run(t, formulas, at, single)
		expect := func(t *testing.T, values []float64) {
			if len(values) != len(cases) {
				t.Fatalf("%d results, want %d", len(values), len(cases))
			}
			for i, formula := range cases {
				if !agrees(formula, values[i], inC[i], map[bool]float64{false: 1e-12, true: 1e-5}[single]) {
					t.Errorf("%s is %v, and in C %v", formula, values[i], inC[i])
				}
			}
		}
		if !single {
			t.Run("table", func(t *testing.T) { expect(t, evaluate(t, text(formulas), at)) })
		}
		for _, target := range targets[1:] {
			if !single || target.reals[1] != "" {
				t.Run(fmt.Sprint(target.language, map[bool]string{true: "32"}[single]), func(t *testing.T) {
					t.Parallel()
					expect(t, target.untrapped().run(t, formulas, at, single))
				})
			}
		}
	}
}

// untrapped returns the target without the settings that make a NaN an error.
func (target target) untrapped() target {
	target.commands = slices.Clone(target.commands)
	for i, command := range target.commands {
		target.commands[i] = strings.NewReplacer("-ffpe-trap=zero,invalid", "", "-W error", "-W ignore").Replace(command)
	}
	return target
}
