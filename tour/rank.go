package tour

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/grid"
)

// ParsePoint reads a point such as "temp=30,filter=red". It may leave out
// carried columns, and axes whose value follows from the others.
func (p *Plan) ParsePoint(text string) (Point, error) {
	var settings map[string]string
	if err := parseSettings(&settings, text); err != nil {
		return nil, err
	}
	point := slices.Repeat(Point{-1}, len(p.columns))
	err := p.eachSetting("at", settings, func(i int, text string) error {
		value, found := p.columns[i].Find(text)
		if point[i] = value; !found {
			return errors.New("the axis has no such value")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, group := range p.groups {
		for _, i := range group {
			for _, partner := range group {
				if point[i] < 0 {
					point[i] = point[partner]
				}
			}
		}
	}
	for i := range point {
		if point[i] < 0 && p.columns[i].Notches() > 1 {
			return nil, fmt.Errorf("the point has no value for axis %s", p.names[i])
		}
		point[i] = max(point[i], 0)
	}
	return point, nil
}

// At returns the point that has a rank, counted from 0.
func (p *Plan) At(rank *big.Int) (Point, error) {
	if rank.Sign() < 0 || rank.Cmp(p.Len()) >= 0 {
		return nil, fmt.Errorf("there is no rank %v among %v points", rank, p.Len())
	}
	return convert(Point(nil), pointAt(p.order, rank)), nil
}

// Rank is the inverse of At. It ignores carried columns, and finds the first
// copy of a repeated point.
func (p *Plan) Rank(point Point) (rank *big.Int, found bool) {
	if !p.valid(point) {
		return nil, false
	}
	values := convert([]int32(nil), point)
	if o, ok := p.order.(routed); ok {
		rank = o.route.Ranker()(values)
		return rank, rank != nil
	}
	if atMost(p.Len(), mostIndexed) {
		p.indexing.Do(p.index)
		n, found := p.ranks[string(p.identity(noCarried)(values))]
		return big.NewInt(n), found
	}
	key := p.identity(noCarried)
	wanted, before := string(key(values)), int64(0)
	for other := range grid.Points(p.order.tiles()) {
		if string(key(other)) == wanted {
			return big.NewInt(before), true
		}
		before++
	}
	return nil, false
}

// mostIndexed is the most points that Rank keeps an index of, where it cannot calculate.
const mostIndexed = 1 << 22

func (p *Plan) index() {
	p.ranks = make(map[string]int64, p.Len().Int64())
	key, rank := p.identity(noCarried), int64(0)
	for point := range grid.Points(p.order.tiles()) {
		if _, seen := p.ranks[string(key(point))]; !seen {
			p.ranks[string(key(point))] = rank
		}
		rank++
	}
}

func (p *Plan) valid(point Point) bool {
	for i, value := range point {
		if i >= len(p.columns) || value < 0 || value >= p.columns[i].Len() {
			return false
		}
	}
	return len(point) == len(p.columns)
}
