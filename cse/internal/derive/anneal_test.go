package derive

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

func randomProblem(g *graph.Graph, seed uint64) Problem {
	random, p := rand.New(rand.NewPCG(seed, 0)), Problem{Second: seed%2 == 0}
	nodes := []graph.ID{g.Input("a"), g.Input("b"), g.Input("c"), g.Input("d")}
	for _, input := range nodes {
		p.Directions = append(p.Directions, Along(g, input))
	}
	recent := func() graph.ID { return nodes[len(nodes)-1-random.IntN(min(len(nodes), 8))] }
	for range 80 {
		n := graph.Node{Op: []graph.Op{graph.Add, graph.Mul, graph.Mul, graph.Sin}[random.IntN(4)], A: recent()}
		if n.Op.Arity() == 2 {
			n.B = recent()
		}
		nodes = append(nodes, g.Apply(n))
	}
	p.Roots = nodes[len(nodes)-3:]
	return p
}

// Annealing updates a schedule by exchanges, which must leave it as a fresh elimination in its order would be.
func TestAnnealingKeepsTheStarsExact(t *testing.T) {
	before, after := 0, 0
	for seed := range uint64(20) {
		g := graph.New()
		l, err := linearize(g, randomProblem(g, seed))
		if err != nil {
			t.Fatal(err)
		}
		s := l.firstOrder()
		if l.Second {
			if s, _, err = l.secondOrder(t.Context(), s); err != nil {
				t.Fatal(err)
			}
		}
		labels := samplesOf(g, s.labels)
		annealed := s.greedySchedule(t.Context(), labels, forward, maxWork)
		before += annealed.cost
		if err := annealed.anneal(t.Context(), descent(annealed.work), seed); err != nil {
			t.Fatal(err)
		}
		after += annealed.cost
		e, fresh := newElimination(s, samples{}, labels), newSchedule(s)
		for _, v := range annealed.order {
			e.eliminate(v)
			if fresh.append(v, e.pivot); !slices.Equal(fresh.stars[v], annealed.stars[v]) {
				t.Fatalf("seed %d: vertex %d has the edges %v, want %v", seed, v, annealed.stars[v], fresh.stars[v])
			}
		}
		if fresh.cost != annealed.cost {
			t.Errorf("seed %d: the cost is %d, want %d", seed, annealed.cost, fresh.cost)
		}
	}
	if after >= before*9/10 {
		t.Errorf("annealing took the cost only from %d to %d", before, after)
	}
}
