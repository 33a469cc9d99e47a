package circuit

import "example.com/hapax/cse/internal/graph"

// A circuit's price is at first its number of operations. Under Rules.Timed it is
// its cost in the graph's model. That is the true goal, but a search by it stalls,
// since the way to a better form often leads through one more division.

// OperationPrice is the price of an addition or a multiplication.
const OperationPrice = 16

const (
	pricePerCost   = OperationPrice / graph.Addition
	fusionDiscount = int(pricePerCost * (graph.Addition - graph.FusedProduct))
)

var timedDivisionPrice = uint8(pricePerCost * graph.Div.Row().Cost)

func (c *Circuit) priceOf(op Op, x, y *Node) uint8 {
	division := uint8(OperationPrice + 1) // ties go against it
	if c.Rules.Timed {
		division = timedDivisionPrice
	}
	switch {
	case op == Add && (x.Inverted || y.Inverted):
		return division + OperationPrice + 1 // the reciprocal must be computed first
	case x.Inverted != y.Inverted:
		return division
	}
	return OperationPrice
}

// reprice gives or withdraws the discount of a sum that can be fused with a
// product: one that nothing else uses.
func (c *Circuit) reprice(r Ref) {
	if c.Rules.Timed {
		c.updateFusion(r)
	}
}

func (c *Circuit) updateFusion(r Ref) {
	n := c.Node(r)
	switch fused := n.Op == Add && n.Uses > 0 && (c.Node(n.A).fuses() || c.Node(n.B).fuses()); {
	case fused == n.fused:
	case fused:
		n.fused, c.price = true, c.price-fusionDiscount
	default:
		n.fused, c.price = false, c.price+fusionDiscount
	}
}

func (n *Node) fuses() bool { return n.Op == Mul && n.Uses == 1 && n.price == OperationPrice }
