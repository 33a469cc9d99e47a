package circuit

import "slices"

// Order lists the nodes that the results need, children before parents.
func (c *Circuit) Order() []Ref {
	order := make([]Ref, 0, len(c.nodes))
	entered := make([]bool, len(c.nodes))
	var stack []Ref // a negative entry is a node whose children are done
	push := func(r Ref) { stack = append(stack, r.Abs()) }
	for _, result := range c.results {
		for push(result); len(stack) > 0; {
			r := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			switch {
			case r.Negative():
				order = append(order, r.Abs())
			case !entered[r.Index()]:
				entered[r.Index()] = true
				stack = append(stack, r.Neg())
				children := len(stack)
				c.eachChild(r, push)
				slices.Reverse(stack[children:])
			}
		}
	}
	return order
}

// Roots marks, by index, the nodes that every form of the circuit must compute:
// the results, the arguments of atoms, and the sealed sums.
func (c *Circuit) Roots() []bool {
	roots := make([]bool, len(c.nodes))
	mark := func(r Ref) { roots[r.Index()] = true }
	for _, r := range c.results {
		mark(r)
	}
	for i := range c.nodes {
		if n := &c.nodes[i]; n.Op == Atom {
			c.eachChild(Ref(2*i), mark)
		} else if n.Sealed && n.IsOperation() {
			roots[i] = true
		}
	}
	return roots
}
