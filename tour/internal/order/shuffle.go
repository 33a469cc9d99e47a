package order

import (
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
	"example.com/hapax/tour/internal/random"
)

// A Shuffle is the split plot of a full grid. At each point of an outer order, the
// inner axes take all their settings in a random order.
type Shuffle struct {
	Outer Order   // with the inner axes at their first values
	Inner [][]int // groups of columns that move as one
	Sizes []int64 // of each group
	// Seed returns the seed of the block that has a point.
	Seed func(point []coord.Value) uint64
}

// Order returns all the points.
func (s Shuffle) Order() Generated {
	return Generated{Generator: s, End: s.Outer.Len().Int64() * s.blockSize()}
}

func (s Shuffle) blockSize() int64 {
	size := int64(1)
	for _, n := range s.Sizes {
		size *= n
	}
	return size
}

func (s Shuffle) From(rank int64) grid.Pull {
	size := s.blockSize()
	nextBlock, place := pullFrom(s.Outer, rank/size), rank%size
	var point []coord.Value
	var permutation random.Permutation
	return func() []coord.Value {
		if point == nil || place == size {
			point, place = append(point[:0], nextBlock()...), place%size
			permutation.Reset(s.Seed(point), size)
		}
		setting := permutation.At(place)
		for g, group := range slices.Backward(s.Inner) {
			for _, i := range group {
				point[i] = coord.Value(setting % s.Sizes[g])
			}
			setting /= s.Sizes[g]
		}
		place++
		return point
	}
}

func (s Shuffle) Rank(point []coord.Value, within Ranker) (int64, bool) {
	outer, setting := slices.Clone(point), int64(0)
	for g, group := range s.Inner {
		setting = setting*s.Sizes[g] + int64(point[group[0]])
		for _, i := range group {
			if outer[i] = 0; point[i] != point[group[0]] {
				return 0, false
			}
		}
	}
	block, found := within(s.Outer, outer)
	if !found {
		return 0, false
	}
	var permutation random.Permutation
	permutation.Reset(s.Seed(outer), s.blockSize())
	return block.Int64()*s.blockSize() + permutation.Index(setting), true
}
