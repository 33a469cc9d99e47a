package native

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/native/jit"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
	"example.com/hapax/cse/internal/native/x86"
)

// A generator makes random programs of every primitive operation.
type generator struct {
	*prim.Builder
	rng    *rand.Rand
	reach  int // how far back operands are taken, which sets the pressure on registers
	values []prim.Value
	masks  []prim.Mask
}

func (g *generator) value() prim.Value {
	if g.rng.IntN(8) == 0 {
		return g.Const(float64(g.rng.IntN(400)-200) / 64)
	}
	return g.values[max(len(g.values)-1-g.rng.IntN(g.reach), g.rng.IntN(len(g.values))%4)]
}

func (g *generator) mask() prim.Mask {
	return g.masks[len(g.masks)-1-g.rng.IntN(min(g.reach, len(g.masks)))]
}

// tame returns a number of modest size with the low bits of v. That keeps NaNs,
// whose bits differ between processors, from spreading or being read as integers.
func (g *generator) tame(v prim.Value) prim.Value {
	const exponentBits = 1<<63 - 1<<53
	mask, half := uint64(exponentBits), g.Const(0.5)
	if g.Format() == prim.Float32 {
		mask = 1<<31 - 1<<24
	}
	return g.Or(g.AndNot(g.Select(g.Equal(v, v), v, half), g.Bits(mask)), half)
}

var (
	innerRoutine = &prim.Routine{Body: func(b *prim.Builder, x, y prim.Value) prim.Value { return b.FMA(x, x, y) }}
	outerRoutine = &prim.Routine{Body: func(b *prim.Builder, x, y prim.Value) prim.Value {
		return b.Sub(b.Patch(b.Less(x, y), x, innerRoutine, y, x), y)
	}}
	functions = slices.DeleteFunc(slices.Clone(routines[:]), func(r *prim.Routine) bool { return r == nil })
)

func (g *generator) step() {
	x, y, z, rng := g.value(), g.value(), g.value(), g.rng
	signed := func(v prim.Value) prim.Value { return []prim.Value{v, g.Neg(v)}[rng.IntN(2)] }
	bit := rng.IntN(g.Format().Width())
	var v prim.Value
	switch rng.IntN(12) {
	case 0, 1:
		v = g.FMA(signed(x), y, signed(z))
	case 2, 3:
		v = []func(x, y prim.Value) prim.Value{g.Add, g.Sub, g.Mul, g.Div, g.Min, g.Max}[rng.IntN(6)](signed(x), y)
	case 4:
		v = g.tame([]func(x, y prim.Value) prim.Value{g.And, g.Or, g.Xor, g.AndNot, g.IntAdd, g.IntSub}[rng.IntN(6)](g.tame(x), g.tame(y)))
	case 5:
		v = g.tame([]func(prim.Value, int) prim.Value{g.ShiftLeft, g.ShiftRight}[rng.IntN(2)](g.tame(x), bit))
	case 6:
		v = []prim.Value{g.Sqrt(g.Abs(x)), g.Round(x, rng.IntN(4)), g.tame(x)}[rng.IntN(3)]
	case 7:
		v = g.Select(g.mask(), x, y)
	case 8:
		v = []prim.Value{g.Patch(g.mask(), x, outerRoutine, y, z), g.Patch(g.mask(), x, innerRoutine, x, y), g.Call(outerRoutine, x, y)}[rng.IntN(3)]
	case 9:
		function := functions[rng.IntN(1+rng.IntN(len(functions)))]
		if !slices.Contains([]*prim.Routine{routines[graph.Pow], routines[graph.Atan2], routines[graph.Hypot], routines[graph.Mod]}, function) {
			y = 0
		}
		v = g.Call(function, x, y)
	default:
		m := []prim.Mask{
			g.Less(x, y), g.LessEqual(x, y), g.Equal(x, y), g.BitSet(g.tame(x), bit), g.Both(g.mask(), g.mask()), g.Either(g.mask(), g.mask()),
		}[rng.IntN(6)]
		g.masks = append(g.masks, []prim.Mask{m, g.Not(m)}[rng.IntN(2)])
		return
	}
	g.values = append(g.values, v)
}

func randomProgram(seed uint64, format prim.Format, steps int) Program {
	rng := rand.New(rand.NewPCG(seed, 1))
	g := &generator{Builder: prim.NewBuilder(format), rng: rng, reach: 2 << rng.IntN(8)}
	inputs := 1 + rng.IntN(1+steps/4)
	for i := range inputs {
		g.values = append(g.values, g.Input(i))
	}
	g.masks = []prim.Mask{g.Less(g.values[0], g.Const(0))}
	for range steps {
		g.step()
	}
	results := make([]prim.Value, 1+rng.IntN(1+steps/2))
	g.reach = len(g.values)
	for i := range results {
		results[i] = g.value()
	}
	p := g.Finish(results...)
	return Program{Program: p.InOrder(p.Needed()), Inputs: inputs}
}

