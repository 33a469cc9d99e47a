package derive

import (
	"math"
	"slices"
)

// A heuristic ranks the vertices that are left. The lowest goes next, and of equals the latest.
type heuristic func(e *elimination[sample], v vertex) int

// No one of these is best for all models.
var heuristics = []heuristic{forward, reverse, markowitz, leastFill, freeFirst(forward), freeFirst(reverse), shrinkingFirst}

func forward(_ *elimination[sample], v vertex) int { return int(v) }
func reverse(_ *elimination[sample], v vertex) int { return -int(v) }

// markowitz is the most edges that eliminating a vertex can add to the system.
func markowitz(e *elimination[sample], v vertex) int {
	d := e.degrees[v]
	return d.in*d.out - d.in - d.out
}

// leastFill is the edges that it does add, if the vertex has few enough to count them.
func leastFill(e *elimination[sample], v vertex) int {
	const maxDegree = 64
	fill := markowitz(e, v)
	if d := e.degrees[v]; d.in+d.out > maxDegree {
		return fill
	}
	e.incident[v] = slices.DeleteFunc(e.incident[v], func(i int32) bool { return e.gone[e.edges[i].from] || e.gone[e.edges[i].to] })
	for _, i := range e.incident[v] {
		in := e.edges[i]
		if in.form != linear || in.to != v {
			continue
		}
		for _, j := range e.incident[v] {
			out := e.edges[j]
			if out.form == linear && out.to == v {
				continue
			}
			other := out.from + out.to - v
			if _, exists := e.index[edge{out.form, min(in.from, other), max(in.from, other)}]; exists {
				fill--
			}
		}
	}
	return fill
}

// freeFirst takes the vertices that add no edges before the others, and each kind in one mode.
func freeFirst(mode heuristic) heuristic {
	return func(e *elimination[sample], v vertex) int {
		if leastFill(e, v) > 0 {
			return mode(e, v) + math.MaxInt32/2
		}
		return mode(e, v)
	}
}

// shrinkingFirst takes the vertices that remove edges, most first, and the others in reverse.
func shrinkingFirst(e *elimination[sample], v vertex) int {
	return min(leastFill(e, v), 0)*e.vertices() + reverse(e, v)
}
