package search

import (
	"cmp"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// This file is Karp's patching heuristic. It joins the cycles of an assignment into one
// tour: two bidders on different cycles swap their lots, the cheapest such swaps first.

// maxPatchScans limits the swaps that are priced for the cycles that no near edge joins.
const maxPatchScans = 100_000_000

type patcher struct {
	*graph
	match  []node
	cycles []node // a union-find forest over the bidders
}

// patched returns a tour made from an auction's match, or nil if that would take too long.
func patched(g *graph, match []node, edges []edge) []node {
	p := patcher{g, match, coord.UpTo(g.size())}
	for v := node(0); v <= g.start; v += 2 {
		p.cycles[p.cycleOf(v)] = p.cycleOf(match[v] - 1)
	}
	for p.swapAlong(edges) {
	}
	if !p.joinTheRest() {
		return nil
	}
	tour := make([]node, 0, g.size())
	for v := g.start; len(tour) < g.size(); v = match[v] - 1 {
		tour = append(tour, v, match[v])
	}
	return tour
}

func (p *patcher) cycleOf(v node) node {
	for p.cycles[v] != v {
		p.cycles[v] = p.cycles[p.cycles[v]]
		v = p.cycles[v]
	}
	return v
}

// price returns what a swap between two bidders adds, or infinite if they are on one cycle.
func (p *patcher) price(v, w node) int64 {
	if p.cycleOf(v) == p.cycleOf(w) {
		return infinite
	}
	return p.weight(v, p.match[w]) + p.weight(w, p.match[v]) - p.weight(v, p.match[v]) - p.weight(w, p.match[w])
}

func (p *patcher) swap(v, w node) {
	p.cycles[p.cycleOf(v)] = p.cycleOf(w)
	p.match[v], p.match[w] = p.match[w], p.match[v]
	p.match[p.match[v]], p.match[p.match[w]] = v, w
}

// swapAlong makes the cheaper half of the swaps that add one of some edges, and reports whether there were any.
func (p *patcher) swapAlong(edges []edge) bool {
	var swaps []edge
	for _, e := range edges {
		v, lot := p.direction(e)
		if price := p.price(v, p.match[lot]); price < forbidden/2 {
			swaps = append(swaps, edge{v, p.match[lot], price})
		}
	}
	slices.SortStableFunc(swaps, func(a, b edge) int { return cmp.Compare(a.weight, b.weight) })
	for _, s := range swaps[:(len(swaps)+1)/2] {
		if p.price(s.a, s.b) <= s.weight {
			p.swap(s.a, s.b)
		}
	}
	return len(swaps) > 0
}

// joinTheRest opens each cycle that is left at its heaviest step, and tries that against
// all others. It reports whether that was done in time.
func (p *patcher) joinTheRest() bool {
	scans := 0
	for v := node(0); v < p.start; v += 2 {
		for p.cycleOf(v) != p.cycleOf(p.start) {
			heaviest := v
			for w := p.match[v] - 1; w != v; w = p.match[w] - 1 {
				if p.weight(w, p.match[w]) > p.weight(heaviest, p.match[heaviest]) {
					heaviest = w
				}
			}
			best := link{weight: infinite}
			for w := node(0); w <= p.start; w += 2 {
				if price := p.price(heaviest, w); price < best.weight {
					best = link{w, price}
				}
			}
			if scans += len(p.points); scans > maxPatchScans {
				return false
			}
			p.swap(heaviest, best.to)
		}
	}
	return true
}
