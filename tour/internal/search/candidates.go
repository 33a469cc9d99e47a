package search

import (
	"cmp"
	"slices"
)

var candidateCount = 5

// candidates lists, for each node, the edges that the search may add to a tour,
// with their tolled weights, lightest first. They are the edges of least
// regret (Helsgaun's α): how much heavier the lightest tree would be if it had
// to take them.
func (r *relaxation) candidates() [][]link {
	type ranked struct {
		link
		regret int64
	}
	best := make([][]ranked, r.graph.size())
	storage := make([]ranked, len(best)*(candidateCount+1))
	for v := range best {
		best[v], storage = storage[:0:candidateCount+1], storage[candidateCount+1:]
	}
	consider := func(v node, c ranked) {
		place, _ := slices.BinarySearchFunc(best[v], c, func(a, b ranked) int {
			return cmp.Or(cmp.Compare(a.regret, b.regret), cmp.Compare(a.weight, b.weight), -1)
		})
		best[v] = slices.Insert(best[v], place, c)
		best[v] = best[v][:min(len(best[v]), candidateCount)]
	}

	heaviestBetween := r.bottlenecks()
	for _, e := range r.nearby {
		weight := e.weight + r.toll[e.a] + r.toll[e.b]
		regret := weight - heaviestBetween(e.a, e.b)
		consider(e.a, ranked{link{e.b, weight}, regret})
		consider(e.b, ranked{link{e.a, weight}, regret})
	}
	lists := make([][]link, len(best))
	for _, terminal := range [2]node{r.start, r.end} {
		least := r.cheapestAt(terminal).weight
		for v := range r.start {
			if r.weight(terminal, v) >= forbidden {
				continue
			}
			weight := r.tolledWeight(terminal, v)
			consider(terminal, ranked{link{v, weight}, weight - least})
			// These come on top, or they could crowd out every real edge.
			if len(best[v]) < candidateCount || weight-least <= best[v][candidateCount-1].regret {
				lists[v] = append(lists[v], link{terminal, weight})
			}
		}
	}
	for v := range lists {
		lists[v] = slices.Grow(lists[v], len(best[v]))
		for _, c := range best[v] {
			lists[v] = append(lists[v], c.link)
		}
		slices.SortStableFunc(lists[v], func(a, b link) int { return cmp.Compare(a.weight, b.weight) })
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
