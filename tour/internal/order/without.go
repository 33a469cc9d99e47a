package order

import (
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
)

// Without returns an order less the points of some ranks, which it sorts.
func Without(o Order, ranks []int64) Generated {
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	return Generated{Generator: gapped{o, ranks}, End: o.Len().Int64() - int64(len(ranks))}
}

type gapped struct {
	all  Order
	gaps []int64
}

func (g gapped) From(rank int64) grid.Pull {
	gaps := g.gaps
	for ; len(gaps) > 0 && gaps[0] <= rank; gaps = gaps[1:] {
		rank++
	}
	next := pullFrom(g.all, rank)
	return func() []coord.Value {
		for ; len(gaps) > 0 && gaps[0] == rank; gaps, rank = gaps[1:], rank+1 {
			next()
		}
		rank++
		return next()
	}
}

func (g gapped) Rank(point []coord.Value, within Ranker) (int64, bool) {
	rank, found := within(g.all, point)
	if !found {
		return 0, false
	}
	before, isGap := slices.BinarySearch(g.gaps, rank.Int64())
	return rank.Int64() - int64(before), !isGap
}
