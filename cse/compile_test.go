package cse

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

func mustCompile(t *testing.T, formulas string, options Options) *Function {
	t.Helper()
	f, err := Compile(t.Context(), Input{Text: []byte(formulas)}, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func mustCall(t *testing.T, f *Function, in ...float64) []float64 {
	t.Helper()
	out := make([]float64, len(f.Results()))
	if err := f.Call(in, out); err != nil {
		t.Fatal(err)
	}
	return out
}

// The table of operations says what each one means, at special values too.
func TestCompileKnowsEveryOperation(t *testing.T) {
	samples := []float64{0, math.Copysign(0, -1), 0.3, -0.7, 1, -2, 2.5, math.Inf(1), math.Inf(-1), math.NaN()}
	for op := range graph.OpCount {
		if op.Arity() == 0 || op == graph.Call || op == graph.Argument {
			continue
		}
		g := graph.New()
		n, operands := graph.Node{Op: op}, []graph.ID{g.Input("a"), g.Input("b"), g.Input("c")}
		for i, field := range []*graph.ID{&n.A, &n.B, &n.C}[:op.Arity()] {
			*field = operands[i]
		}
		root := g.Apply(n)
		f, err := (&Program{graph: g, roots: []graph.ID{root}, inputs: []string{"a", "b", "c"}, results: []string{"y"}, math: Exact}).Compile()
		if err != nil {
			t.Fatal(op, err)
		}
		values := make([]float64, g.Len())
		for _, a := range samples {
			for _, b := range samples {
				values[operands[0]], values[operands[1]], values[operands[2]] = a, b, 7
				g.Evaluate(g.Needed([]graph.ID{root}), values)
				got, want := mustCall(t, f, a, b, 7)[0], values[root]
				near := math.Abs(got-want) <= 1e-14*max(math.Abs(want), 1) && !math.IsInf(want, 0) || got == want
				anyZero := op == graph.Min || op == graph.Max // C leaves their choice between two zeros open
				if !(near && (anyZero || math.Signbit(got) == math.Signbit(want)) || math.IsNaN(got) && math.IsNaN(want)) {
					t.Errorf("%v(%v, %v) = %v, want %v", op, a, b, got, want)
				}
			}
		}
	}
}

func TestCompileFusesOnlyWhereAllowed(t *testing.T) {
	// a*a is 1 + 2^-29 + 2^-60, and rounding drops the last term.
	a, square := 1+0x1p-30, 1+0x1p-29
	for _, c := range []struct {
		math    Math
		formula string
		b, want float64
	}{
		{Safe, "a*a - b", square, 0x1p-60},
		{Exact, "a*a - b", square, 0},
		{Safe, "a*a - b*b", a, 0},
		{Safe, "sqrt(b - a*a)", square, 0},
		{Safe, "ceiling(a*a - b)", square, 0},
		{Safe, "Piecewise((1, a*a - b > 0), (2, True))", square, 2},
		{Exact, "1/(-a - b)", -a, math.Inf(1)},
		{Exact, "1/-(a - b)", a, math.Inf(-1)},
	} {
		if got := mustCall(t, mustCompile(t, "y = "+c.formula, Options{Math: c.math}), a, c.b)[0]; got != c.want {
			t.Errorf("%s in %s is %v, want %v", c.formula, c.math, got, c.want)
		}
	}
}

func TestCompileInFloat32(t *testing.T) {
	f, out := mustCompile(t, "y = a + 0.1\nz = exp(a)", Options{Float32: true}), make([]float32, 2)
	if err := f.Call32([]float32{0}, out); err != nil || !slices.Equal(out, []float32{0.1, 1}) {
		t.Errorf("got %v, %v", out, err)
	}
	if err := f.Batch32([][]float32{{1}}, [][]float32{out[:1], out[1:]}); err != nil || out[0] != 1.1 {
		t.Errorf("got %v, %v", out, err)
	}
}

func TestCompileWithoutInputs(t *testing.T) {
	f, out := mustCompile(t, "y = sin(pi/2) + 1", Options{}), make([]float64, 37)
	if err := f.Batch(nil, [][]float64{out}); err != nil || slices.Min(out) != 2 || mustCall(t, f)[0] != 2 {
		t.Errorf("got %v, %v", out, err)
	}
}

func TestCompileRefusals(t *testing.T) {
	f, two := mustCompile(t, "y = a*b\nz = a", Options{}), make([]float64, 2)
	six := make([]float64, 6)
	_, unknown := Compile(t.Context(), Input{Text: []byte("y = besselj(1, x)")}, Options{})
	_, reserved := Optimize(t.Context(), Input{Text: []byte("y = x")}, Options{To: AVX2, Name: "free"})
	_, huge := Compile(t.Context(), Input{Text: []byte("y = 1e300*x")}, Options{Float32: true})
	for want, err := range map[string]error{
		"too large for 32 bits":               huge,
		"unknown function besselj":            unknown,
		`"free" is reserved`:                  reserved,
		"but the number of inputs is 2":       f.Call(two[:1], two),
		"but the number of results is 2":      f.Batch([][]float64{two, two}, nil),
		"the input b has a length of 1":       f.Batch([][]float64{two, two[:1]}, [][]float64{two, two}),
		"the result z has a length of 0":      f.Batch([][]float64{two, two}, [][]float64{two, nil}),
		"the result z overlaps the input b":   f.Batch([][]float64{two, six[:2]}, [][]float64{six[4:], six[1:3]}),
		"the results y and z overlap":         f.Batch([][]float64{two, two}, [][]float64{six[:2], six[:2]}),
		"in 64 bits, so it takes Call and Ba": f.Call32(make([]float32, 2), make([]float32, 2)),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFunctionIsClosedWhileInUse(t *testing.T) {
	f := mustCompile(t, "y = sin(x)*exp(x)", Options{Threads: 3})
	x := make([]float64, 200_001)
	for i := range x {
		x[i] = float64(i % 7)
	}
	want := mustCall(t, f, x[len(x)-1])[0]
	var users, started sync.WaitGroup
	for range 3 {
		started.Add(1)
		users.Go(func() {
			once := sync.OnceFunc(started.Done)
			defer once()
			for y := make([]float64, len(x)); ; once() {
				clear(y)
				if err := f.Batch([][]float64{x}, [][]float64{y}); errors.Is(err, ErrClosed) {
					return
				} else if err != nil || y[len(y)-1] != want {
					t.Errorf("got %v and %v, want %v", y[len(y)-1], err, want)
					return
				}
			}
		})
	}
	started.Wait()
	f.Close()
	users.Wait()
}

func TestCallAllocatesNothing(t *testing.T) {
	f := mustCompile(t, "y = exp(x)", Options{})
	if f.Processor() == "" {
		t.Skip("it is interpreted")
	}
	if count := testing.AllocsPerRun(100, func() {
		var in, out [1]float64
		_ = f.Call(in[:], out[:])
	}); count > 0 {
		t.Errorf("%v allocations a call", count)
	}
}

// A fused product keeps digits that the formula rounds away, and so leaves a
// remainder where the formula cancels exactly.
func TestCompileFusesNoCancellation(t *testing.T) {
	for _, formula := range []string{"1/(a*b - c*d + e)", "1/(a*b - 1 + e)", "1/(a*b*c - c*d*a + e)", "((a*b - c*d)*c + e*c)*3e40"} {
		f := mustCompile(t, "y = "+formula+"\nz = a + b + c + d + e", Options{})
		if y := mustCall(t, f, 1.0/3, 3, 1.0/3, 3, 1e-20)[0]; math.Abs(y/1e20-1) > 1e-12 {
			t.Errorf("%s is %g, want 1e20", formula, y)
		}
	}
}
