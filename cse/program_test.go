package cse

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A program is shared between goroutines, and no stage may leave a mark on it.
func TestStagesGiveTheBytesOfOptimize(t *testing.T) {
	formulas, _, _ := randomProgram(3, 12)
	parsed := must(Parse(t.Context(), text(formulas)))
	var running sync.WaitGroup
	for _, mode := range []Math{Exact, Safe, Fast} {
		for _, language := range []Language{C, NumPy, Fortran} {
			running.Go(func() {
				staged := must(must(parsed.Optimize(t.Context(), Search{Math: mode})).Print(t.Context(), Target{Language: language}))
				whole := must(Optimize(t.Context(), text(formulas), Options{Math: mode, To: language}))
				if !bytes.Equal(staged.Text, whole.Text) || staged.Before != whole.Before || staged.Verified != whole.Verified {
					t.Errorf("%s in stages:\n%s\nat once:\n%s", mode, staged.Text, whole.Text)
				}
			})
		}
	}
	running.Wait()
}

func TestProgramSettings(t *testing.T) {
	p := must(Parse(t.Context(), text("y = a*x + a*b")))
	ordered := must(must(p.WithInputs("x", "spare", "b", "a")).WithFloat32())
	code := must(ordered.Print(t.Context(), Target{Language: C})).Text
	if !bytes.Contains(code, []byte("in: x, spare, b, a")) || !bytes.Contains(code, []byte("const float *in")) {
		t.Errorf("got\n%s", code)
	}
	optimized := must(p.Optimize(t.Context(), Search{}))
	if p.Count().Total() != 3 || optimized.Count().Total() != 2 || !slices.Equal(p.Inputs(), []string{"a", "b", "x"}) {
		t.Errorf("%v operations in %v, then %v", p.Count(), p.Inputs(), optimized.Count())
	}
	if _, err := optimized.WithFloat32(); err == nil {
		t.Error("a program that was regrouped for 64 bits may overflow in 32")
	}
}

func TestBuilderMatchesText(t *testing.T) {
	b := NewBuilder()
	x, w := b.Input("x"), b.Input("w[1]")
	b.Result("u", x.Add(w).Mul(b.Float(-0.1)).Sub(b.Pi().Div(x.Pow(b.Fraction(2, 6)))))
	b.Result("v", b.If(x.Less(w).And(x.NotEqual(b.Int(0)).Not()).Or(w.GreaterEqual(b.Float(math.Inf(1)))), b.Call("sec", x), b.Call("g", x, w)))
	b.Result("c", x.LessEqual(w).Add(x.Equal(w)))
	parsed := must(Parse(t.Context(), text(`u = (x + w[1])*-0.1 - pi/x**(1/3)
		v = Piecewise((sec(x), (x < w[1]) & ~Ne(x, 0) | (w[1] >= oo)), (g(x, w[1]), True))
		c = (x <= w[1]) + Eq(x, w[1])`)))
	if got, want := must(must(b.Program()).Print(t.Context(), Target{})).Text, must(parsed.Print(t.Context(), Target{})).Text; !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBuilderNamesAndConstants(t *testing.T) {
	b := NewBuilder()
	var names []string
	for _, text := range []string{"x", "x", `\theta_{1}`, "pi", "M[0,1]", "M[0,1]", ""} {
		names = append(names, b.FreshName(text))
		b.Input(names[len(names)-1])
	}
	if want := "x x_1 theta_1 pi_3 M[0,1] M_0_1_5 v"; strings.Join(names, " ") != want {
		t.Errorf("got %q, want %q", names, want)
	}
	b.Result("y", b.Constant("E").Mul(b.Rat(big.NewRat(3, 4))))
	f, out := must(must(b.Program()).Compile()), make([]float64, 1)
	if err := f.Call(make([]float64, len(names)), out); err != nil || math.Abs(out[0]-0.75*math.E) > 1e-15 {
		t.Errorf("got %v, %v", out, err)
	}
}

func TestBuilderErrors(t *testing.T) {
	for want, build := range map[string]func(b *Builder){
		"no results":            func(*Builder) {},
		"cannot be a name":      func(b *Builder) { b.Result("y", b.Input("a\nb")) },
		`"pi" cannot be`:        func(b *Builder) { b.Result("pi", b.Int(1)) },
		"a result already":      func(b *Builder) { b.Result("y", b.Int(1)); b.Result("y", b.Int(2)) },
		"another builder":       func(b *Builder) { b.Result("y", b.Int(1).Add(NewBuilder().Int(1))) },
		"expression is empty":   func(b *Builder) { b.Result("y", Expr{}) },
		"cannot take 0":         func(b *Builder) { b.Result("y", b.Call("sin").Neg()) },
		"each piece":            func(b *Builder) { b.Result("y", b.Call("Piecewise", b.Int(1))) },
		"Sum is not arithmetic": func(b *Builder) { b.Result("y", b.Call("Sum", b.Int(1))) },
	} {
		b := NewBuilder()
		build(b)
		_, err := b.Program()
		if fault, ok := errors.AsType[*Error](err); !ok || !strings.Contains(fault.Cause, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCodeNeedsToKnowWhatEMeans(t *testing.T) {
	in := text("y = 2*E")
	_, parseErr := Parse(t.Context(), in)
	_, compileErr := Compile(t.Context(), in, Options{})
	for _, err := range []error{parseErr, compileErr} {
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Column != 7 || !strings.Contains(fault.Cause, `Constants "E" or Symbols "E"`) {
			t.Errorf("got %v", err)
		}
	}
	in.Constants = []string{"E"}
	if got := evaluate(t, in, nil)[0]; math.Abs(got-2*math.E) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

func TestTextAndSourceCountAlike(t *testing.T) {
	const line = "y = -1.*a*b - 1.*c + 2.*d*1;"
	inC := must(Count(t.Context(), Input{Syntax: C, Text: []byte(line)}))
	if asText := must(Count(t.Context(), text(line))); asText != inC || asText.Total() != 4 {
		t.Errorf("%+v as text, and %+v as C", asText, inC)
	}
}

func TestZeroEffortIsTheDefaultSearch(t *testing.T) {
	var formulas strings.Builder
	for i := range 40 {
		fmt.Fprintf(&formulas, "y%d = x%d*x%d*x%d + x%d*x%d*x%d + x%d*x%d\n", i, i%7, i%5, i%3, i%4, i%6, i%5, i%7, i%4)
	}
	operations := func(effort int) int64 { return optimized(t, formulas.String(), Options{Effort: effort}).After.Total() }
	if zero, usual, greedy := operations(0), operations(DefaultEffort), operations(Greedy); zero != usual || zero >= greedy {
		t.Errorf("a zero effort leaves %d operations, the default %d, and greedy %d", zero, usual, greedy)
	}
}
