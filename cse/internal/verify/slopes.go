package verify

import "example.com/hapax/cse/internal/graph"

// slope returns the partial derivative of op(x, y) by one operand. A root is just a
// hash in the field, so these rules must take their roots of the same values as the table's do.
func (p *seriesPoint) slope(op graph.Op, operand int, x, y series) series {
	zero, one, two := x.number(0), x.number(1), x.number(2)
	f := func(op graph.Op, a series) series { return p.apply(op, a, zero) }
	over := func(a, b series) series { return p.apply(graph.Div, a, b) }
	squared := func(a series) series { return a.mul(a) }
	switch op {
	case graph.Div:
		return over([]series{y, x.neg()}[operand], squared(y))
	case graph.Pow:
		if operand == 0 {
			return y.mul(p.apply(op, x, y.sub(one)))
		}
		return p.apply(op, x, y).mul(f(graph.Log, x))
	case graph.Atan2:
		return over([]series{y, x.neg()}[operand], squared(p.apply(graph.Hypot, x, y)))
	case graph.Hypot:
		return over([]series{x, y}[operand], p.apply(op, x, y))
	case graph.Mod:
		return []series{one, x.constant(hash(op, x.terms[0], y.terms[0])).neg()}[operand]
	case graph.Sqrt:
		return over(one, two.mul(f(op, x)))
	case graph.Cbrt:
		return over(one, x.number(3).mul(squared(f(op, x))))
	case graph.Exp, graph.Expm1:
		return f(graph.Exp, x)
	case graph.Log:
		return over(one, x)
	case graph.Log1p:
		return over(one, one.add(x))
	case graph.Log2:
		return over(over(one, x), f(graph.Log, two))
	case graph.Log10:
		return over(over(one, x), f(graph.Log, x.number(10)))
	case graph.Sin:
		return f(graph.Cos, x)
	case graph.Cos:
		return f(graph.Sin, x).neg()
	case graph.Tan:
		return over(one, squared(f(graph.Cos, x)))
	case graph.Asin:
		return over(one, f(graph.Sqrt, one.sub(squared(x))))
	case graph.Acos:
		return p.slope(graph.Asin, 0, x, y).neg()
	case graph.Atan:
		return over(one, one.add(squared(x)))
	case graph.Sinh:
		return f(graph.Cosh, x)
	case graph.Cosh:
		return f(graph.Sinh, x)
	case graph.Tanh:
		return one.sub(squared(f(op, x)))
	case graph.Asinh:
		return over(one, p.apply(graph.Hypot, x, one))
	case graph.Acosh:
		return over(over(one, f(graph.Sqrt, x.sub(one))), f(graph.Sqrt, x.add(one)))
	case graph.Atanh:
		return over(one, one.sub(squared(x)))
	case graph.Erf:
		return over(two.mul(f(graph.Exp, squared(x).neg())), f(graph.Sqrt, x.constant(hash(graph.Pi, 0, 0))))
	case graph.Erfc:
		return p.slope(graph.Erf, 0, x, y).neg()
	case graph.Gamma:
		return f(op, x).mul(f(graph.Digamma, x))
	case graph.LogGamma:
		return f(graph.Digamma, x)
	case graph.Digamma:
		return f(graph.Trigamma, x)
	case graph.Trigamma:
		return p.tetragamma(x)
	}
	return zero // of a condition or a step; an unknown function's would have been refused
}

// tetragamma has no operation, so it is the formula that defines it.
func (p *seriesPoint) tetragamma(x series) series {
	g := graph.New()
	input := g.Input("x")
	root := g.Polygamma(2, input)
	inner := newSeriesPoint(g, 0)
	inner.values[input] = x
	inner.evaluate(g.Needed([]graph.ID{root})[1:], x.length, nil)
	return inner.values[root]
}
