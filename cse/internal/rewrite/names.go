package rewrite

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// calls reports whether new roots call a function whose name is taken, as when
// pow(x, 0.5) becomes sqrt(x) beside a variable sqrt.
func (b *Block) calls(roots []graph.ID, hidden []graph.Op) bool {
	return len(hidden) > 0 &&
		slices.ContainsFunc(b.Graph.Needed(roots), func(id graph.ID) bool { return slices.Contains(hidden, b.Graph.Op(id)) })
}

// lostNames returns the names that the new statements no longer have, and that
// a compiler may then report as unused.
func (w *blockWriter) lostNames() []string {
	isLost, uses := map[*source.Variable]bool{}, w.Graph.Uses(w.plan.Roots)
	for _, in := range w.inputs {
		for _, place := range in.Reads {
			wasLost, seen := isLost[place.Variable]
			isLost[place.Variable] = uses[in.id] == 0 && (wasLost || !seen)
		}
	}
	var names []string
	for v, lost := range isLost {
		if lost && v.LocalName != "" && !v.Mentioned {
			names = append(names, v.LocalName)
		}
	}
	for _, name := range w.notation.Inlined {
		if !w.mentioned[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
