package prim

// Uses returns how many times the results, and the nodes that they need, refer to each node.
func (p *Program) Uses() []int32 {
	uses := make([]int32, len(p.Nodes))
	for _, v := range p.Results {
		uses[v]++
	}
	for v := len(uses) - 1; v > 0; v-- {
		if uses[v] > 0 {
			for _, arg := range &p.Nodes[v].Args {
				uses[arg]++
			}
		}
	}
	uses[0] = 0 // it stood for the operands that a node lacks
	return uses
}

// Needed returns the results and all that they depend on, in the program's order.
func (p *Program) Needed() []Value {
	needed := make([]Value, 0, len(p.Nodes))
	for v, uses := range p.Uses() {
		if uses > 0 {
			needed = append(needed, Value(v))
		}
	}
	return needed
}

// Postorder returns the roots and all that they depend on, depth first, with
// operands before their users. The program's own order may be any.
func (p *Program) Postorder(roots []Value) []Value {
	order := make([]Value, 0, len(p.Nodes))
	seen := make([]bool, len(p.Nodes))
	seen[0] = true
	var path []Value
	for _, root := range roots {
		if seen[root] {
			continue
		}
		seen[root], path = true, append(path, root)
	descend:
		for len(path) > 0 {
			v := path[len(path)-1]
			for _, arg := range &p.Nodes[v].Args {
				if !seen[arg] {
					seen[arg], path = true, append(path, arg)
					continue descend
				}
			}
			order, path = append(order, v), path[:len(path)-1]
		}
	}
	return order
}

// InOrder returns a program of the given nodes alone, numbered in that order. It has
// room for one more node for each result.
func (p *Program) InOrder(order []Value) *Program {
	q := *p
	q.Nodes, q.Results = make([]Node, len(order)+1, len(order)+1+len(p.Results)), make([]Value, len(p.Results))
	copies := make([]Value, len(p.Nodes))
	for i, v := range order {
		n := &q.Nodes[i+1]
		*n, copies[v] = p.Nodes[v], Value(i+1)
		for k, arg := range &n.Args {
			n.Args[k] = copies[arg]
		}
	}
	for i, v := range p.Results {
		q.Results[i] = copies[v]
	}
	return &q
}
