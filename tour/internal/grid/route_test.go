package grid

import (
	"flag"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

func init() { flag.Set("rapid.seed", "1") }

func drawModel(t *rapid.T) *cost.Model {
	flip := func(label string) bool { return rapid.Bool().Draw(t, label) }
	model := &cost.Model{Closed: flip("closed"), Strict: flip("strict"), Simultaneous: flip("simultaneous")}
	for range rapid.IntRange(1, 4).Draw(t, "axes") {
		size := rapid.SampledFrom([]coord.Notch{3, 5, 7, 1, 2, 4, 6}).Draw(t, "size")
		axis := newAxis(size, rapid.SampledFrom(allShapes).Draw(t, "shape"), rapid.Int64Range(0, 20).Draw(t, "cost"))
		axis.Settle = rapid.SampledFrom([]int64{0, 0, 7}).Draw(t, "settle")
		axis.OneWay = rapid.IntRange(0, 5).Draw(t, "one-way") == 5
		if flip("start") {
			notch := coord.Notch(rapid.Int32Range(0, int32(size)-1).Draw(t, "origin"))
			axis.Origin = &cost.Origin{Below: notch, Above: notch}
		}
		model.Axes = append(model.Axes, axis)
	}
	return model
}

func TestRoutesAgreeWithTheirPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := drawModel(t)
		g := newGrid(model)
		route := g.Best()
		points := collect(route.Tiles(), 1<<20)
		if sorted := slices.SortedFunc(slices.Values(points), slices.Compare); fmt.Sprint(sorted) != fmt.Sprint(collect(g.Raster().Tiles(), 1<<20)) {
			t.Fatalf("not every point once: %v", points)
		}
		rankOf := route.ranker()
		for i, point := range points {
			if rankOf(point).Int64() != int64(i) {
				t.Fatalf("point %d has rank %v", i, rankOf(point))
			}
		}
		tally := route.Tally(model)
		if tally.Allowed() && tally.Cost.Cmp(g.Bound()) < 0 {
			t.Fatalf("cost %v is below the bound %v", &tally.Cost, g.Bound())
		}
		if !tally.Allowed() && (!model.Strict || !model.Directed() && (!model.Closed || g.Closable())) {
			t.Fatal("the route breaks a rule that it could keep")
		}

		from := rapid.IntRange(0, len(points)).Draw(t, "from")
		to := rapid.IntRange(from, len(points)).Draw(t, "to")
		part := route.Slice(big.NewInt(int64(from)), big.NewInt(int64(to)))
		if got := collect(part.Tiles(), rapid.IntRange(1, 100).Draw(t, "tile size")); fmt.Sprint(got) != fmt.Sprint(points[from:to]) {
			t.Fatalf("slice is %v, want %v", got, points[from:to])
		}
		for _, c := range []struct{ got, want *cost.Tally }{{tally, walkTally(model, points)}, {part.Tally(model), walkTally(model, points[from:to])}} {
			if c.got.Cost.Cmp(&c.want.Cost) != 0 || c.got.Allowed() != c.want.Allowed() ||
				!slices.EqualFunc(c.got.Changes, c.want.Changes, func(a, b big.Int) bool { return a.Cmp(&b) == 0 }) {
				t.Fatalf("tally is %v, want %v", c.got, c.want)
			}
		}
	})
}
