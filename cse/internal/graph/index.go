package graph

// DropIndex frees the tables by which the graph finds its nodes, which may be most
// of its memory. Until Reindex, the graph may only be read.
func (g *Graph) DropIndex() { g.table, g.nameIndex, g.numberIndex = table{nodes: g.nodes}, nil, nil }

// Reindex makes again the tables that DropIndex has freed.
func (g *Graph) Reindex() {
	g.nameIndex, g.numberIndex = make(map[string]ID, len(g.names)), make(map[numberKey]ID, len(g.numbers))
	for i, name := range g.names {
		g.nameIndex[name] = ID(i)
	}
	g.firstUser, g.slots = make([]ID, len(g.nodes), cap(g.nodes)), make([]ID, firstSlots)
	for id := ID(1); int(id) < len(g.nodes); id++ {
		n, latest := g.nodes[id], ID(0)
		if n.Op.Arity() > 0 {
			latest = max(n.A, n.B, n.C)
		} else if n.Op == Number {
			g.numberIndex[g.keyOf(g.numbers[n.A].Exact, g.numbers[n.A].IsFloat)] = id
		}
		g.file(id, latest)
	}
}
