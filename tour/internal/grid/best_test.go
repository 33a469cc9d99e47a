package grid

import (
	"slices"
	"testing"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

var (
	allShapes = []cost.Shape{cost.Line, cost.Ring, cost.Choice}
	costLists = [][]int64{{1, 1, 1, 1}, {100, 10, 1, 1}, {5, 4, 3, 2}}
)

func TestClosedToursAreNearTheOptimumOnAllShapesOfUpTo20Points(t *testing.T) {
	for _, strict := range []bool{false, true} {
		var sum, worst, count float64
		for _, costs := range costLists {
			eachShape(nil, 20, allShapes, costs, func(axes []cost.Axis) {
				model := &cost.Model{Axes: axes, Closed: true, Strict: strict}
				g := newGrid(model)
				tally := g.Best().Tally(model)
				if strict && tally.Allowed() != g.Closable() {
					t.Errorf("%s: strict is %t", describe(model), tally.Allowed())
				}
				if !tally.Allowed() || axes[0].Size%2 == 0 || len(axes) == 1 {
					return
				}
				best := tally.Cost.Int64()
				if best > g.Bound().Int64() {
					best = int64(optimum(model, collect(g.Raster().Tiles(), 100)))
				}
				if best < g.Bound().Int64() {
					t.Errorf("%s: a tour costs %d, below the bound", describe(model), best)
				}
				excess := float64(tally.Cost.Int64())/float64(best) - 1
				sum, worst, count = sum+excess, max(worst, excess), count+1
			})
		}
		t.Logf("strict=%t: %.0f odd cases, %.2f%% above the optimum on average, %.1f%% at worst", strict, count, 100*sum/count, 100*worst)
		if sum/count > 0.02 {
			t.Error("that is more than 2% on average")
		}
	}
}

func TestBoundIsTrueAndOpenPathsAreOptimal(t *testing.T) {
	for variant := range 16 {
		for _, costs := range costLists {
			eachShape(nil, 10, allShapes, costs, func(axes []cost.Axis) {
				model := &cost.Model{Axes: axes, Closed: variant&1 != 0, Strict: variant&2 != 0, Simultaneous: variant&4 != 0}
				for i := range axes {
					axes[i].Settle = int64(variant&8) * int64(1+i%2)
				}
				g := newGrid(model)
				bound, best := g.Bound().Int64(), int64(optimum(model, collect(g.Raster().Tiles(), 100)))
				if got := g.Best().Tally(model).Cost.Int64(); bound > best || !model.Closed && (got != best || bound != best) {
					t.Errorf("%s: bound %d, optimum %d, ours %d", describe(model), bound, best, got)
				}
				if model.Closed && model.Strict && g.Closable() != (best < impossible) {
					t.Errorf("%s: Closable is %t", describe(model), g.Closable())
				}
			})
		}
	}
}

func TestClosedToursReachTheBoundIfADearestAxisIsEven(t *testing.T) {
	for _, costs := range costLists {
		eachShape(nil, 60, allShapes, costs, func(axes []cost.Axis) {
			model := &cost.Model{Axes: axes, Closed: true, Strict: len(axes) > 1}
			if slices.ContainsFunc(axes, func(a cost.Axis) bool { return a.Size%2 == 0 && a.PerNotch == costs[0] }) {
				g := newGrid(model)
				if tally := g.Best().Tally(model); !tally.Allowed() || tally.Cost.Cmp(g.Bound()) != 0 {
					t.Errorf("%s: cost %v, bound %v", describe(model), &tally.Cost, g.Bound())
				}
			}
		})
	}
}

func TestOddToriOfEqualSizesReachTheBound(t *testing.T) {
	for _, size := range []coord.Notch{3, 5, 9, 101} {
		model := &cost.Model{Closed: true, Strict: true}
		for perNotch := int64(1 << 12); perNotch > 0; perNotch /= 4 {
			model.Axes = append(model.Axes, newAxis(size, cost.Ring, perNotch))
			g := newGrid(model)
			if tally := g.Best().Tally(model); !tally.Allowed() || tally.Cost.Cmp(g.Bound()) != 0 {
				t.Errorf("%s: cost %v, bound %v", describe(model), &tally.Cost, g.Bound())
			}
		}
	}
}

func TestStrictToursOfRingsAreNeverWorseThanTheArticles(t *testing.T) {
	for _, costs := range append(costLists, []int64{10, 10, 1, 1}, []int64{30, 29, 28, 1}) {
		eachShape(nil, 140, []cost.Shape{cost.Ring}, costs, func(axes []cost.Axis) {
			model := &cost.Model{Axes: axes, Closed: true, Strict: true}
			if tally := newGrid(model).Best().Tally(model); !tally.Allowed() || tally.Cost.Int64() > articleCost(axes) {
				t.Errorf("%s: cost %v, the article's %d", describe(model), &tally.Cost, articleCost(axes))
			}
		})
	}
}

func TestKnownCosts(t *testing.T) {
	torus := []cost.Axis{newAxis(9, cost.Ring, 100), newAxis(9, cost.Ring, 10), newAxis(9, cost.Ring, 1)}
	if got := articleCost(torus); got != 3537 {
		t.Errorf("the article's tour of the torus costs %d", got)
	}
	ringByLine := []cost.Axis{newAxis(3, cost.Ring, 100), newAxis(5, cost.Line, 1)}
	for want, model := range map[int64]*cost.Model{
		2268: {Axes: torus, Closed: true},
		316:  {Axes: ringByLine, Closed: true},
		708:  {Axes: ringByLine, Closed: true, Strict: true},
	} {
		if got := newGrid(model).Best().Tally(model).Cost.Int64(); got != want {
			t.Errorf("%s: got %d, want %d", describe(model), got, want)
		}
	}
}

func TestStrictToursOfOddLinesAreNearTheBound(t *testing.T) {
	for _, sizes := range [][]coord.Notch{{3, 1000}, {11, 11, 20}, {11, 10, 21}, {5, 5, 5, 20}, {3, 3, 3, 3, 3, 4}, {7, 2, 9, 9}} {
		model := &cost.Model{Closed: true, Strict: true}
		for i, size := range sizes {
			model.Axes = append(model.Axes, newAxis(size, cost.Line, 1<<(3*(len(sizes)-i))))
		}
		g := newGrid(model)
		points := collect(g.Best().Tiles(), 100)
		tally, bound := walkTally(model, points), g.Bound().Int64()
		slices.SortFunc(points, slices.Compare)
		if !slices.EqualFunc(points, collect(g.Raster().Tiles(), 100), slices.Equal) || !tally.Allowed() {
			t.Errorf("%s: that is no strict tour", describe(model))
		}
		if got := tally.Cost.Int64(); got < bound || got > bound+bound/16 {
			t.Errorf("%s: cost %d, bound %d", describe(model), got, bound)
		}
	}
}
