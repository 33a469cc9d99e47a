package search

import "slices"

// This file proposes steps for a list with very few passes. Those passes must share all the
// points, so a step seldom rises past more than a few points for each pass, however far it
// goes along the other axes. Such steps are not among the nearest, and an auction that lacks
// them at first sets prices that never lead to them.

// With more than maxAheadPasses, these steps crowd out better ones.
const aheadPerPass, maxAheadPasses = 4, 7

// aheadFinder returns a function that lists the lots that are next in height after a bidder.
// It lists none if the passes are many.
func (g *graph) aheadFinder() func(bidder node) []node {
	h := g.heights(g.oneWay[0])
	if h.passes > maxAheadPasses {
		return func(node) []node { return nil }
	}
	count := aheadPerPass * int(h.passes)
	var rising []node
	ahead := make([][2]int, len(g.points))
	for _, level := range slices.Backward(h.levels) {
		begin := len(rising)
		for _, point := range level {
			// A step may also stay at its height.
			ahead[point] = [2]int{max(begin, len(rising)-count), min(len(rising)+1+count, len(g.points))}
			rising = append(rising, 2*point+1)
		}
	}
	return func(bidder node) []node { return rising[ahead[bidder/2][0]:ahead[bidder/2][1]] }
}
