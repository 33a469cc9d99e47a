package search

import (
	"cmp"
	"context"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// inPasses returns the cheaper of start and the best order that it finds of
// this kind: the points are cut into bands across the first one-way axis, and
// each band is one rising pass along it. Exchanges cannot find such an order,
// since to add or drop a pass changes the steps all along it.
func inPasses(ctx context.Context, model *cost.Model, points cost.Points, start []int32, effort float64) ([]int32, error) {
	axis := slices.IndexFunc(model.Axes, func(a cost.Axis) bool { return a.OneWay })
	if axis < 0 || model.Strict {
		return start, nil
	}
	others := *model
	others.Axes = slices.Clone(model.Axes)
	others.Axes[axis] = cost.Axis{Size: model.Axes[axis].Size}
	across, err := inPasses(ctx, &others, points, start, effort/10)
	if err == nil {
		across, _, err = improveGroups(&others, points, across, true, func(p problem) ([]int32, error) { return p.searchLocally(ctx, effort/10) })
	}
	if err != nil {
		return nil, err
	}

	height := func(point int32) coord.Notch { return points.At(point)[axis] }
	isLowest := func(point int32) bool { return height(point) == model.Axes[axis].Lowest }
	lowest := 0
	for _, point := range across {
		if isLowest(point) {
			lowest++
		}
	}
	best, bestTotal := start, newProblem(model, points, start).total()
	band := make([]int, points.Len())
	for passes := max(lowest, 1); passes > 0; passes = passes * 3 / 4 {
		// Each pass needs a lowest point to begin at, so those are shared out apart.
		seen := 0
		for i, point := range across {
			if band[point] = i * passes / len(across); isLowest(point) {
				band[point] = seen * passes / lowest
				seen++
			}
		}
		order := slices.Clone(across)
		slices.SortStableFunc(order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(band[a], band[b]), cmp.Compare(height(a), height(b)))
		})
		if total := newProblem(model, points, order).total(); total < bestTotal {
			best, bestTotal = order, total
		}
	}
	return best, nil
}

// needsAuction reports whether the problem has passes that an auction should price.
func (p problem) needsAuction() bool { return p.HasOneWay() && !p.Strict && len(p.stops) > MaxExact }

// solveOneWay is solve from the penalties, edges and first tour that an auction gives.
// That needs an order that keeps the rules, which the plain search may have to find.
// On a full grid the plain search always goes first, since it often does as well there.
func (p problem) solveOneWay(ctx context.Context, effort float64) (order []int32, err error) {
	order = upTo(len(p.stops))
	plainFirst := p.total() >= cost.Penalty || p.fillsGrid()
	if plainFirst {
		if order, err = p.searchLocally(ctx, effort); err != nil {
			return nil, err
		}
	}
	ordered := p.permuted(order)
	g := newAuctionGraph(ordered)
	edges, match, err := auctionEdges(ctx, g)
	switch {
	case err != nil || match == nil && plainFirst:
		return order, err
	case match == nil:
		return p.searchLocally(ctx, effort)
	}
	first := g.givenTour()
	if tour := patched(g, match, edges); tour != nil && g.length(tour) < g.length(first) {
		first = tour
	}
	found, err := searchFrom(ctx, newKDTree(g), edges, first, effort)
	if err != nil || ordered.permuted(found).total() >= ordered.total() {
		return order, err
	}
	for i, index := range found {
		found[i] = order[index]
	}
	return found, nil
}

// fillsGrid reports whether the stops are as many as the settings of the axes that matter.
func (p problem) fillsGrid() bool {
	settings := 1
	for _, i := range p.axesThatMatter() {
		if axis := &p.Axes[i]; !axis.Zipped {
			settings = min(settings*int(axis.Size), MaxPoints+1)
		}
	}
	return len(p.stops) >= settings
}
