package grid

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/cost"
)

// This file bounds grids with several one-way lines, by subtour elimination. Without it, a
// relaxation covers many points with cheap cycles among the lowest notches of those lines.
//
// At depth j, merge the notches 0 to j of every such line. That cuts the grid into blocks, and
// an order must enter them all. A rise from notch v enters a new block at the depths up to v,
// and a return from v at those below v. Let a notch cost c, up and down together, and charge
// c/2, c/4, c/8... for a new block at depth 0, 1, 2... Then the rises to any notch and the
// return from it are charged just what they cost. So the counting bounds of all depths add up.

// maxBlockDepth leaves out depths that would add less than a millionth.
const maxBlockDepth = 20

// blockBound returns a cost that the steps of no order are below.
func (g *Grid) blockBound(dims []amortized) *big.Int {
	bound := new(big.Int)
	var dearestNotch int64
	for _, d := range dims {
		if d.isLine() {
			dearestNotch = max(dearestNotch, d.notchUp()+d.maxMoved)
			// An open order need not end at the height where it began.
			bound.Sub(bound, big.NewInt(max(d.notchUp(), d.maxMoved)*g.lastRise(d)))
		}
	}
	for depth := range int64(maxBlockDepth) {
		blocks := make([]cost.Level, len(dims))
		for i, d := range dims {
			blocks[i] = d.blocks(depth, dearestNotch)
		}
		slices.SortStableFunc(blocks, func(a, b cost.Level) int { return cmp.Compare(b.Cheapest, a.Cheapest) })
		for i := 1; i < len(blocks); i++ {
			blocks[i].Settings.Mul(blocks[i].Settings, blocks[i-1].Settings)
		}
		charged := g.model.Bound(blocks)
		bound.Add(bound, charged.Rsh(charged, uint(depth+1)))
	}
	return bound
}

// blocks returns the settings that a dimension has at some depth, and 2^(depth+1) times
// the charge for a change between them.
func (d amortized) blocks(depth, dearestNotch int64) cost.Level {
	if d.isLine() {
		charge := d.notchUp() + d.maxMoved
		if depth == 0 {
			charge += 2 * d.settling()
		}
		return cost.Level{Cheapest: charge, Settings: big.NewInt(max(d.size-depth, 1))}
	}
	// Any other change enters a new block at every depth. Its cost is shared out to match
	// the dearest line for as long as it lasts, and any surplus goes to depth 0.
	left := 2 * min(d.rise, d.fall)
	charge := max(min(left, dearestNotch), left-dearestNotch)
	for range depth {
		left = 2 * (left - charge)
		charge = min(left, dearestNotch)
	}
	return cost.Level{Cheapest: charge, Settings: big.NewInt(d.size)}
}

func (d amortized) isLine() bool    { return d.maxMoved > 0 }
func (d amortized) settling() int64 { return d.fall - d.maxMoved }
func (d amortized) notchUp() int64  { return d.rise - d.settling() }