// regularProgram has runs of results, and of calls, that are computed alike or nearly so.
func regularProgram(seed uint64, format prim.Format) Program {
	const inputs = 23
	b, noise := prim.NewBuilder(format), rand.New(rand.NewPCG(seed, 3))
	var tree func(shape *rand.Rand, lane, depth int) prim.Value
	tree = func(shape *rand.Rand, lane, depth int) prim.Value {
		if kind, i := shape.IntN(4), shape.IntN(inputs); depth == 0 {
			return []prim.Value{b.Input((i + lane) % inputs), b.Input(i), b.Const(float64(i)), b.Const(noise.Float64())}[kind]
		}
		x, y, z := tree(shape, lane, depth-1), tree(shape, lane, shape.IntN(depth)), tree(shape, lane, shape.IntN(depth))
		if noise.IntN(60) == 0 {
			x, y = y, b.Neg(x)
		}
		switch kind := shape.IntN(9); kind {
		case 0:
			return b.FMA([]prim.Value{x, b.Neg(x)}[noise.IntN(2)], b.Const(noise.Float64()), z)
		case 1:
			return b.FMA(x, y, z)
		case 2:
			return b.Sqrt(b.Abs(x))
		case 3:
			return b.Call(routines[graph.Atan2], x, y)
		default:
			return []func(x, y prim.Value) prim.Value{b.Add, b.Sub, b.Mul, b.Mul, b.Div}[kind-4](x, y)
		}
	}
	var results []prim.Value
	for run := range uint64(3) {
		for lane := range 1 + noise.IntN(20) {
			results = append(results, tree(rand.New(rand.NewPCG(seed, run)), lane, 1+int(seed%4)))
		}
	}
	p := b.Finish(results...)
	return Program{Program: p.InOrder(p.Needed()), Inputs: inputs}
}

var specialValues = []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, 1e-40, 1e22, -1e300}

func randomArrays[T Float](rng *rand.Rand, count, points int) [][]T {
	arrays := make([][]T, count)
	for i := range arrays {
		start := rng.IntN(16) // so that they have every alignment
		arrays[i] = make([]T, start+points+1)[start : start+points]
		for k := range points {
			if arrays[i][k] = T(4*rng.Float64() - 2); rng.IntN(40) == 0 {
				arrays[i][k] = T(specialValues[rng.IntN(len(specialValues))])
			}
		}
	}
	return arrays
}

func sameBits[T Float](x, y T) bool {
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y)) || x != x && y != y
}

func mustLoad(t testing.TB, p Program, target *machine.Target) *Runner {
	t.Helper()
	r, err := Load(p, target)
	if err != nil || r.Target != target {
		t.Fatalf("loaded for %v, with the error %v", r, err)
	}
	return r
}

func column[T Float](arrays [][]T, point int) []T {
	values := make([]T, len(arrays))
	for i := range arrays {
		values[i] = arrays[i][point]
	}
	return values
}

// checkAgainstInterpreter runs a batch, a batch in place, a call and a call in place on each target.
func checkAgainstInterpreter[T Float](t *testing.T, p Program, rng *rand.Rand, points int) {
	t.Helper()
	in, want := randomArrays[T](rng, p.Inputs, points), randomArrays[T](rng, len(p.Results), points)
	Batch(mustLoad(t, p, nil), in, want, points, 1)
	for _, target := range jit.Targets() {
		r := mustLoad(t, p, target)
		expect := func(how string, point int, got []T) {
			for i := range want {
				if !sameBits(got[i], want[i][point]) {
					t.Fatalf("%s, %s: result %d at point %d of %d is %v, want %v", target.Name, how, i, point, points, got[i], want[i][point])
				}
			}
		}
		apart, both := randomArrays[T](rng, len(want), points), randomArrays[T](rng, max(len(in), len(want)), points)
		for i := range in {
			copy(both[i], in[i])
		}
		Batch(r, in, apart, points, 2)
		Batch(r, both[:len(in)], both[:len(want)], points, 2)
		if slices.ContainsFunc(apart, func(array []T) bool { return array[:points+1][points] != 0 }) {
			t.Fatalf("%s: a batch of %d wrote past its end", target.Name, points)
		}
		for point := range points {
			expect("a batch", point, column(apart, point))
			expect("a batch in place", point, column(both, point))
			if point < 40 {
				out, shared := make([]T, len(want)), append(column(in, point), make([]T, len(want))...)
				Call(r, column(in, point), out)
				expect("a call", point, out)
				shift := rng.IntN(len(in) + 1)
				Call(r, shared[:len(in)], shared[shift:shift+len(want)])
				expect("a call in place", point, shared[shift:])
			}
		}
	}
}

// narrowed returns a float64 program with float32 arguments.
func narrowed(p Program) Program {
	p.Narrow = true
	return p
}

func TestRandomProgramsAgreeWithTheInterpreter(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 2))
			steps, points := 2<<(seed%10), rng.IntN(70)
			checkAgainstInterpreter[float64](t, randomProgram(seed, prim.Float64, steps), rng, points)
			checkAgainstInterpreter[float32](t, randomProgram(seed, prim.Float32, steps), rng, points)
			if seed%3 == 0 {
				checkAgainstInterpreter[float32](t, narrowed(randomProgram(seed, prim.Float64, steps)), rng, points)
			}
		})
	}
}

func TestRegularProgramsAgreeWithTheInterpreter(t *testing.T) {
	const seeds = 60
	withVectorResults := 0
	for seed := range uint64(seeds) {
		rng, p := rand.New(rand.NewPCG(seed, 2)), regularProgram(seed, prim.Float64)
		checkAgainstInterpreter[float64](t, p, rng, 5)
		checkAgainstInterpreter[float32](t, regularProgram(seed, prim.Float32), rng, 5)
		packed := p.pack(x86.AVX2)
		if _, lanes := packed.VectorAt(packed.Results); lanes > 1 {
			withVectorResults++
		}
	}
	if withVectorResults < seeds/4 {
		t.Errorf("only %d programs begin with a vector of results", withVectorResults)
	}
}
