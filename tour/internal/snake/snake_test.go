package snake

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/tour/internal/coord"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/grid"
)

func TestBestIsNoWorseThanAnyFullSnakeWithItsHolesSkipped(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		model, nesting := new(cost.Model), new(cost.Model)
		for range 3 {
			axis := cost.Axis{Size: coord.Notch(2 + random.Int32N(4)), PerNotch: random.Int64N(10)}
			model.Axes, nesting.Axes = append(model.Axes, axis), append(nesting.Axes, axis)
		}
		points, numbers := cost.Points{Width: 3}, make(map[[3]coord.Value]int32)
		for point := range grid.Points(grid.New(model, [][]int{{0}, {1}, {2}}).Raster().Tiles()) {
			if random.IntN(3) == 0 {
				numbers[[3]coord.Value(point)] = int32(points.Len())
				points.Cells = coord.Append(points.Cells, point)
			}
		}
		best, err := Best(t.Context(), model, points, false)
		if err != nil || !slices.Equal(slices.Sorted(slices.Values(best)), Sorted(model, points, nil)) {
			t.Fatalf("%v is not every point once: %v", best, err)
		}
		for _, costs := range [][3]int64{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
			for i, perNotch := range costs {
				nesting.Axes[i].PerNotch = perNotch
			}
			var order []int32
			for point := range grid.Points(grid.New(nesting, [][]int{{0}, {1}, {2}}).Best().Tiles()) {
				if number, kept := numbers[[3]coord.Value(point)]; kept {
					order = append(order, number)
				}
			}
			if price(model, points, order).below(price(model, points, best)) {
				t.Fatalf("%v beats %v", order, best)
			}
		}
	}
}

func TestSortedOrdersLongAxes(t *testing.T) {
	model := &cost.Model{Axes: []cost.Axis{{Size: 2}, {Size: 1 << 20}}}
	points := cost.Points{Width: 2, Cells: []coord.Notch{1, 5, 0, 1 << 16, 0, 7, 0, 1<<20 - 1}}
	if got := Sorted(model, points, []int{0, 1}); !slices.Equal(got, []int32{2, 1, 3, 0}) {
		t.Errorf("got %v", got)
	}
}
