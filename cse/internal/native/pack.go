package native

// Packing serves a single call, whose values would otherwise fill one lane each. Calls
// of one routine that do not depend on each other are put in the lanes of one vector,
// so seven joint angles take one sine. Calls are independent if they have the same
// depth: the number of calls on the longest path that leads to them. Where the divider
// would be the bottleneck, divisions and square roots count as calls too.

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

// A packer appends the nodes on vectors to a program, and so after their users.
type packer struct{ prim.Program }

// pack returns a program in which each packed call is a Lane of a call on vectors.
func pack(scalar *prim.Program, t *machine.Target) *prim.Program {
	groups := findGroups(scalar, t.Spread(scalar.Format).Lanes())
	if groups = slices.DeleteFunc(groups, func(g *group) bool { return len(g.arguments) == 1 }); len(groups) == 0 {
		return scalar
	}
	p := &packer{*scalar}
	p.Nodes = slices.Clip(p.Nodes) // the first addition copies them
	for _, g := range groups {
		p.packGroup(g)
	}
	return p.InOrder(p.Postorder(scalar.Needed()))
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
		if n.Op == prim.Call && !isShort(p, p.Routines[n.Imm]) {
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

// isBoundByDivider reports whether the divisions and roots take longer than all else.
func isBoundByDivider(p *prim.Program) bool {
	const division, root = 10, 20 // in other operations
	work := 0
	for v := range p.Nodes {
		switch p.Nodes[v].Op {
		case prim.Div:
			work += division
		case prim.Sqrt:
			work += root
		}
	}
	return work > len(p.Nodes)
}

func (p *packer) packGroup(g *group) {
	spread := max(machine.SpreadOf(len(g.arguments)), machine.MinVectorSpread(p.Format))
	var vectors [4]prim.Value
	for i := range 2 {
		lanes := make([]prim.Value, spread.Lanes())
		for lane := range lanes { // spare lanes repeat the last, and so take no rare path of their own
			lanes[lane] = g.arguments[min(lane, len(g.arguments)-1)][i]
		}
		vectors[i] = p.vector(lanes)
	}
	packed := map[int32]prim.Value{} // by routine
	for _, v := range g.calls {
		n := p.Nodes[v]
		if packed[n.Imm] == 0 {
			packed[n.Imm] = p.add(prim.Node{Op: n.Op, Spread: spread, Imm: n.Imm, Args: vectors})
		}
		lane := slices.Index(g.arguments, [2]prim.Value(n.Args[:2]))
		p.Nodes[v] = prim.Node{Op: prim.Lane, Imm: int32(lane), Args: [4]prim.Value{packed[n.Imm]}}
	}
}

// vector returns a value with the given lanes, whose number is a power of two.
func (p *packer) vector(lanes []prim.Value) prim.Value {
	half := len(lanes) / 2
	if half == 0 {
		return lanes[0]
	}
	low := p.vector(lanes[:half])
	high := low
	if !slices.Equal(lanes[:half], lanes[half:]) {
		high = p.vector(lanes[half:])
	} else if low == 0 || p.Nodes[low].Op == prim.Const { // a constant is in every lane already
		return low
	}
	return p.add(prim.Node{Op: prim.Join, Spread: machine.SpreadOf(len(lanes)), Args: [4]prim.Value{low, high}})
}

func (p *packer) add(n prim.Node) prim.Value {
	p.Nodes = append(p.Nodes, n)
	return prim.Value(len(p.Nodes) - 1)
}
