package native

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/native/prim"
	"example.com/hapax/cse/internal/native/x86"
)

// layeredProgram has arrays, in which each cell is computed from cells of earlier arrays
// at fixed offsets. So values have several users, and packs overlap. A few cells are odd.
func layeredProgram(seed uint64, format prim.Format) Program {
	b, rng := prim.NewBuilder(format), rand.New(rand.NewPCG(seed, 4))
	cells := 3 + rng.IntN(40)
	arrays := [][]prim.Value{make([]prim.Value, cells)}
	for i := range cells {
		arrays[0][i] = b.Input(i)
	}
	operand := func() func(cell int) prim.Value {
		array, offset, stride := arrays[len(arrays)-1-rng.IntN(min(len(arrays), 3))], rng.IntN(4), []int{1, 1, 1, 0, 2}[rng.IntN(5)]
		return func(cell int) prim.Value { return array[(cell*stride+offset)%cells] }
	}
	sine := func(x, _ prim.Value) prim.Value { return b.Call(routines[graph.Sin], x, 0) }
	fma := func(x, y prim.Value) prim.Value { return b.FMA(x, b.Const(rng.Float64()), y) }
	operations := []func(x, y prim.Value) prim.Value{b.Add, b.Sub, b.Mul, b.Div, fma, fma, sine}
	for range 2 + rng.IntN(8) {
		x, y, operation, array := operand(), operand(), operations[rng.IntN(len(operations))], make([]prim.Value, cells)
		for i := range array {
			if array[i] = operation(x(i), y(i)); i > 0 && rng.IntN(40) == 0 {
				array[i] = operation(x(i), array[i-1])
			}
		}
		arrays = append(arrays, array)
	}
	var results []prim.Value
	other := operand()
	for i, v := range arrays[len(arrays)-1] {
		if results = append(results, v); seed%2 == 0 {
			results = append(results, other(i))
		}
		if seed%3 == 0 && rng.IntN(3) == 0 { // as in a dense Jacobian
			results = append(results, slices.Repeat([]prim.Value{b.Const(float64(rng.IntN(2)))}, rng.IntN(40))...)
		}
	}
	p := b.Finish(results...)
	return Program{Program: p.InOrder(p.Needed()), Inputs: cells}
}

func TestLayeredProgramsAgreeWithTheInterpreter(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 2))
			checkAgainstInterpreter[float64](t, layeredProgram(seed, prim.Float64), rng, 3)
			checkAgainstInterpreter[float32](t, layeredProgram(seed, prim.Float32), rng, 3)
			checkAgainstInterpreter[float32](t, narrowed(layeredProgram(seed, prim.Float64)), rng, 3)
		})
	}
}

func TestRegularArraysArePackedWhole(t *testing.T) {
	const cells = 32
	type array func(cell int) prim.Value
	for name, result := range map[string]func(b *prim.Builder, u array, i int) prim.Value{
		"a stencil": func(b *prim.Builder, u array, i int) prim.Value {
			return b.FMA(b.Sub(u(i+1), u(i-2)), u(i-1), u(i))
		},
		"shared fluxes": func(b *prim.Builder, u array, i int) prim.Value {
			flux := func(i int) prim.Value { return b.Mul(b.Sub(u(i+1), u(i)), b.FMA(u(i), u(i), u(i+1))) }
			return b.Sub(flux(i), flux(i-1))
		},
		"two species in turn": func(b *prim.Builder, u array, i int) prim.Value {
			mean := b.Add(u(i-2), u(i+2))
			if i%2 == 0 {
				return b.Mul(b.Sub(mean, u(i)), b.Add(u(i), u(i+1)))
			}
			return b.FMA(b.Mul(mean, u(i)), mean, u(i-1))
		},
	} {
		b, results := prim.NewBuilder(prim.Float64), make([]prim.Value, cells)
		for i := range results {
			results[i] = result(b, func(cell int) prim.Value { return b.Input((cell + cells) % cells) }, i)
		}
		packed := Program{Program: b.Finish(results...), Inputs: cells}.pack(x86.AVX512)
		for _, v := range packed.Needed() {
			if n := packed.Nodes[v]; weights[n.Op] > 0 && n.Spread == 0 {
				t.Errorf("%s: an operation is left on scalars", name)
				break
			}
		}
	}
}

func TestRunsOfZerosAreStoredAsVectors(t *testing.T) {
	b := prim.NewBuilder(prim.Float64)
	results := append([]prim.Value{b.Input(0)}, slices.Repeat([]prim.Value{b.Const(0)}, 14)...)
	p := Program{Program: b.Finish(results...), Inputs: 1}
	packed := p.pack(x86.AVX512)
	for start, want := range map[int]int{1: 8, 9: 4, 13: 2} {
		if _, lanes := packed.VectorAt(packed.Results[start:]); lanes != want {
			t.Errorf("result %d starts a vector of %d lanes, want %d", start, lanes, want)
		}
	}
	checkAgainstInterpreter[float64](t, p, rand.New(rand.NewPCG(1, 2)), 3)
}
