package verify

import (
	"slices"
	"testing"

	"example.com/hapax/cse/internal/derive"
	"example.com/hapax/cse/internal/graph"
)

func TestWrongDerivativesAreCaught(t *testing.T) {
	g := graph.New()
	x, z := g.Input("x"), g.Input("z")
	smooth := g.Binary(graph.Div, g.Unary(graph.Sin, x), z)
	problem := derive.Problem{
		Roots:      []graph.ID{smooth, g.Select(g.Binary(graph.Less, x, z), smooth, g.Binary(graph.Pow, x, z))},
		Directions: []derive.Direction{derive.Along(g, x), derive.Along(g, z)}, Second: true,
	}
	solutions, err := derive.Solve(t.Context(), g, problem, derive.Options{})
	if err != nil {
		t.Fatal(err)
	}
	right := solutions[0]
	if err := Derivatives(g, problem, right); err != nil || len(right.First) != 4 || len(right.Second) != 6 {
		t.Fatalf("%v in %+v", err, right)
	}
	for i := range len(right.First) + len(right.Second) {
		entries := slices.Concat(right.First, right.Second)
		// It is wrong in one branch only.
		entries[i].Value = g.Select(g.Binary(graph.Less, x, z), entries[i].Value, g.Integer(0))
		if Derivatives(g, problem, derive.Solution{First: entries[:4], Second: entries[4:]}) == nil {
			t.Errorf("entry %d may be wrong", i)
		}
	}
	if Derivatives(g, problem, derive.Solution{First: right.First[1:], Second: right.Second}) == nil {
		t.Error("an entry may be left out")
	}
}
