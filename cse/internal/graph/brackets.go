package graph

// NoteBrackets records that one operand of a node was written in brackets. That
// counts only in a product or quotient that an algebra system would have written
// without them, such as (a*b)*c or (a/b)/c: someone has chosen its order.
func (g *Graph) NoteBrackets(id, operand ID) {
	if outer, inner := g.Op(id), g.Op(operand); outer == Mul && inner == Mul || (outer == Mul || outer == Div) && inner == Div {
		g.KeepGrouping(id)
	}
}

// KeepGrouping records that the order of a product or quotient was chosen on purpose.
func (g *Graph) KeepGrouping(id ID) { g.grouped[id] = true }

// KeepsGrouping reports whether it was.
func (g *Graph) KeepsGrouping(id ID) bool { return g.grouped[id] }
