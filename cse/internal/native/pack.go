package native

// Packing serves a single call, whose values would otherwise fill one lane each. Calls
// of one routine that do not depend on each other are put in the lanes of one vector,
// so seven joint angles take one sine. Calls are independent if they have the same
// depth: the number of calls on the longest path that leads to them. Where the divider
// would be the bottleneck, divisions and square roots count as calls too.
// Neighbouring results that are computed alike share a vector as well.

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// A group is the calls that will share a vector.
type group struct {
	arguments [][2]prim.Value // of each lane
	calls     []prim.Value
}

// pack returns a program in which each packed value is a Lane of a vector.
func pack(p *prim.Program, t *machine.Target) *prim.Program {
	maxLanes := t.Spread(p.Format).Lanes()
	results := newPacker(p)
	results.packResults(maxLanes)
	p = results.finish()
	calls := newPacker(p)
	for _, g := range findGroups(p, maxLanes) {
		if len(g.arguments) > 1 {
			calls.packGroup(g)
		}
	}
	return calls.finish()
}

func findGroups(p *prim.Program, maxLanes int) (groups []*group) {
	type kind struct {
		op      prim.Op
		routine *prim.Routine
		depth   int32
	}
	type operation struct {
		kind
		args [2]prim.Value
	}
	open, placed := map[kind]*group{}, map[operation]*group{}
	depth, packDivisions := make([]int32, len(p.Nodes)), isBoundByDivider(p)
	for v := range p.Nodes {
		n := &p.Nodes[v]
		for _, arg := range &n.Args {
			depth[v] = max(depth[v], depth[arg])
		}
		k := kind{op: n.Op, depth: depth[v]}
		if n.Spread > 0 {
			continue
		} else if n.Op == prim.Call && !isShort(p, p.Routines[n.Imm]) {
			k.routine = p.Routines[n.Imm]
		} else if !packDivisions || n.Op != prim.Div && n.Op != prim.Sqrt {
			continue
		}
		if depth[v]++; k.routine == routines[graph.Cos] { // an angle takes one lane for both
			k.routine = routines[graph.Sin]
		}
		o := operation{k, [2]prim.Value(n.Args[:2])}
		g := placed[o]
		if g == nil {
			if g = open[k]; g == nil || len(g.arguments) == maxLanes {
				g = &group{}
				groups, open[k] = append(groups, g), g
			}
			g.arguments, placed[o] = append(g.arguments, o.args), g
		}
		g.calls = append(g.calls, prim.Value(v))
	}
	return groups
}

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

func (p *packer) packGroup(g *group) {
	spread := max(machine.SpreadOf(len(g.arguments)), machine.MinVectorSpread(p.Format))
	var vectors [4]prim.Value
	for i := range 2 {
		lanes := make([]prim.Value, spread.Lanes())
		for lane := range lanes { // spare lanes repeat the last, and so take no rare path of their own
			lanes[lane] = g.arguments[min(lane, len(g.arguments)-1)][i]
		}
		vectors[i], _ = p.vector(lanes, 0)
	}
	packed := map[int32]prim.Value{} // by routine
	for _, v := range g.calls {
		n := p.Nodes[v]
		if packed[n.Imm] == 0 {
			packed[n.Imm] = p.add(prim.Node{Op: n.Op, Spread: spread, Imm: n.Imm, Args: vectors})
		}
		lane := slices.Index(g.arguments, [2]prim.Value(n.Args[:2]))
		p.replace(v, packed[n.Imm], lane)
	}
}

// packResults computes runs of results that are alike in vectors, where that saves instructions.
func (p *packer) packResults(maxLanes int) {
	for rest := p.Results; len(rest) > 0; {
		taken := 1
		for count := maxLanes; count >= machine.MinVectorSpread(p.Format).Lanes() && taken == 1; count /= 2 {
			if count > len(rest) || !p.areAlike(rest[:count]) {
				continue
			}
			size := len(p.Nodes)
			vector, cost := p.operation(rest[:count], 0)
			if cost > -count/2 {
				p.Nodes = p.Nodes[:size]
				continue
			}
			for lane, v := range rest[:count] {
				p.replace(v, vector, lane)
			}
			taken = count
		}
		rest = rest[taken:]
	}
}
