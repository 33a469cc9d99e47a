package native

// Fusing turns a sum that has a product among its terms into one fused multiply-add.
// That saves an instruction and a rounding, so it changes bits. It therefore runs once,
// before anything depends on the processor or on whether the code is a call or a batch.

import "example.com/hapax/cse/internal/native/prim"

// maxFusedUses is the number of sums that one product may be fused into. Each of
// them repeats the multiplication, and keeps both factors live until it runs.
var MaxFusedUses int32 = 2

// fuse changes the program in place, and only the values whose rounding is loose.
func fuse(p *prim.Program, roundings []rounding) {
	uses := p.Uses()
	isLooseSum := func(v int) bool {
		op := p.Nodes[v].Op
		return uses[v] > 0 && roundings[v] == loose && (op == prim.Add || op == prim.Sub)
	}
	summed := make([]int32, len(p.Nodes)) // how many of the uses are by such sums
	for v := range p.Nodes {
		if n := &p.Nodes[v]; isLooseSum(v) {
			summed[n.Args[0]]++
			summed[n.Args[1]]++
		}
	}
	// A product is worth fusing only if no one needs it by itself.
	vanishes := func(v prim.Value) bool {
		return p.Nodes[v].Op == prim.Mul && summed[v] == uses[v] && uses[v] <= MaxFusedUses
	}
	depth := make([]int32, len(p.Nodes))
	for v := 1; v < len(p.Nodes); v++ {
		n := &p.Nodes[v]
		x, y := n.Args[0], n.Args[1]
		depth[v] = 1 + max(depth[x], depth[y], depth[n.Args[2]])
		if uses[v] > 0 && roundings[v] == loose {
			absorbSign(p, n, uses, roundings)
		}
		if !isLooseSum(v) || !vanishes(x) && !vanishes(y) {
			continue
		}
		// Of two products, the later is fused, since that shortens the critical path.
		var flags int32
		if !vanishes(x) || vanishes(y) && (uses[y] < uses[x] || uses[y] == uses[x] && depth[y] > depth[x]) {
			x, y, flags = y, x, prim.NegateProduct
		} else {
			flags = prim.NegateAddend
		}
		if n.Op == prim.Add {
			flags = 0
		}
		factors := p.Nodes[x].Args
		*n = prim.Node{Op: prim.FMA, Imm: flags, Args: [4]prim.Value{factors[0], factors[1], y}}
		summed[y] = 0 // it is now needed by itself
	}
}

// absorbSign replaces a negation by the one operation that it alone uses, with other signs.
func absorbSign(p *prim.Program, n *prim.Node, uses []int32, roundings []rounding) {
	v, negativeZero := p.Negated(n)
	if v == 0 || uses[v] != 1 {
		return
	}
	switch operand := p.Nodes[v]; {
	case operand.Op == prim.Mul: // adding -0 changes nothing
		*n = prim.Node{Op: prim.FMA, Imm: prim.NegateProduct, Args: [4]prim.Value{operand.Args[0], operand.Args[1], negativeZero}}
	case roundings[v] != loose:
	case operand.Op == prim.FMA:
		*n = operand
		n.Imm ^= prim.NegateProduct | prim.NegateAddend
	case operand.Op == prim.Sub:
		*n = prim.Node{Op: prim.Sub, Args: [4]prim.Value{operand.Args[1], operand.Args[0]}}
	}
}
