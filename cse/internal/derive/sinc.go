package derive

// sinc(x) is read as "sin(x)/x, or 1 if x is 0". The chain rule on that subtracts terms
// of size 1/x² to leave one of size 1, so near 0 it keeps no digit, and at 0 it sees only
// a constant. The function is smooth there, so its Taylor series is differentiated instead.

import (
	"math/big"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// WithSeries returns roots of the same values, in which each sinc is a series near 0.
// If there is no sinc, they are the same roots.
func WithSeries(g *graph.Graph, roots []graph.ID) []graph.ID {
	replaced := map[graph.ID]graph.ID{}
	replace := func(id *graph.ID) {
		if other, found := replaced[*id]; found {
			*id = other
		}
	}
	for _, id := range g.Needed(roots) {
		n := g.Node(id)
		if len(replaced) > 0 {
			for _, operand := range []*graph.ID{&n.A, &n.B, &n.C}[:n.Op.Arity()] {
				replace(operand)
			}
		}
		if x, ok := sincArgument(g, n); ok {
			isSmall := g.Binary(graph.Less, g.Unary(graph.Abs, x), g.Number(big.NewRat(1, 2), false))
			replaced[id] = g.Select(isSmall, sincSeries(g, x), n.B)
		} else if n != g.Node(id) {
			replaced[id] = g.Apply(n)
		}
	}
	roots = slices.Clone(roots)
	for i := range roots {
		replace(&roots[i])
	}
	return roots
}

func sincArgument(g *graph.Graph, n graph.Node) (x graph.ID, ok bool) {
	if n.Op != graph.Select || g.Op(n.B) != graph.Div {
		return 0, false
	}
	sine, x := g.Node(g.Node(n.B).A), g.Node(n.B).B
	return x, sine.Op == graph.Sin && sine.A == x && n.C == g.Integer(1) && n.A == g.AsCondition(x)
}

// sincSeries is 1 - x²/3! + x⁴/5! - …, by Horner's rule. Below a half, it has enough
// terms to give two derivatives to double precision.
func sincSeries(g *graph.Graph, x graph.ID) graph.ID {
	const degree = 14
	coefficient := func(power int64) graph.ID {
		return g.Number(new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).MulRange(1, power+1)), false)
	}
	square, _ := squareOf(g, x, 0)
	sum := coefficient(degree)
	for power := int64(degree - 2); power >= 0; power -= 2 {
		sum = g.Binary(graph.Sub, coefficient(power), g.Binary(graph.Mul, square, sum))
	}
	return sum
}

// squareOf returns x², with the roots among x's factors undone, and whether there were
// any. An angle of rotation is such a root, and has no derivative at 0 though its square has.
func squareOf(g *graph.Graph, x graph.ID, depth int) (square graph.ID, hadRoot bool) {
	const maxDepth = 4
	squared := func(id graph.ID) graph.ID { return g.Binary(graph.Mul, id, id) }
	switch n := g.Node(x); {
	case depth > maxDepth:
	case n.Op == graph.Sqrt, n.Op == graph.Pow && g.Op(n.B) == graph.Number && g.Value(n.B).Float == 0.5:
		return n.A, true
	case n.Op == graph.Abs:
		square, _ = squareOf(g, n.A, depth+1)
		return square, true
	case n.Op == graph.Hypot:
		a, _ := squareOf(g, n.A, depth+1)
		b, _ := squareOf(g, n.B, depth+1)
		return g.Binary(graph.Add, a, b), true
	case n.Op == graph.Neg:
		return squareOf(g, n.A, depth+1)
	case n.Op == graph.Mul, n.Op == graph.Div:
		a, inA := squareOf(g, n.A, depth+1)
		if b, inB := squareOf(g, n.B, depth+1); inA || inB {
			return g.Binary(n.Op, a, b), true
		}
	}
	return squared(x), false
}
