package emit

import (
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// A Plan is the order of work: for each root in turn, the temporaries that it is
// the first to need, and then the root. Every temporary may be computed
// unconditionally, since one that a branch guards has that guard built in.
type Plan struct {
	Roots       []graph.ID // equal in value to those asked for
	Temporaries [][]graph.ID
}

// Schedule plans the roots for a style. It may add nodes to the graph. A
// temporary may be a condition, and may be the root itself.
func Schedule(g *graph.Graph, roots []graph.ID, style *Style) (Plan, error) {
	temporary := chooseTemporaries(g, roots, style)
	if !style.eager {
		var err error
		if roots, temporary, err = guardTemporaries(g, roots, temporary); err != nil {
			return Plan{}, err
		}
	}
	return Plan{roots, order(g, roots, temporary)}, nil
}

// maxStatementSize is a number of operations. It keeps brackets within MATLAB's
// limit of 32 levels, which is the lowest of any target.
const maxStatementSize = 30

// chooseTemporaries marks the nodes that are shared, those that would make a
// statement too large, and those that the style cannot write inside another.
func chooseTemporaries(g *graph.Graph, roots []graph.ID, style *Style) []bool {
	uses, temporary := g.Uses(roots), make([]bool, g.Len())
	statements := style.Spellings[graph.Select].text == "" && !style.pieces
	repeats := style.repeatedOperands()
	for id := graph.ID(len(uses) - 1); id > 0; id-- {
		n := g.Node(id)
		if uses[id] == 0 || n.Op.Arity() == 0 {
			continue
		}
		unnamed := n.Op == graph.Neg || n.Op == graph.Argument // so their operands are written at each use
		temporary[id] = uses[id] > 1 && !unnamed || n.Op == graph.Select && statements
		for i, operand := range n.Operands() {
			// Without lazy conditionals, logic may not be lazy either.
			compared := statements && n.Op.IsCondition() && !g.Op(operand).IsCondition()
			if unnamed && uses[id] > 1 || compared || repeats[n.Op][i] {
				uses[operand]++
			}
		}
		if style.strictFolder {
			temporary[constantToHide(g, n)] = true
		}
	}
	if style.constants != nil {
		hideExceptionalConstants(g, uses, style.constants, temporary)
	}
	pairSinesAndCosines(g, uses, func(sine, cosine graph.ID) { temporary[sine], temporary[cosine] = true, true })
	splitLargeStatements(g, uses, temporary)
	temporary[0] = false
	return temporary
}

// constantToHide returns an operand that must be in a variable, lest the compiler
// see an expression of constants or a division by zero. It is 0 if there is none.
func constantToHide(g *graph.Graph, n graph.Node) graph.ID {
	varies := func(id graph.ID) bool {
		return !slices.Contains([]graph.Op{graph.Number, graph.Pi, graph.Infinity, graph.NaN}, g.Op(id))
	}
	switch {
	case (n.Op == graph.Div || n.Op == graph.Mod) && g.Op(n.B) == graph.Number && float32(g.Value(n.B).Float) == 0:
		return n.B
	case slices.ContainsFunc(n.Operands(), varies):
		return 0
	}
	return n.A
}

// pairSinesAndCosines finds the angles of which both are used. Side by side,
// compilers make them one call.
func pairSinesAndCosines(g *graph.Graph, uses []int32, pair func(sine, cosine graph.ID)) {
	seen := map[graph.ID]graph.ID{}
	for id := range graph.ID(len(uses)) {
		if n := g.Node(id); uses[id] > 0 && (n.Op == graph.Sin || n.Op == graph.Cos) {
			if other, found := seen[n.A]; found {
				pair(other, id)
			}
			seen[n.A] = id
		}
	}
}

func splitLargeStatements(g *graph.Graph, uses []int32, temporary []bool) {
	sizes := make([]uint8, len(uses)) // as an operand: 0 for a leaf or a temporary
	for id := range graph.ID(len(uses)) {
		n := g.Node(id)
		if uses[id] == 0 || n.Op.Arity() == 0 {
			continue
		}
		size, room := func() uint8 { return 1 + sizes[n.A] + sizes[n.B] + sizes[n.C] }, uint8(maxStatementSize)
		if n.Op == graph.Argument { // a list cannot be a temporary, so it leaves room for its call
			size, room = func() uint8 { return max(sizes[n.A], sizes[n.B]) }, maxStatementSize-1
		}
		for size() > room {
			largest := slices.MaxFunc(n.Operands(), func(a, b graph.ID) int { return int(sizes[a]) - int(sizes[b]) })
			temporary[largest], sizes[largest] = true, 0
		}
		if !temporary[id] {
			sizes[id] = size()
		}
	}
}

// order lists the temporaries depth first, so that each comes just before its
// first use. Of a node's operands, the one that needs the most values kept at
// once goes first (Sethi and Ullman's rule), which keeps few of them live.
func order(g *graph.Graph, roots []graph.ID, temporary []bool) [][]graph.ID {
	uses := g.Uses(roots)
	needs, partner := make([]int32, len(uses)), map[graph.ID]graph.ID{}
	for id := range graph.ID(len(uses)) {
		if n := g.Node(id); uses[id] > 0 && n.Op.Arity() > 0 {
			needs[id] = max(needs[n.A], needs[n.B], needs[n.C], min(needs[n.A], needs[n.B])+1)
		}
	}
	pairSinesAndCosines(g, uses, func(a, b graph.ID) { partner[a], partner[b] = b, a })

	const unseen, opened, done = 0, 1, 2
	states, temporaries := make([]uint8, len(uses)), make([][]graph.ID, len(roots))
	states[0] = done
	var stack []graph.ID
	for i, root := range roots {
		for stack = append(stack, root); len(stack) > 0; {
			id := stack[len(stack)-1]
			if states[id] == unseen {
				states[id] = opened
				if n := g.Node(id); n.Op.Arity() > 0 {
					for _, operand := range neediestLast(n, needs) {
						if states[operand] != done {
							stack = append(stack, operand)
						}
					}
				}
				continue
			}
			stack = stack[:len(stack)-1]
			if states[id] == opened && temporary[id] {
				temporaries[i] = append(temporaries[i], id)
				if op := g.Op(id); (op == graph.Sin || op == graph.Cos) && temporary[partner[id]] {
					stack = append(stack, partner[id])
				}
			}
			states[id] = done
		}
	}
	return temporaries
}

// neediestLast sorts a node's A, B and C for a stack. Equals come off it in their own order.
func neediestLast(n graph.Node, needs []int32) [3]graph.ID {
	first, second, third := n.A, n.B, n.C
	if needs[second] > needs[first] {
		first, second = second, first
	}
	switch {
	case needs[third] > needs[first]:
		first, second, third = third, first, second
	case needs[third] > needs[second]:
		second, third = third, second
	}
	return [...]graph.ID{third, second, first}
}
