package planner

import (
	"math/big"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/space"
)

// Rank returns the place of a point in the order. It ignores carried columns, and
// finds the first copy of a repeated point.
func (p *Plan) Rank(values []coord.Value) (rank *big.Int, found bool) {
	if _, isRoute := p.Order.(order.Routed); !isRoute && order.AtMost(p.Order, maxIndexed) {
		p.indexing.Do(p.index)
		n, found := p.ranks[string(p.Identity(space.NoCarried)(values))]
		return big.NewInt(n), found
	}
	return p.rankIn(p.Order, values)
}

// rankIn calculates a rank if it can, and otherwise walks the order.
func (p *Plan) rankIn(o order.Order, values []coord.Value) (rank *big.Int, found bool) {
	switch o := o.(type) {
	case order.Routed:
		rank = o.Route.Ranker()(values)
		return rank, rank != nil
	case order.Generated:
		n, found := o.Rank(values, p.rankIn)
		return big.NewInt(n - o.Begin), found && o.Begin <= n && n < o.End
	}
	key := p.Identity(space.NoCarried)
	wanted, before := string(key(values)), int64(0)
	for other := range grid.Points(o.Tiles()) {
		if string(key(other)) == wanted {
			return big.NewInt(before), true
		}
		before++
	}
	return nil, false
}

// maxIndexed is the most points that Rank keeps an index of, where it cannot calculate.
const maxIndexed = 1 << 22

func (p *Plan) index() {
	p.ranks = make(map[string]int64, p.Order.Len().Int64())
	key, rank := p.Identity(space.NoCarried), int64(0)
	for point := range grid.Points(p.Order.Tiles()) {
		if _, seen := p.ranks[string(key(point))]; !seen {
			p.ranks[string(key(point))] = rank
		}
		rank++
	}
}
