package tour

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/grid"
	"example.com/hapax/tour/internal/search"
)

// An order is a sequence of points, each an index of a value for every column.
// Before a sweep is planned, its points are held as an order too, in any sequence.
type order interface {
	len() *big.Int
	tiles() grid.Tiles
	// slice returns the points whose ranks are at least from, and below to.
	slice(from, to *big.Int) order
}

// A routed order is a full grid, or a part of it, in the order of a construction.
type routed struct{ route grid.Route }

func (o routed) len() *big.Int                 { return o.route.Len() }
func (o routed) tiles() grid.Tiles             { return o.route.Tiles() }
func (o routed) slice(from, to *big.Int) order { return routed{o.route.Slice(from, to)} }

// A sifted order is a route that passes over the points that a subset lacks.
type sifted struct {
	route  grid.Route
	subset *grid.Subset
	count  int64
}

func (o sifted) len() *big.Int     { return big.NewInt(o.count) }
func (o sifted) tiles() grid.Tiles { return o.subset.Sift(o.route) }

func (o sifted) slice(from, to *big.Int) order {
	count := to.Int64() - from.Int64()
	route := o.route.Slice(o.subset.Seek(o.route, from.Int64()), nil)
	if to.Int64() < o.count {
		route = route.Slice(new(big.Int), o.subset.Seek(route, count))
	}
	return sifted{route, o.subset, count}
}

// A listed order has its points written out.
type listed struct{ points cost.Points }

func (o listed) len() *big.Int     { return big.NewInt(int64(o.points.Len())) }
func (o listed) tiles() grid.Tiles { return grid.ListTiles(o.points) }

func (o listed) slice(from, to *big.Int) order {
	width := int64(o.points.Width)
	return listed{cost.Points{Width: o.points.Width, Notches: o.points.Notches[from.Int64()*width : to.Int64()*width]}}
}

func (o listed) permuted(numbers []int32) listed { return listed{o.points.Permuted(numbers)} }

// walk yields the points of an order, and stops early if ctx is done.
func walk(ctx context.Context, o order) iter.Seq[[]int32] {
	return grid.Points(grid.Until(ctx, o.tiles()))
}

// pointAt returns the point of a rank below the order's length.
func pointAt(o order, rank *big.Int) []int32 {
	return slices.Clone(o.slice(rank, new(big.Int).Add(rank, big.NewInt(1))).tiles()(1).First)
}

func atMost(n *big.Int, limit int64) bool { return n.Cmp(big.NewInt(limit)) <= 0 }

func (sp *space) list(points iter.Seq[[]int32]) listed {
	list := cost.Points{Width: len(sp.columns)}
	for point := range points {
		list.Notches = append(list.Notches, point...)
	}
	return listed{list}
}

// notchesOf returns a list of points as the cost model sees them.
func (sp *space) notchesOf(o listed) cost.Points {
	if sp.groups != nil {
		return o.points // on a grid, values are notches
	}
	notches := make([]int32, 0, len(o.points.Notches))
	for i := range int32(o.points.Len()) {
		notches = sp.notches(notches, o.points.At(i))
	}
	return cost.Points{Width: o.points.Width, Notches: notches}
}

// isFull reports whether an order of distinct points covers a whole grid.
func (sp *space) isFull(o order) bool { return sp.groups != nil && o.len().Cmp(sp.grid().Len()) == 0 }

// gather returns the points of an order in a form that can be put in any other:
// a full grid, a list, or all of a subset if they are too many to search.
func (sp *space) gather(ctx context.Context, o order) (order, error) {
	_, isList := o.(listed)
	part, isSifted := o.(sifted)
	switch {
	case sp.isFull(o):
		return routed{sp.grid().Raster()}, nil
	case isList:
		return o, nil
	case atMost(o.len(), search.MostPoints):
		return sp.list(walk(ctx, o)), ctx.Err()
	case isSifted && part.count == int64(part.subset.Len()):
		return o, nil
	}
	subset, err := sp.subsetOf(ctx, o)
	if err != nil {
		return nil, err
	}
	return sp.sift(subset), nil
}

// subsetOf returns a new subset with a bit for each point, set for those of an order.
func (sp *space) subsetOf(ctx context.Context, o order) (*grid.Subset, error) {
	if err := sp.checkSiftable(); err != nil {
		return nil, err
	}
	subset := sp.grid().NewSubset(nil)
	if sp.isFull(o) {
		subset.AddAll()
		return subset, nil
	}
	for point := range walk(ctx, o) {
		subset.Add(point)
	}
	return subset, ctx.Err()
}

func (sp *space) sift(subset *grid.Subset) sifted {
	return sifted{sp.grid().Raster(), subset, int64(subset.Len())}
}

func (sp *space) checkSiftable() error {
	if size := sp.grid().Len(); !atMost(size, grid.MostSifted) {
		return fmt.Errorf("the full grid has %s points, and the limit for picking some of them is %s",
			commas(size), humanize.Comma(grid.MostSifted))
	}
	return nil
}

// tally prices an order. It walks the points only if they are not a route.
func (sp *space) tally(ctx context.Context, o order) (*cost.Tally, error) {
	if o, ok := o.(routed); ok {
		return o.route.Tally(sp.model), nil
	}
	tally := sp.model.NewTally()
	var first, previous, current []int32
	for point := range walk(ctx, o) {
		if previous, current = current, sp.notches(previous[:0], point); first == nil {
			first = slices.Clone(current)
		} else {
			tally.Add(previous, current)
		}
	}
	if first != nil {
		tally.AddEnds(first, current)
	}
	return tally, ctx.Err()
}

// commas writes 1234 as 1,234.
func commas(n *big.Int) string { return humanize.BigComma(new(big.Int).Set(n)) }
