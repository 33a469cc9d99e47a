package order

import (
	"math/big"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
)

// A Generator works out the points of an order one by one, from those of another.
type Generator interface {
	// From returns the points from a rank on. It is not asked for one past the last.
	From(rank int64) grid.Pull
	// Rank returns the place of a point, given a way to find one in another order.
	Rank(point []coord.Value, within Ranker) (rank int64, found bool)
}

// A Ranker finds the place of a point in an order.
type Ranker func(o Order, point []coord.Value) (rank *big.Int, found bool)

// MaxGenerated is the most points that a Generator may have.
const MaxGenerated = 1 << 62

// A Generated order is the points of a Generator whose ranks are at least Begin, and below End.
type Generated struct {
	Generator
	Begin, End int64
}

func (o Generated) Len() *big.Int { return big.NewInt(o.End - o.Begin) }

func (o Generated) Tiles() grid.Tiles {
	if o.Begin == o.End {
		return grid.PulledTiles(nil, 0)
	}
	return grid.PulledTiles(o.From(o.Begin), o.End-o.Begin)
}

func (o Generated) Slice(from, to *big.Int) Order {
	return Generated{o.Generator, o.Begin + from.Int64(), o.Begin + to.Int64()}
}

// pullFrom returns the points of an order from a rank on.
func pullFrom(o Order, rank int64) grid.Pull {
	return grid.Pulled(o.Slice(big.NewInt(rank), o.Len()).Tiles())
}
