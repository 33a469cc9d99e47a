package verify

import (
	"math"

	"example.com/hapax/cse/internal/graph"
)

// A stand-in is a smooth, made-up function in the place of a real one, as the
// exact test has a hash. Formulas that agree with stand-ins have the same shape,
// whatever the real function does and wherever it does it.

// A standIns says which values are made up.
type standIns uint8

const (
	noStandIns   standIns = iota
	forUndefined          // the calls that are outside their domains
	forHidden             // those too, and all that coverage watches
)

// standIn returns the made-up value of a call, which keeps the function's parity.
func standIn(op graph.Op, x, y ball) ball {
	switch op {
	case graph.Abs, graph.Cosh:
		x = x.mul(x)
	case graph.Sign, graph.Sinh, graph.Tanh, graph.Erf, graph.Asin, graph.Atanh:
		return function(graph.Sin, x.mul(ball{high: 1 + float64(op)/64}), ball{})
	case graph.Equal, graph.NotEqual:
		x, y = x.add(y), x.mul(y)
	}
	angle := x.add(y.mul(ball{high: math.Phi})).add(ball{high: float64(op)})
	return function(graph.Sin, angle, ball{}).add(ball{high: 1.5})
}

// hiddenStandIn returns the made-up value of a node that coverage watches. A
// comparison holds as if by chance, and more often the higher the bias is.
func (e *evaluator) hiddenStandIn(op graph.Op, x, y ball) ball {
	if !op.IsCondition() {
		return standIn(op, x, y)
	}
	scramble := ball{high: 100}
	return function(graph.Less, standIn(op, x.mul(scramble), y.mul(scramble)), ball{high: 1.5 + e.bias})
}

// outsideDomain returns a value for a call that has none. Roots take the size of
// their argument, and its sign for each whole power, so that x**(3/2) is still
// x*sqrt(x). They are scaled, so that sqrt(a)*sqrt(b) is still not sqrt(a*b).
func (e *evaluator) outsideDomain(op graph.Op, x, y ball) ball {
	if op == graph.Sqrt {
		op, y = graph.Pow, ball{high: 0.5}
	}
	if op != graph.Pow {
		return standIn(op, x, y)
	}
	const scale = 3
	whole := math.Trunc(y.high)
	return x.power(int64(whole)).mul(function(op, x.mul(ball{high: -scale}), y.add(ball{high: -whole})))
}
