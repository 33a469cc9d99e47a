package rewrite

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// callsHidden reports whether new roots call a function whose name is taken,
// as when pow(x, 0.5) becomes sqrt(x) beside a variable sqrt.
func (r *Run) callsHidden(roots []graph.ID) bool {
	var hidden [graph.OpCount]bool
	for _, a := range r.assignments {
		for _, op := range a.Hidden {
			hidden[op] = true
		}
	}
	return slices.Contains(hidden[:], true) &&
		slices.ContainsFunc(r.Graph.Needed(roots), func(id graph.ID) bool { return hidden[r.Graph.Op(id)] })
}

// lostNames returns the names that a run no longer has with new roots, and
// that a C compiler may then report as unused.
func (w *writer) lostNames(r *Run, roots []graph.ID) []string {
	isLost, uses := map[*source.Variable]bool{}, r.Graph.Uses(roots)
	for _, in := range r.inputs {
		for _, place := range in.Reads {
			wasLost, seen := isLost[place.Variable]
			isLost[place.Variable] = uses[in.id] == 0 && (wasLost || !seen)
		}
	}
	var names []string
	for v, lost := range isLost {
		if lost && v.LocalName != "" && !v.Voided {
			names = append(names, v.LocalName)
		}
	}
	for _, a := range r.assignments {
		for _, name := range a.StaticCalls {
			if !w.namedFunctions[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
