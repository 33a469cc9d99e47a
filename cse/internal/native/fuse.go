package native

// Fusing turns a sum that has a product among its terms into one fused multiply-add.
// That saves an instruction and a rounding, so it changes bits. It therefore runs once,
// before anything depends on the processor or on whether the code is a call or a batch.

import "example.com/hapax/cse/internal/native/prim"

// fuse changes the program in place, and only the values whose rounding is loose.
func fuse(p *prim.Program, roundings []rounding) {
	uses := p.Uses()
	// A product with other users would be computed twice, and multipliers are scarcer than adders.
	fusible := func(v prim.Value) bool { return p.Nodes[v].Op == prim.Mul && uses[v] == 1 }
	depth := make([]int32, len(p.Nodes))
	for v := 1; v < len(p.Nodes); v++ {
		n := &p.Nodes[v]
		x, y := n.Args[0], n.Args[1]
		depth[v] = 1 + max(depth[x], depth[y], depth[n.Args[2]])
		switch {
		case uses[v] == 0 || roundings[v] != loose:
		case n.Op != prim.Add && n.Op != prim.Sub:
			absorbSign(p, n, uses, roundings)
		case fusible(y) && (!fusible(x) || depth[y] > depth[x]): // of two, fusing the later shortens the critical path
			*n = fused(p.Nodes[y], x, n.Op, prim.NegateProduct)
		case fusible(x):
			*n = fused(p.Nodes[x], y, n.Op, prim.NegateAddend)
		}
	}
}

// fused returns the FMA of a product and an addend. The flag tells which of them a Sub subtracts.
func fused(product prim.Node, addend prim.Value, op prim.Op, flag int32) prim.Node {
	if op == prim.Add {
		flag = 0
	}
	return prim.Node{Op: prim.FMA, Imm: flag, Args: [4]prim.Value{product.Args[0], product.Args[1], addend}}
}

// absorbSign replaces a negation by the one operation that it alone uses, with other signs.
func absorbSign(p *prim.Program, n *prim.Node, uses []int32, roundings []rounding) {
	v, negativeZero := p.Negated(n)
	if v == 0 || uses[v] != 1 {
		return
	}
	switch operand := p.Nodes[v]; {
	case operand.Op == prim.Mul: // adding -0 changes nothing
		*n = fused(operand, negativeZero, prim.Sub, prim.NegateProduct)
	case roundings[v] != loose:
	case operand.Op == prim.FMA:
		*n = operand
		n.Imm ^= prim.NegateProduct | prim.NegateAddend
	case operand.Op == prim.Sub:
		*n = prim.Node{Op: prim.Sub, Args: [4]prim.Value{operand.Args[1], operand.Args[0]}}
	}
}
