package native

// Packing serves a single call, whose values would otherwise fill one lane each. Calls
// of one routine that do not depend on each other are put in the lanes of one vector,
// so seven joint angles take one sine. Calls are independent if they have the same
// depth: the number of calls on the longest path that leads to them.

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

type packer struct {
	*prim.Program
	minSpread prim.Spread
}

// pack returns a program in which each packed call is a Lane of a call on vectors.
// The new nodes come last, and so after their users.
func pack(scalar *prim.Program, t *machine.Target) *prim.Program {
	p := packer{new(*scalar), machine.SpreadOf(16 / scalar.Format.Size())}
	p.Nodes = slices.Clone(p.Nodes)
	for _, g := range findGroups(scalar, t.Spread(p.Format).Lanes()) {
		if len(g.arguments) > 1 {
			p.packGroup(g)
		}
	}
	return p.Program
}

func findGroups(p *prim.Program, maxLanes int) (groups []*group) {
	type kind struct {
		routine *prim.Routine
		depth   int32
	}
	type operands struct {
		routine *prim.Routine
		args    [2]prim.Value
	}
	open, placed := map[kind]*group{}, map[operands]*group{}
	depth := make([]int32, len(p.Nodes))
	for v := range p.Nodes {
		n := &p.Nodes[v]
		for _, arg := range &n.Args {
			depth[v] = max(depth[v], depth[arg])
		}
		if n.Op != prim.Call || isShort(p, p.Routines[n.Imm]) {
			continue
		}
		depth[v]++
		routine, args := p.Routines[n.Imm], [2]prim.Value(n.Args[:2])
		if routine == routines[graph.Cos] { // an angle takes one lane for both
			routine = routines[graph.Sin]
		}
		g := placed[operands{routine, args}]
		if g == nil {
			if g = open[kind{routine, depth[v]}]; g == nil || len(g.arguments) == maxLanes {
				g = &group{}
				groups, open[kind{routine, depth[v]}] = append(groups, g), g
			}
			g.arguments, placed[operands{routine, args}] = append(g.arguments, args), g
		}
		g.calls = append(g.calls, prim.Value(v))
	}
	return groups
}

func (p packer) packGroup(g *group) {
	spread := max(machine.SpreadOf(len(g.arguments)), p.minSpread)
	var vectors [4]prim.Value
	for i := range 2 {
		lanes := make([]prim.Value, spread.Lanes())
		for lane := range lanes { // spare lanes repeat the last, and so take no rare path of their own
			lanes[lane] = g.arguments[min(lane, len(g.arguments)-1)][i]
		}
		vectors[i] = p.vector(lanes)
	}
	for _, v := range g.calls {
		n := p.Nodes[v]
		lane := slices.Index(g.arguments, [2]prim.Value(n.Args[:2]))
		call := p.add(prim.Node{Op: prim.Call, Imm: n.Imm, Args: vectors})
		p.Nodes[v] = prim.Node{Op: prim.Lane, Imm: int32(lane), Args: [4]prim.Value{call}}
	}
}

// vector returns a value with the given lanes, whose number is a power of two.
func (p packer) vector(lanes []prim.Value) prim.Value {
	first := lanes[0]
	allEqual := !slices.ContainsFunc(lanes, func(v prim.Value) bool { return v != first })
	if len(lanes) == 1 || allEqual && (first == 0 || p.Nodes[first].Op == prim.Const) {
		return first
	}
	half := len(lanes) / 2
	return p.add(prim.Node{Op: prim.Join, Spread: machine.SpreadOf(len(lanes)), Args: [4]prim.Value{p.vector(lanes[:half]), p.vector(lanes[half:])}})
}

func (p packer) add(n prim.Node) prim.Value {
	p.Nodes = append(p.Nodes, n)
	return prim.Value(len(p.Nodes) - 1)
}
