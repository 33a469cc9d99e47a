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

// A Rebuild is a new circuit being made from an old one.
type Rebuild struct {
	*Circuit
	images []Ref
}

// Image returns the new counterpart of an old reference that has been rebuilt.
func (b *Rebuild) Image(old Ref) Ref { return b.images[old.Index()].SignedAs(old) }

// Rebuild returns a circuit with the same results, atoms and seals. It calls
// define for each sum and product, children first, to build that node anew.
// Unless the node is a root, define may return None.
func (c *Circuit) Rebuild(define func(b *Rebuild, old Ref) Ref) *Circuit {
	return c.rebuild(c.Rules, define)
}

func (c *Circuit) rebuild(rules Rules, define func(b *Rebuild, old Ref) Ref) *Circuit {
	order := c.Order()
	b := &Rebuild{New(rules, len(order)+min(len(order)/4, Large/4)), make([]Ref, len(c.nodes))}
	imagesOf := func(old []Ref) []Ref {
		images := make([]Ref, len(old))
		for i, r := range old {
			images[i] = b.Image(r)
		}
		return images
	}
	for _, r := range order {
		var image Ref
		switch n := c.Node(r); n.Op {
		case Const:
			b.Pool.Adopt(c.Pool, n.Value)
			image = b.Constant(n.Value)
		case Atom:
			symbol := *c.Symbol(r)
			symbol.Args = imagesOf(symbol.Args)
			image = b.NewAtom(symbol)
		default:
			if image = define(b, r); n.Sealed {
				b.Seal(image)
			}
		}
		b.images[r.Index()] = image
	}
	b.SetResults(imagesOf(c.results))
	return b.Circuit
}

// Copy returns the same circuit, packed, with its bounds made tight.
func (c *Circuit) Copy() *Circuit { return c.CopyUnder(c.Rules) }

// CopyUnder is like Copy, but the copy has other rules.
func (c *Circuit) CopyUnder(rules Rules) *Circuit {
	return c.rebuild(rules, func(b *Rebuild, old Ref) Ref {
		n := c.Node(old)
		return b.Apply(n.Op, b.Image(n.A), b.Image(n.B))
	})
}
