package rewrite

import (
	"maps"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// keepBehaviour returns the new roots, but the old one wherever the new one
// would behave otherwise in MATLAB. A result takes its size from the arrays that
// go into it, so 0*x is not 0. Arithmetic makes a double of a logical, so 1*x is
// not x. And an input that is read only under `if nargout` may not exist before.
func (r *Run) keepBehaviour(roots []graph.ID) []graph.ID {
	roots, resized, guards := slices.Clone(roots), r.findResized(roots), r.findGuards()
	for i, root := range roots {
		if old := r.Roots[i]; resized[i] || r.Graph.Op(root) == graph.Input || guards[root] > guards[old] {
			roots[i] = old
		}
	}
	return roots
}

// findResized reports the new roots into which other shapes go than into the old.
func (r *Run) findResized(roots []graph.ID) []bool {
	ofShape := map[string][]graph.ID{}
	for _, in := range r.inputs {
		if in.Shape != "" {
			ofShape[in.Shape] = append(ofShape[in.Shape], in.id)
		}
	}
	resized := make([]bool, len(roots))
	for batch := range slices.Chunk(slices.Collect(maps.Values(ofShape)), 64) {
		reached := make([]uint64, r.Graph.Len()) // a bit for each shape of the batch
		for bit, inputs := range batch {
			for _, id := range inputs {
				reached[id] = 1 << bit
			}
		}
		spread(r.Graph, reached, func(a, b, c uint64) uint64 { return a | b | c })
		for i, root := range roots {
			resized[i] = resized[i] || reached[root] != reached[r.Roots[i]]
		}
	}
	return resized
}

// findGuards returns for each node the last guard under which one of its inputs is first read.
func (r *Run) findGuards() []int {
	guards := make([]int, r.Graph.Len())
	for _, in := range r.inputs {
		guards[in.id] = r.assignments[in.firstRead].Guard
	}
	spread(r.Graph, guards, func(a, b, c int) int { return max(a, b, c) })
	return guards
}

// spread fills a table from the leaves up.
func spread[T any](g *graph.Graph, table []T, combine func(a, b, c T) T) {
	for id := range graph.ID(len(table)) {
		if n := g.Node(id); n.Op.Arity() > 0 {
			table[id] = combine(table[n.A], table[n.B], table[n.C])
		}
	}
}
