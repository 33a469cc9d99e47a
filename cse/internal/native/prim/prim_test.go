package prim

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func run(p *Program, in ...float64) []float64 {
	out := make([]float64, len(p.Results))
	NewInterpreter(p).Run(in, out)
	return out
}

func TestFloat32FMARoundsOnce(t *testing.T) {
	b := NewBuilder(Float32)
	p := b.Finish(b.FMA(b.Input(0), b.Input(1), b.Input(2)))
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		// The product often lies halfway between two float32s, and the addend breaks the tie.
		x, y := float64(1<<12+rng.IntN(1<<12)), float64(1<<12+rng.IntN(1<<12))
		z := math.Ldexp(float64(rng.IntN(3)-1), -rng.IntN(80))
		want, _ := new(big.Float).SetPrec(200).Add(big.NewFloat(x*y), big.NewFloat(z)).Float32()
		if got := run(p, x, y, z)[0]; got != float64(want) {
			t.Fatalf("%v*%v + %v = %v, want %v", x, y, z, got, want)
		}
	}
}

func TestAbsorbedSignsKeepEveryBit(t *testing.T) {
	samples := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, math.Inf(1)}
	for signs := range 8 {
		b := NewBuilder(Float64)
		var args [3]Value
		sign := [3]float64{1, 1, 1}
		for i := range args {
			if args[i] = b.Input(i); signs>>i&1 == 1 {
				args[i], sign[i] = b.Neg(args[i]), -1
			}
		}
		u, v, w := args[0], args[1], args[2]
		p := b.Finish(b.Add(u, v), b.Sub(u, v), b.Mul(u, v), b.Div(u, v), b.FMA(u, v, w), b.Neg(u))
		for i := range 6 * 6 * 6 {
			in := []float64{samples[i%6], samples[i/6%6], samples[i/36]}
			x, y, z := float64(sign[0]*in[0]), float64(sign[1]*in[1]), float64(sign[2]*in[2])
			got := run(p, in...)
			for k, want := range []float64{x + y, x - y, x * y, x / y, math.FMA(x, y, z), -x} {
				if math.Float64bits(got[k]) != math.Float64bits(want) && !(math.IsNaN(want) && math.IsNaN(got[k])) {
					t.Fatalf("result %d of (%v, %v, %v) is %v, want %v", k, x, y, z, got[k], want)
				}
			}
		}
	}
}

func TestPatchTakesTheRarePath(t *testing.T) {
	rare := &Routine{Body: func(b *Builder, x, _ Value) Value { return b.Mul(x, x) }}
	b := NewBuilder(Float64)
	x := b.Input(0)
	p := b.Finish(b.Patch(b.Less(b.Const(5), x), b.Neg(x), rare, x, 0))
	for in, want := range map[float64]float64{2: -2, 6: 36} {
		if got := run(p, in)[0]; got != want {
			t.Errorf("f(%v) = %v, want %v", in, got, want)
		}
	}
}

func TestEqualNodesAreShared(t *testing.T) {
	b := NewBuilder(Float64)
	build := func() (values []Value) {
		for i := range 1000 {
			values = append(values, b.Sqrt(b.Mul(b.Input(i%7), b.Input(i/7))))
		}
		return values
	}
	if first := build(); !slices.Equal(first, build()) || first[1] != first[7] || first[1] == first[2] {
		t.Error("equal nodes differ, or different ones are equal")
	}
}
