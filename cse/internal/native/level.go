package native

// This file measures what packing must know of each value: its level and its shape.

import (
	"math/bits"
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

func isLongCall(p *prim.Program, n *prim.Node) bool {
	return n.Op == prim.Call && !isShort(p, p.Routines[n.Imm])
}

func needsDivider(n *prim.Node) bool { return n.Op == prim.Div || n.Op == prim.Sqrt }

// isBoundByDivider reports whether the divisions and roots take longer than all other
// operations, and than the longest chain of them, which packing would lengthen.
func isBoundByDivider(p *prim.Program) bool {
	const stepsPerLink, linksPerCall = 8, 15 // a step is the time of a simple instruction
	depth, steps := make([]int32, len(p.Nodes)), 0
	for v := range p.Nodes {
		n := &p.Nodes[v]
		switch depth[v] = 1 + max(depth[n.Args[0]], depth[n.Args[1]], depth[n.Args[2]]); n.Op {
		case prim.Div, prim.Sqrt:
			steps += weights[n.Op]
		case prim.Call:
			depth[v] += linksPerCall
		}
	}
	return steps > max(len(p.Nodes), stepsPerLink*int(slices.Max(depth)))
}

// A level counts the slow operations on the longest path to a value, and then the other
// operations since. It is above the levels of the value's operands, so values of one
// level cannot depend on each other.
type level int64

// levels takes calls for slow, and divisions and square roots if asked to.
func levels(p *prim.Program, slowDivider bool) []level {
	const slow = 1 << 32
	levels := make([]level, len(p.Nodes))
	for v := range p.Nodes {
		n := &p.Nodes[v]
		switch before := max(levels[n.Args[0]], levels[n.Args[1]], levels[n.Args[2]], levels[n.Args[3]]); {
		case isLongCall(p, n) || slowDivider && needsDivider(n):
			levels[v] = (before/slow + 1) * slow
		case n.Args[0] != 0:
			levels[v] = before + 1
		}
	}
	return levels
}

// shapes returns a hash of how each value is computed, whatever its inputs and constants.
func shapes(p *prim.Program) []uint32 {
	const golden = 0x9e3779b1
	mix := func(hash, more uint32) uint32 { return bits.RotateLeft32((hash+more)*golden, 15) }
	shapes := make([]uint32, len(p.Nodes))
	for v := range p.Nodes {
		n := &p.Nodes[v]
		x, y := shapes[n.Args[0]], shapes[n.Args[1]]
		if n.Op.Commutes() {
			x, y = min(x, y), max(x, y)
		}
		shapes[v] = mix(mix(mix(mix(0, uint32(n.Op)), x), y), shapes[n.Args[2]])
		if n.Op == prim.FMA {
			shapes[v] = mix(shapes[v], uint32(n.Imm&prim.NegateAddend))
		}
	}
	return shapes
}
