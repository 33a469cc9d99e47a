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
	if o, ok := p.Order.(order.Routed); ok {
		rank = o.Route.Ranker()(values)
		return rank, rank != nil
	}
	if order.AtMost(p.Order, maxIndexed) {
		p.indexing.Do(p.index)
		n, found := p.ranks[string(p.Identity(space.NoCarried)(values))]
		return big.NewInt(n), found
	}
	key := p.Identity(space.NoCarried)
	wanted, before := string(key(values)), int64(0)
	for other := range grid.Points(p.Order.Tiles()) {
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
