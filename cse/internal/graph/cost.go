package graph

// A Cost is the time that a processor spends on an operation when others can
// run beside it: its reciprocal throughput. Counts are what users are shown, and
// costs are what the optimiser lowers.
type Cost int64

// The costs that the others are measured by.
const (
	Addition     Cost = 4
	FusedProduct Cost = 1 // a product that only a sum uses, and so joins it in one instruction
)

// Cost returns the time that the roots take when every repeat is shared.
func (g *Graph) Cost(roots []ID) Cost {
	uses := g.Uses(roots)
	fuses := func(id ID) bool {
		if g.nodes[id].Op == Neg && uses[id] == 1 {
			id = g.nodes[id].A
		}
		return g.nodes[id].Op == Mul && uses[id] == 1
	}
	var total Cost
	for id, count := range uses {
		if count == 0 {
			continue
		}
		n := g.nodes[id]
		total += g.nodeCost(n)
		if (n.Op == Add || n.Op == Sub) && (fuses(n.A) || fuses(n.B)) {
			total += FusedProduct - operations[Mul].Cost
		}
	}
	return total
}

// nodeCost prices a whole power as its chain of multiplications.
func (g *Graph) nodeCost(n Node) Cost {
	if n.Op != Pow {
		return operations[n.Op].Cost
	}
	exponent, whole := g.SmallInteger(n.B)
	if !whole {
		return operations[Pow].Cost
	}
	cost := Cost(chainLength(exponent)) * operations[Mul].Cost
	if exponent < 0 {
		cost += operations[Div].Cost
	}
	return cost
}
