package native

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/native/jit"
	"example.com/hapax/cse/internal/native/prim"
	"example.com/hapax/cse/internal/native/x86"
)

// manyResults has 64 results. With chained set, they wait on each other, so a batch interleaves vectors.
func manyResults(format prim.Format, chained bool) Program {
	b := prim.NewBuilder(format)
	results := []prim.Value{b.Input(0)}
	for i := range 63 {
		v := b.Add(b.Input(1), b.Const(float64(i)))
		if chained {
			v = b.Div(v, results[i])
		}
		results = append(results, v)
	}
	return Program{b.Finish(results...), 2}
}

func TestStreamedBatches(t *testing.T) {
	for _, chained := range []bool{false, true} {
		checkStreamed[float64](t, manyResults(prim.Float64, chained), 9001)
		checkStreamed[float32](t, manyResults(prim.Float32, chained), 17001)
	}
}

// checkStreamed puts the results' arrays in one block with gaps, which must stay as they are.
func checkStreamed[T Float](t *testing.T, p Program, points int) {
	rng := rand.New(rand.NewPCG(4, 4))
	in, want := randomArrays[T](rng, p.Inputs, points), randomArrays[T](rng, len(p.Results), points)
	Batch(mustLoad(t, p, nil), in, want, points, 1)
	aligned := (points/16 + 2) * 16
	for _, target := range jit.Targets() {
		r := mustLoad(t, p, target)
		r.chunk = 5000
		for _, layout := range []struct{ start, stride int }{{0, aligned}, {3, aligned}, {1, aligned + 1}} {
			block := slices.Repeat([]T{-7}, layout.start+len(want)*layout.stride)
			expected, out := slices.Clone(block), make([][]T, len(want))
			for i := range out {
				out[i] = block[layout.start+i*layout.stride:][:points]
				copy(expected[layout.start+i*layout.stride:], want[i])
			}
			copy(out[5], in[1])
			if Batch(r, [][]T{in[0], out[5]}, out, points, 2); !slices.EqualFunc(block, expected, sameBits) {
				t.Errorf("%s: wrong %T results in the layout %v", target.Name, block[0], layout)
			}
		}
	}
}

// manyCalls sums so many calls of a long routine, and as many divisions.
func manyCalls(count int) Program {
	b := prim.NewBuilder(prim.Float64)
	sum := b.Input(0)
	for i := range count {
		x := b.Div(b.Input(1), b.Const(float64(i+3)))
		sum = b.Add(sum, b.Call(routines[graph.Gamma], x, 0))
	}
	return Program{b.Finish(sum), 2}
}

func TestManyCallsShareOneCopy(t *testing.T) {
	const count = 5000
	p := manyCalls(count)
	checkAgainstInterpreter[float64](t, p, rand.New(rand.NewPCG(5, 5)), 11)
	if code, _ := p.Batch(x86.AVX2); len(code.Bytes) > 200*count {
		t.Errorf("%d calls take %d bytes", count, len(code.Bytes))
	}
}

func TestLargeFrames(t *testing.T) {
	checkAgainstInterpreter[float64](t, crowdedProgram(prim.Float64, 40_000), rand.New(rand.NewPCG(6, 6)), 11)
}

func TestPackedDivisions(t *testing.T) {
	for _, format := range []prim.Format{prim.Float64, prim.Float32} {
		b := prim.NewBuilder(format)
		var results []prim.Value
		for i := range 37 {
			results = append(results, b.Div(b.Const(float64(i%5)), b.Sqrt(b.Div(b.Input(i%7), b.Input(i%11)))))
		}
		p, rng := Program{b.Finish(results...), 11}, rand.New(rand.NewPCG(7, 7))
		if !slices.ContainsFunc(pack(p.Program, x86.AVX2).Nodes, func(n prim.Node) bool { return n.Op == prim.Div && n.Spread > 0 }) {
			t.Error("no division is packed")
		}
		if format == prim.Float64 {
			checkAgainstInterpreter[float64](t, p, rng, 20)
		} else {
			checkAgainstInterpreter[float32](t, p, rng, 20)
		}
	}
}
