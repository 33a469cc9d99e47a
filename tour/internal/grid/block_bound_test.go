package grid

import (
	"math/rand/v2"
	"testing"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

func TestOneWayBoundIsTrueBesideRingsChoicesAndFreeAxes(t *testing.T) {
	shapes := [][]coord.Notch{{7}, {3, 3}, {3, 4}, {4, 3}, {2, 6}, {3, 2, 2}, {5, 2}}
	for seed := range uint64(800) {
		random := rand.New(rand.NewPCG(seed, 1))
		model := &cost.Model{Closed: random.IntN(3) > 0, Simultaneous: random.IntN(10) == 0}
		for _, size := range shapes[random.IntN(len(shapes))] {
			axis := newAxis(size, allShapes[max(random.IntN(8)-5, 0)], 8*random.Int64N(4))
			axis.OneWay, axis.Settle = random.IntN(5) > 0, max(random.Int64N(40)-25, 0)
			if axis.Shape == cost.Line && random.IntN(3) == 0 {
				back := axis
				back.Spacing, axis.Spacing, axis.Back = 5*random.Int64N(5), 5*random.Int64N(5), &back
			}
			model.Axes = append(model.Axes, axis)
		}
		g := newGrid(model)
		if bound, best := g.Bound().Int64(), int64(optimum(model, collect(g.Raster().Tiles(), 100))); bound > best {
			t.Errorf("seed %d, %s: bound %d, optimum %d", seed, describe(model), bound, best)
		}
	}
}

// Five axes of 8 need about 8^5 + 7^5/2 + 6^5/4 + ... = 43,578, and an order of 45,286 is known.
func TestShortOneWayAxesAreBoundedByTheirBlocks(t *testing.T) {
	if bound := newGrid(oneWayLines(8, 8, 8, 8, 8)).Bound().Int64(); bound < 43_570 || bound > 43_578 {
		t.Errorf("the bound is %d", bound)
	}
}
