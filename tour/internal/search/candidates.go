package search

import (
	"cmp"
	"slices"
)

// This file chooses the candidate edges of each node by α-nearness (Helsgaun): the
// few edges that a minimum spanning tree could take at the least extra weight.

const candidateCount = 7

// A candidate is an edge that the search may add to a tour. Its weight includes
// penalties. Its alpha is how much heavier the lightest tree would
// be if it had to take the edge.
type candidate struct {
	to            node
	weight, alpha int64
}

// keepBest inserts a candidate into a list that is sorted by alpha and then
// weight, and cuts that to candidateCount.
func keepBest(list []candidate, c candidate) []candidate {
	place := len(list)
	for place > 0 && cmp.Or(cmp.Compare(c.alpha, list[place-1].alpha), cmp.Compare(c.weight, list[place-1].weight)) < 0 {
		place--
	}
	list = slices.Insert(list, place, c)
	return list[:min(len(list), candidateCount)]
}

// candidates lists each node's edges of least alpha, lightest first.
func (r *relaxation) candidates() [][]candidate {
	r.scratch = nil // the ascent is over, and the lists need the room
	lists := make([][]candidate, r.graph.size())
	room := candidateCount + 2 // for edges to start and end
	storage := make([]candidate, len(lists)*room)
	for v := range lists {
		lists[v] = storage[v*room:][:0:room]
	}
	heaviestBetween := r.bottlenecks()
	for _, e := range r.nearby {
		weight := e.weight + r.nodePenalty[e.a] + r.nodePenalty[e.b]
		alpha := weight - heaviestBetween(e.a, e.b)
		lists[e.a] = keepBest(lists[e.a], candidate{e.b, weight, alpha})
		lists[e.b] = keepBest(lists[e.b], candidate{e.a, weight, alpha})
	}
	for _, terminal := range [2]node{r.start, r.end} {
		least := r.cheapestAt(terminal).weight
		for v := range r.start {
			if r.weight(terminal, v) >= forbidden {
				continue
			}
			weight := r.penalizedWeight(terminal, v)
			alpha := weight - least
			lists[terminal] = keepBest(lists[terminal], candidate{v, weight, alpha})
			// These come on top, or they could crowd out real edges.
			if len(lists[v]) < candidateCount || alpha <= lists[v][candidateCount-1].alpha {
				lists[v] = append(lists[v], candidate{terminal, weight, alpha})
			}
		}
	}
	for _, list := range lists {
		slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(a.weight, b.weight) })
	}
	return lists
}

// bottlenecks returns a function that gives the weight of the heaviest edge on
// the tree's path between two nodes. If components are joined lightest edge
// first, that is the edge that brought the two together.
func (f *forest) bottlenecks() func(a, b node) int64 {
	edges := slices.Clone(f.edges)
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.weight, b.weight) })
	f.reset()
	joinedBy := slices.Repeat([]int{len(edges)}, int(f.start)) // each root's edge to its parent
	for i, e := range edges {
		joinedBy[f.join(e.a, e.b)] = i
	}
	return func(a, b node) int64 {
		last := 0
		for a, b = f.component[a], f.component[b]; a != b; a = f.parent[a] {
			if joinedBy[a] > joinedBy[b] {
				a, b = b, a
			}
			last = joinedBy[a]
		}
		return edges[last].weight
	}
}
