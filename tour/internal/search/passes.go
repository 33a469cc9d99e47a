package search

import (
	"cmp"
	"context"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// maxSearchedAcross is the most settings of the other axes that are searched to make bands.
// More would take as long as the search that the bands are only a start for.
const maxSearchedAcross = 5000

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
		across, _, err = improveGroups(&others, points, across, problem.mergedAsGiven, func(p problem) ([]int32, error) {
			if len(p.stops) > maxSearchedAcross {
				return coord.UpTo(len(p.stops)), nil
			}
			return p.searchLocally(ctx, effort/10)
		})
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
	band, previous := make([]int, points.Len()), infinite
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
		total := newProblem(model, points, order).total()
		if total < bestTotal {
			best, bestTotal = order, total
		} else if total > previous && previous < cost.Penalty {
			break // fewer passes will be dearer still
		}
		previous = total
	}
	return best, nil
}
