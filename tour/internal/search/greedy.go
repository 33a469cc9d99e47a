package search

import (
	"cmp"
	"slices"
)

// This file builds a first tour by the greedy edge heuristic: take the best edges
// that keep the nodes in paths, then join the paths by nearest neighbour.

// fragments holds paths that cover the nodes, as each node's neighbours. The
// second is noNode at the end of a path, and so is the first if it is alone.
type fragments [][2]node

func (paths fragments) isEnd(v node) bool { return paths[v][1] == noNode }

func (paths fragments) attach(v, neighbour node) {
	paths[v] = [2]node{neighbour, paths[v][0]}
}

// appendPath appends the nodes of the path that has an end at v.
func (paths fragments) appendPath(nodes []node, v node) []node {
	for previous := noNode; v != noNode; previous, v = v, paths[v][0]+paths[v][1]-previous {
		nodes = append(nodes, v)
	}
	return nodes
}

// greedyFragments takes the candidate edges in order of alpha, each if it joins
// the ends of two paths. Good penalties make the tree nearly a tour, so this gets
// the large-scale plan right, which local changes find hard. Up to noise is
// added to each alpha, for variety.
func greedyFragments(g *graph, candidates [][]candidate, noise int64, rng rng) fragments {
	type choice struct {
		from node
		candidate
	}
	var choices []choice
	paths := make(fragments, g.start)
	for v := range g.start {
		paths[v] = [2]node{g.partner(v), noNode}
		for _, c := range candidates[v] {
			if c.to < v {
				c.alpha += int64(rng.below(int(noise + 1)))
				choices = append(choices, choice{v, c})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int {
		return cmp.Or(cmp.Compare(a.alpha, b.alpha), cmp.Compare(a.weight, b.weight))
	})
	components := newForest(g)
	components.reset()
	for _, c := range choices {
		if paths.isEnd(c.from) && paths.isEnd(c.to) && components.join(c.from, c.to) != noNode {
			paths.attach(c.from, c.to)
			paths.attach(c.to, c.from)
		}
	}
	return paths
}

// joinFragments walks from start, and from the far end of each path to the
// nearest end of another.
func (t *kdTree) joinFragments(paths fragments) []node {
	penalty := make([]int64, t.start) // infinite for a node that the walk cannot go to
	for v := range t.start {
		if !paths.isEnd(v) {
			penalty[v] = infinite
		}
	}
	t.notePenalties(penalty)
	var next node
	q := query{from: t.start, limit: infinite}
	q.visit = func(u node) {
		if penalty[u] == infinite {
			q.visitsLeft++
		} else if weight := t.weight(q.from, u); weight < q.limit {
			next, q.limit = u, weight
		}
	}
	for _, u := range t.boxes[t.across(t.start)].nodes {
		q.visit(u)
	}
	tour := append(make([]node, 0, t.size()), t.start)
	for {
		tour = paths.appendPath(tour, next)
		if len(tour) == int(t.end) {
			return append(tour, t.end)
		}
		q.from, q.limit, q.visitsLeft = tour[len(tour)-1], infinite, nearestVisits
		for _, used := range [2]node{next, q.from} {
			penalty[used] = infinite
			for id := t.leaf[used]; id != noBox; id = t.boxes[id].parent {
				t.notePenalty(id, penalty)
			}
		}
		t.search(&q, t.across(q.from))
	}
}
