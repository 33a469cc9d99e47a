package rewrite

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// keepShapes returns the new roots, but the old one wherever the new one would
// behave otherwise in MATLAB. A result takes its size from the arrays that go
// into it, so 0*x is not 0; and arithmetic makes a double of a logical, so 1*x
// is not x. An input that is read only under `if nargout` may not exist before.
func (r *Run) keepShapes(roots []graph.ID) []graph.ID {
	g, roots := r.Graph, slices.Clone(roots)
	isGuarded := r.assignments[0].Guard != r.assignments[len(r.assignments)-1].Guard
	var watched []graph.ID
	for _, in := range r.inputs {
		if in.Shaped || isGuarded {
			watched = append(watched, in.id)
		}
	}
	differs := make([]bool, len(roots))
	reached := make([]uint64, g.Len()) // a bit for each input of a batch
	for batch := range slices.Chunk(watched, 64) {
		clear(reached)
		for bit, id := range batch {
			reached[id] = 1 << bit
		}
		for id := range graph.ID(len(reached)) {
			if n := g.Node(id); n.Op.Arity() > 0 {
				reached[id] = reached[n.A] | reached[n.B] | reached[n.C]
			}
		}
		for i, root := range roots {
			differs[i] = differs[i] || reached[root] != reached[r.Roots[i]]
		}
	}
	for i, root := range roots {
		if differs[i] || g.Op(root) == graph.Input {
			roots[i] = r.Roots[i]
		}
	}
	return roots
}
