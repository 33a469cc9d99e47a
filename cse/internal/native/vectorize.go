package native

// This file builds a vector from scalars, for a packed call's argument or for a run of
// results. If the scalars come from the same operation, and nothing else uses them, it
// can do that operation once, on vectors of their operands, and so on towards the
// inputs. That is bottom-up SLP vectorisation (superword-level parallelism). Each
// lane still has its own operations in their own order, so no bit changes.

import (
	"slices"

	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// A packer appends the nodes on vectors to a copy of a program, and so after their users.
type packer struct {
	prim.Program
	original *prim.Program
	uses     []int32
	changed  bool
}

func newPacker(p *prim.Program) *packer {
	copied := *p
	copied.Nodes, copied.Constants = slices.Clip(p.Nodes), slices.Clip(p.Constants) // the first addition copies them
	return &packer{Program: copied, original: p, uses: p.Uses()}
}

// finish puts the nodes back in order.
func (p *packer) finish() *prim.Program {
	if !p.changed {
		return p.original
	}
	ordered := p.InOrder(p.Postorder(p.original.Needed()))
	return ordered.InOrder(ordered.Needed()) // without the scalars that vectors replaced
}

func (p *packer) add(n prim.Node) prim.Value {
	p.Nodes = append(p.Nodes, n)
	return prim.Value(len(p.Nodes) - 1)
}

// replace makes a scalar a lane of a vector that has been added.
func (p *packer) replace(v, vector prim.Value, lane int) {
	p.Nodes[v], p.changed = prim.Node{Op: prim.Lane, Imm: int32(lane), Args: [4]prim.Value{vector}}, true
}

// maxPackedDepth bounds the recursion.
const maxPackedDepth = 500

// vector returns a value with the given lanes, whose number is a power of two. The
// cost is the number of instructions that it adds, less those that it makes needless.
func (p *packer) vector(lanes []prim.Value, depth int) (v prim.Value, cost int) {
	first, spread := p.Nodes[lanes[0]], machine.SpreadOf(len(lanes))
	all := func(holds func(i int, n *prim.Node) bool) bool {
		for i, v := range lanes {
			if !holds(i, &p.Nodes[v]) {
				return false
			}
		}
		return true
	}
	allEqual := all(func(i int, _ *prim.Node) bool { return lanes[i] == lanes[0] })
	switch whole := p.VectorAt(lanes); {
	case len(lanes) == 1 && first.Op <= prim.Const: // it must be loaded
		return lanes[0], 1
	case len(lanes) == 1 || allEqual && (first.Op == prim.None || first.Op == prim.Const): // a constant is in every lane
		return lanes[0], 0
	case spread < machine.MinVectorSpread(p.Format):
	case allEqual:
		return p.add(prim.Node{Op: prim.Broadcast, Spread: spread, Args: [4]prim.Value{lanes[0]}}), 1
	case whole != 0 && p.Nodes[whole].Spread == spread:
		return whole, 0
	case all(func(i int, n *prim.Node) bool { return n.Op == prim.Input && n.Imm == first.Imm+int32(i) }):
		return p.add(prim.Node{Op: prim.Input, Spread: spread, Imm: first.Imm}), 0
	case all(func(_ int, n *prim.Node) bool { return n.Op == prim.Const }):
		v = p.add(prim.Node{Op: prim.Consts, Spread: spread, Imm: int32(len(p.Constants))})
		for _, lane := range lanes {
			p.Constants = append(p.Constants, p.Constants[p.Nodes[lane].Imm])
		}
		return v, 0
	case depth < maxPackedDepth && p.areAlike(lanes):
		size := len(p.Nodes)
		if v, cost = p.operation(lanes, depth); cost < len(lanes)-1 { // which is the cost of joining them
			return v, cost
		}
		p.Nodes, depth = p.Nodes[:size], maxPackedDepth
	}
	low, lowCost := p.vector(lanes[:len(lanes)/2], depth)
	high, highCost := p.vector(lanes[len(lanes)/2:], depth)
	return p.add(prim.Node{Op: prim.Join, Spread: spread, Args: [4]prim.Value{low, high}}), lowCost + highCost + 1
}

// weights has what each operation that can be packed takes, in simple instructions.
var weights = [prim.OpCount]int{prim.Add: 1, prim.Sub: 1, prim.Mul: 1, prim.FMA: 1, prim.Xor: 1, prim.And: 1, prim.Div: 10, prim.Sqrt: 20}

// areAlike reports whether the values come from one operation, and have one user each.
// A product's sign may differ if a factor is constant.
func (p *packer) areAlike(lanes []prim.Value) bool {
	first := &p.Nodes[lanes[0]]
	return weights[first.Op] > 0 && !slices.ContainsFunc(lanes, func(v prim.Value) bool {
		n := &p.Nodes[v]
		return n.Op != first.Op || p.uses[v] != 1 ||
			n.Imm != first.Imm && (n.Imm^first.Imm != prim.NegateProduct || p.constantFactor(n) < 0)
	})
}

// constantFactor returns which of a node's first two operands is constant, or -1.
func (p *packer) constantFactor(n *prim.Node) int {
	return slices.IndexFunc(n.Args[:2], func(v prim.Value) bool { return p.Nodes[v].Op == prim.Const })
}

// operation returns the one operation on vectors for values that are alike, and its cost.
func (p *packer) operation(lanes []prim.Value, depth int) (v prim.Value, cost int) {
	packed := p.Nodes[lanes[0]]
	operands := make([]prim.Value, len(packed.Operands())*len(lanes)) // each operand's lanes in turn
	before := packed
	for lane, v := range lanes {
		n := p.Nodes[v]
		if i := p.constantFactor(&n); n.Imm != packed.Imm {
			p.Constants = append(p.Constants, p.Constants[p.Nodes[n.Args[i]].Imm]^p.Format.SignBit())
			n.Args[i] = p.add(prim.Node{Op: prim.Const, Imm: int32(len(p.Constants) - 1)})
		}
		x, y, x0, y0 := n.Args[0], n.Args[1], before.Args[0], before.Args[1]
		if n.Op.Commutes() && p.likeness(x0, y)+p.likeness(y0, x) > p.likeness(x0, x)+p.likeness(y0, y) {
			n.Args[0], n.Args[1] = y, x
		}
		for i, arg := range n.Operands() {
			operands[i*len(lanes)+lane] = arg
		}
		if before = n; lane > 0 && v != lanes[lane-1] {
			cost -= weights[n.Op]
		}
	}
	for i := range packed.Operands() {
		operand, more := p.vector(operands[i*len(lanes):][:len(lanes)], depth+1)
		packed.Args[i], cost = operand, cost+more
	}
	packed.Spread = machine.SpreadOf(len(lanes))
	return p.add(packed), cost
}

// likeness tells how well one value follows another in a vector.
func (p *packer) likeness(before, v prim.Value) int {
	switch a, b := &p.Nodes[before], &p.Nodes[v]; {
	case a.Op != b.Op:
		return 0
	case before == v || b.Imm == a.Imm+1:
		return 2
	}
	return 1
}
