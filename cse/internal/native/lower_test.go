package native

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

// randomFormulas have many signs and special constants, which lowering moves and drops.
func randomFormulas(rng *rand.Rand, ops []graph.Op) Formulas {
	g := graph.New()
	f := Formulas{Graph: g, Inputs: []string{"a", "b", "c"}}
	nodes := []graph.ID{g.Input("a"), g.Input("b"), g.Input("c"), g.Integer(1), g.Integer(-1), g.Integer(0), g.Integer(-4), g.Integer(3)}
	operand := func() graph.ID {
		id := nodes[max(rng.IntN(len(nodes)), len(nodes)-1-rng.IntN(30))]
		return []graph.ID{id, g.Unary(graph.Neg, id)}[rng.IntN(2)]
	}
	for range 25 {
		n := graph.Node{Op: ops[rng.IntN(len(ops))], A: operand(), B: operand()}
		if n.Op == graph.Select {
			n.A, n.C = g.Unary(graph.Not, g.Binary(graph.Less, n.A, operand())), operand()
		}
		if nodes = append(nodes, g.Apply(n)); rng.IntN(3) == 0 {
			f.Roots = append(f.Roots, operand())
		}
	}
	return f
}

// compareWithGraph runs the lowered formulas on whole numbers, and the graph's own evaluation too.
func compareWithGraph(t *testing.T, f Formulas, rng *rand.Rand, agree func(got, want float64) bool) {
	t.Helper()
	p, err := Lower(f)
	if err != nil {
		t.Fatal(err)
	}
	in, out, values := make([]float64, len(f.Inputs)), make([]float64, len(f.Roots)), make([]float64, f.Graph.Len())
	for i, name := range f.Inputs {
		in[i] = float64(rng.IntN(7) - 3)
		values[f.Graph.Input(name)] = in[i]
	}
	f.Graph.Evaluate(f.Graph.Needed(f.Roots), values)
	Call(mustLoad(t, p, nil), in, out)
	for i, root := range f.Roots {
		if !agree(out[i], values[root]) {
			t.Fatalf("result %d at %v is %v, want %v", i, in, out[i], values[root])
		}
	}
}

func TestUnfusedFormulasKeepEveryBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for i := range 3000 {
		f := randomFormulas(rng, []graph.Op{graph.Add, graph.Sub, graph.Mul, graph.Div, graph.Select})
		if i%2 == 1 { // marking every node must be the same as not fusing
			f.Fuse, f.Verbatim = true, make([]bool, f.Graph.Len())
			for id := range f.Verbatim {
				f.Verbatim[id] = true
			}
		}
		compareWithGraph(t, f, rng, sameBits)
	}
}

// Small whole numbers are not rounded, so fusing may change only the sign of a zero.
func TestFusedFormulasKeepTheirValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for range 3000 {
		f := randomFormulas(rng, []graph.Op{graph.Add, graph.Sub, graph.Sub, graph.Mul, graph.Select})
		f.Fuse = true
		compareWithGraph(t, f, rng, func(got, want float64) bool { return got == want || math.Abs(want) > 1e15 })
	}
}
