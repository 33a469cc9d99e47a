package grid

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// MaxFiltered is the size of the largest grid that a Subset can be drawn from.
const MaxFiltered = 1 << 31

// Subset is some of a grid's points. It has a bit for each setting of the
// dimensions that membership depends on.
type Subset struct {
	grid     *Grid
	strides  []int // for each axis, what a notch adds to the number of the bit
	bits     []uint64
	settings int // the number of bits
	copies   int // how many points share a bit
}

// NewSubset returns an empty subset whose membership will depend only on the
// given axes, or on all if they are nil. The grid must be within MaxFiltered.
func (g *Grid) NewSubset(axes []int) *Subset {
	s := &Subset{grid: g, strides: make([]int, len(g.model.Axes)), settings: 1, copies: 1}
	for _, d := range slices.Backward(g.dims) {
		if axes == nil || slices.ContainsFunc(d.axes, func(axis int) bool { return slices.Contains(axes, axis) }) {
			s.strides[d.axes[0]] = s.settings
			s.settings *= int(d.size)
		} else {
			s.copies *= int(d.size)
		}
	}
	s.bits = make([]uint64, (s.settings+63)/64)
	return s
}

// Fill adds the points that keep accepts. It asks once for each bit, with the
// last axis changing fastest.
func (s *Subset) Fill(ctx context.Context, keep func(point []coord.Value) (bool, error)) error {
	dims := slices.DeleteFunc(slices.Clone(s.grid.dims), func(d *dimension) bool { return s.strides[d.axes[0]] == 0 })
	bit := 0
	for point := range Points(Until(ctx, s.grid.raster(dims).Tiles())) {
		kept, err := keep(point)
		if err != nil {
			return err
		}
		if kept {
			s.bits[bit>>6] |= 1 << (bit & 63)
		}
		bit++
	}
	return ctx.Err()
}

func (s *Subset) bit(point []coord.Value) (bit int) {
	for axis, stride := range s.strides {
		bit += stride * int(point[axis])
	}
	return bit
}

func isSet(words []uint64, bit int) bool { return words[bit>>6]>>(bit&63)&1 == 1 }

// Has reports whether a point of the grid is in the subset.
func (s *Subset) Has(point []coord.Value) bool { return isSet(s.bits, s.bit(point)) }

// Add puts in a point, with all that share its bit.
func (s *Subset) Add(point []coord.Value) {
	bit := s.bit(point)
	s.bits[bit>>6] |= 1 << (bit & 63)
}

// AddAll puts in every point.
func (s *Subset) AddAll() {
	for i := range s.bits {
		s.bits[i] = 1<<min(s.settings-64*i, 64) - 1
	}
}

// Remove takes out a point, with all that share its bit.
func (s *Subset) Remove(point []coord.Value) {
	bit := s.bit(point)
	s.bits[bit>>6] &^= 1 << (bit & 63)
}

// Len returns the number of points.
func (s *Subset) Len() (n int) {
	for _, word := range s.bits {
		n += bits.OnesCount64(word)
	}
	return n * s.copies
}

// Filter returns the tiles of a route without the points that the subset lacks.
func (s *Subset) Filter(route Route) Tiles {
	next := route.Tiles()
	var kept Tile
	var changes changeCache
	return func(size int) *Tile {
		for kept.changes = kept.changes[:0]; len(kept.changes) == 0; {
			tile := next(size)
			if tile == nil {
				return nil
			}
			s.filterTile(&kept, slices.Clone(tile.First), changes.of(tile))
		}
		return &kept
	}
}

func (s *Subset) filterTile(kept *Tile, point []coord.Value, changes []Change) {
	bit, strides, words := s.bit(point), s.strides[:len(point)], s.bits
	for i := range changes {
		change := &changes[i]
		bit += strides[change.Axis] * int(change.Value-point[change.Axis])
		if point[change.Axis] = change.Value; isSet(words, bit) && change.Arrives {
			kept.Add(point)
		}
	}
}

// Seek returns the rank on a route of the n-th point that the subset has,
// counted from 0, or the route's length if there are no more than n.
func (s *Subset) Seek(route Route, n int64) *big.Int {
	for point := range Points(s.Filter(route)) {
		if n--; n < 0 {
			return route.Ranker()(point)
		}
	}
	return route.Len()
}
