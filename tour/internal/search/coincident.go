package search

import (
	"cmp"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// groupCoincident divides the points into groups, in order of first appearance. If
// merge is set, points with no cost between them share a group: left apart,
// they would be all of each other's neighbours.
func (p problem) groupCoincident(merge bool) [][]int32 {
	order := upTo(len(p.stops))
	if !merge || len(order) == 0 {
		return slices.Collect(slices.Chunk(order, 1))
	}
	axes := p.axesThatMatter()
	compare := func(i, j int32) int {
		for _, axis := range axes {
			if c := cmp.Compare(p.stops[i][axis], p.stops[j][axis]); c != 0 {
				return c
			}
		}
		return 0
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Or(compare(i, j), cmp.Compare(i, j)) })
	var groups [][]int32
	for len(order) > 0 {
		size := 1
		for size < len(order) && compare(order[0], order[size]) == 0 {
			size++
		}
		groups, order = append(groups, order[:size]), order[size:]
	}
	slices.SortFunc(groups, func(a, b []int32) int { return cmp.Compare(a[0], b[0]) })
	return groups
}

// axesThatMatter leaves out the axes that are free to change in any way.
func (p problem) axesThatMatter() []int {
	var axes []int
	first := p.stops[0]
	for axis := range first {
		moved := slices.Clone(first)
		costs := func(point []coord.Notch) bool {
			moved[axis] = point[axis]
			return p.Price(first, moved) > 0
		}
		if p.Axes[axis].Directed() || p.Axes[axis].Matrix != nil || slices.ContainsFunc(p.stops, costs) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// firstOf returns the problem of visiting the first point of each group.
func (p problem) firstOf(groups [][]int32) problem {
	points := make([][]coord.Notch, len(groups))
	for i, group := range groups {
		points[i] = p.stops[group[0]]
	}
	p.stops = points
	return p
}
