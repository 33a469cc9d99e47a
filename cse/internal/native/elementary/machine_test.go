package elementary

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/native/jit"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// The other tests run the interpreter. This carries their findings over to each
// processor, with ordinary and rare arguments side by side in a vector.
func TestMachineCodeGivesTheInterpretersBits(t *testing.T) {
	eachFunction(t, func(t *testing.T, c *checker) {
		for _, target := range jit.Targets() {
			if c.format == prim.Float32 {
				compareBatch[float32](t, c, target)
			} else {
				compareBatch[float64](t, c, target)
			}
		}
	})
}

func compareBatch[T float32 | float64](t *testing.T, c *checker, target *machine.Target) {
	b := prim.NewBuilder(c.format)
	program := b.Finish(c.build(b, b.Input(0), b.Input(1)))
	kernel, err := jit.Load(machine.Compile(target, program, machine.Signature{Inputs: 2, Results: len(program.Results), Arguments: program.Format}, true))
	if err != nil {
		t.Fatal(err)
	}
	specials := specialValues(c.format)
	points := len(specials)*len(specials) + *samples
	xs, ys, out := make([]T, points), make([]T, points), make([]T, points)
	d := &drawer{rand.New(rand.NewPCG(3, 4)), c.format}
	for i := range xs {
		x, y := d.arguments(c.function)
		if row := i / len(specials); row < len(specials) {
			x, y = specials[i%len(specials)], specials[row]
		}
		xs[i], ys[i] = T(x), T(y)
	}
	jit.Batch(kernel, [][]T{xs, ys}, [][]T{out}, 0, points, points)
	for i, got := range out {
		if want := c.run(float64(xs[i]), float64(ys[i])); !sameNumber(float64(got), want) {
			t.Fatalf("%s at %v, %v: got %v, want %v", target.Name, xs[i], ys[i], got, want)
		}
	}
}

// sameNumber tells the zeros apart, and takes all NaNs as one.
func sameNumber(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
