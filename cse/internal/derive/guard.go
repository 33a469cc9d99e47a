package derive

import "example.com/hapax/cse/internal/graph"

// A guard is a condition of the graph, or 0 for one that always holds.

func (a *algebra) not(guard graph.ID) graph.ID {
	if n := a.g.Node(guard); n.Op == graph.Not {
		return n.A
	}
	return a.g.Unary(graph.Not, guard)
}

// opposed reports whether one guard is plainly the negation of the other.
func (a *algebra) opposed(x, y graph.ID) bool {
	return a.g.Node(x) == graph.Node{Op: graph.Not, A: y} || a.g.Node(y) == graph.Node{Op: graph.Not, A: x}
}

// implies reports whether y plainly holds wherever x does.
func (a *algebra) implies(x, y graph.ID) bool {
	m, n := a.g.Node(x), a.g.Node(y)
	return y == 0 || x == y || m.Op == graph.And && (m.A == y || m.B == y) || n.Op == graph.Or && (n.A == x || n.B == x)
}

// and evaluates inner only where outer holds.
func (a *algebra) and(outer, inner graph.ID) graph.ID {
	switch {
	case a.implies(outer, inner):
		return outer
	case outer == 0:
		return inner
	}
	return a.g.Binary(graph.And, outer, inner)
}

func (a *algebra) or(x, y graph.ID) graph.ID {
	switch {
	case a.implies(y, x):
		return x
	case a.implies(x, y):
		return y
	}
	return a.g.Binary(graph.Or, x, y)
}

// choose builds a conditional that does not test a negation.
func (a *algebra) choose(guard, then, otherwise graph.ID) graph.ID {
	if then == otherwise {
		return then
	}
	if n := a.g.Node(guard); n.Op == graph.Not {
		return a.g.Select(n.A, otherwise, then)
	}
	return a.g.Select(guard, then, otherwise)
}

// plusAcrossGuards adds labels whose guards differ. If they come from the two
// branches of one conditional, the sum is a conditional again.
func (a *algebra) plusAcrossGuards(x, y label) label {
	rejoined := func(common, guard graph.ID) label {
		return a.where(common, a.of(a.choose(guard, a.signed(x), a.signed(y))))
	}
	m, n := a.g.Node(x.guard), a.g.Node(y.guard)
	switch both := m.Op == graph.And && n.Op == graph.And; {
	case a.opposed(x.guard, y.guard):
		return rejoined(0, x.guard)
	case both && m.A == n.A && a.opposed(m.B, n.B):
		return rejoined(m.A, m.B)
	case both && m.B == n.B && a.opposed(m.A, n.A):
		return rejoined(m.B, m.A)
	}
	sum := a.where(a.or(x.guard, y.guard), a.plus(a.of(a.node(x)), a.of(a.node(y))))
	if sum.guard != 0 {
		a.vanishes[[2]graph.ID{sum.guard, sum.value}] = true
	}
	return sum
}
