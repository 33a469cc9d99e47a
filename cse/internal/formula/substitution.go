package formula

import "example.com/hapax/cse/internal/graph"

// A substitution puts nodes in place of inputs.
type substitution struct {
	g        *graph.Graph
	replaced map[graph.ID]graph.ID // for each node met so far
}

// bind reports false if the input has been met already.
func (s substitution) bind(input, value graph.ID) bool {
	_, met := s.replaced[input]
	s.replaced[input] = value
	return !met
}

func (s substitution) apply(root graph.ID) graph.ID {
	for stack := []graph.ID{root}; len(stack) > 0; {
		id, height := stack[len(stack)-1], len(stack)
		n := s.g.Node(id)
		if s.replaced[id] == 0 {
			for _, operand := range n.Operands() {
				if s.replaced[operand] == 0 {
					stack = append(stack, operand)
				}
			}
		}
		if len(stack) > height {
			continue
		}
		if stack = stack[:height-1]; s.replaced[id] != 0 {
			continue
		}
		if s.replaced[id] = id; n.Op.Arity() > 0 {
			s.replaced[id] = s.rebuilt(n)
		}
	}
	return s.replaced[root]
}

// rebuilt returns a node on its new operands. A name that stood for a condition
// was read as a number, so a condition in its place becomes 1 or 0.
func (s substitution) rebuilt(n graph.Node) graph.ID {
	for _, operand := range []*graph.ID{&n.A, &n.B, &n.C}[:n.Op.Arity()] {
		if old := *operand; s.g.Op(old) == graph.Input {
			*operand = s.g.AsNumber(s.replaced[old])
		} else {
			*operand = s.replaced[old]
		}
	}
	return s.g.Apply(n)
}
