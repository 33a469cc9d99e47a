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

// shapeDepth is small, so that a cell at the edge of an array has the shape of the others.
const shapeDepth = 3

// shape returns a hash of the last operations that make a value, to some depth.
func shape(p *prim.Program, v prim.Value, depth int) (hash uint32) {
	if v == 0 || depth == 0 {
		return 0
	}
	n := &p.Nodes[v]
	x, y, z := shape(p, n.Args[0], depth-1), shape(p, n.Args[1], depth-1), shape(p, n.Args[2], depth-1)
	if n.Op.Commutes() {
		x, y = min(x, y), max(x, y)
	}
	if n.Op == prim.FMA {
		z += uint32(n.Imm & prim.NegateAddend)
	}
	const golden = 0x9e3779b1
	for _, part := range [...]uint32{uint32(n.Op), x, y, z} {
		hash = bits.RotateLeft32((hash+part)*golden, 15)
	}
	return hash
}

// byShape returns the results that an operation computes, in classes of one shape.
func byShape(p *prim.Program) (classes [][]prim.Value) {
	indexes := map[uint32]int{}
	for _, v := range p.Results {
		if p.Nodes[v].Op <= prim.Const {
			continue
		}
		hash := shape(p, v, shapeDepth)
		i, known := indexes[hash]
		if !known {
			i, indexes[hash], classes = len(classes), len(classes), append(classes, nil)
		}
		classes[i] = append(classes[i], v)
	}
	return classes
}
