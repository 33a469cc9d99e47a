package graph

import "math/bits"

// Counts is a number of operations, by kind. Each + - * / is one. An integer
// power is its binary chain of multiplications, and a negative one adds a
// division. A call or any other power is one. A sign is free, as is a factor
// of 1 or -1, and the numbers in one product fold to one.
type Counts struct {
	Additions       int64 `json:"additions"` // and subtractions
	Multiplications int64 `json:"multiplications"`
	Divisions       int64 `json:"divisions"`
	Calls           int64 `json:"calls"` // and other powers, comparisons and conditionals
}

// Total returns the number of operations of all kinds.
func (c Counts) Total() int64 { return c.Additions + c.Multiplications + c.Divisions + c.Calls }

// Plus returns the sum of two counts.
func (c Counts) Plus(d Counts) Counts {
	return Counts{c.Additions + d.Additions, c.Multiplications + d.Multiplications, c.Divisions + d.Divisions, c.Calls + d.Calls}
}

// Minus returns the difference of two counts.
func (c Counts) Minus(d Counts) Counts {
	return Counts{c.Additions - d.Additions, c.Multiplications - d.Multiplications, c.Divisions - d.Divisions, c.Calls - d.Calls}
}

// A Shape is what counting must know of an operand as it is written.
type Shape uint8

// The shapes. A reference to a temporary is Plain, whatever that holds.
const (
	Plain   Shape = iota
	Scaled        // a product with a number among its factors
	Numeric       // a product of numbers alone
)

// Note counts one written operation, given the shapes of its first two
// operands, and returns its own shape.
func (c *Counts) Note(g *Graph, n Node, a, b Shape) Shape {
	switch n.Op {
	case Neg:
		return a
	case Add, Sub:
		c.Additions++
	case Mul, Div:
		switch {
		case a == Numeric && b == Numeric:
			return Numeric
		case n.Op == Mul && a == Numeric && g.isUnit(n.A): // Mathematica writes a sign as -1.*x
			return b
		case n.Op == Mul && b == Numeric && g.isUnit(n.B):
			return a
		case a != Plain && b != Plain && n.Op == Div && b == Scaled:
			c.Multiplications--
			c.Divisions++
		case a != Plain && b != Plain:
		case n.Op == Mul:
			c.Multiplications++
		default:
			c.Divisions++
		}
		if a != Plain || b != Plain {
			return Scaled
		}
	case Pow:
		return c.notePower(g, n.B, b)
	case Argument, Not:
	default:
		if n.Op.Arity() > 0 {
			c.Calls++
		}
	}
	return Plain
}

func (c *Counts) notePower(g *Graph, exponent ID, shape Shape) Shape {
	n, whole := g.SmallInteger(exponent)
	if !whole || shape != Numeric { // x^k is a call, whatever k holds
		c.Calls++
		return Plain
	}
	c.Multiplications += chainLength(n)
	if n < 0 {
		c.Divisions++
		return Scaled // by its numerator, 1
	}
	return Plain
}

func (g *Graph) isUnit(id ID) bool {
	n, _ := g.SmallInteger(id)
	return n == 1 || n == -1
}

// chainLength returns the multiplications that raise a number to the size of n by squaring.
func chainLength(n int64) int64 {
	size := uint64(max(n, -n))
	return int64(max(bits.Len64(size)+bits.OnesCount64(size)-2, 0))
}

// Count returns the operations that the roots take when every repeat is shared.
func (g *Graph) Count(roots []ID) Counts {
	var counts Counts
	shapes := make([]Shape, g.Len())
	for id, uses := range g.Uses(roots) {
		if n := g.nodes[id]; n.Op == Number {
			shapes[id] = Numeric
		} else if uses > 0 && n.Op.Arity() > 0 {
			if shape := counts.Note(g, n, shapes[n.A], shapes[n.B]); uses == 1 {
				shapes[id] = shape
			}
		}
	}
	return counts
}
