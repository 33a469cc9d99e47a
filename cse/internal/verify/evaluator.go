package verify

import (
	"math"
	"math/rand/v2"

	"example.com/hapax/cse/internal/graph"
)

// A sampler evaluates the roots of a graph in balls.
type sampler struct {
	g      *graph.Graph
	needed []graph.ID
	inputs []graph.ID
	balls  []ball

	// If shake is not 0, it seeds a choice of one value from within the ball of each
	// call. Where both sides make the same call, its error then cancels. Literals are
	// left alone, since one text may be the rounding of two different numbers.
	shake uint64
}

func newSampler(g *graph.Graph, roots []graph.ID, single bool) *sampler {
	s := &sampler{g: g, needed: g.Needed(roots), balls: make([]ball, g.Len())}
	for _, id := range s.needed {
		switch op := g.Op(id); op {
		case graph.Input:
			s.inputs = append(s.inputs, id)
		case graph.Number:
			s.balls[id] = ballOf(g.Value(id), single)
		case graph.Pi:
			s.balls[id] = ball{math.Pi, math.Sin(math.Pi), doubleRounding}
		case graph.Function:
			s.balls[id].high = graph.StandIn(g.Name(id))
		case graph.Infinity, graph.NaN, graph.True:
			s.balls[id].high = op.Float(0, 0, 0)
		}
	}
	return s
}

// evaluate computes every ball at a point, which has a value for each input.
func (s *sampler) evaluate(point []float64) {
	for i, id := range s.inputs {
		s.balls[id] = ball{high: point[i]}
	}
	for _, id := range s.needed {
		if n := s.g.Node(id); n.Op.Arity() > 0 {
			s.balls[id] = s.operation(n)
		}
	}
}

func (s *sampler) operation(n graph.Node) ball {
	x, y := s.balls[n.A], s.balls[n.B]
	switch {
	case x == unknown:
		return unknown
	case n.Op == graph.Select && x.high == 0:
		return s.balls[n.C]
	case n.Op == graph.Select, n.Op == graph.And && x.high != 0, n.Op == graph.Or && x.high == 0:
		return y
	case n.Op == graph.And, n.Op == graph.Or:
		return x
	case y == unknown:
		return unknown
	case x.isUndefined() || y.isUndefined():
		if n.Op.IsCondition() || n.Op == graph.Min || n.Op == graph.Max { // languages differ
			return unknown
		}
		return undefined
	}
	switch n.Op {
	case graph.Add:
		return x.add(y)
	case graph.Sub:
		return x.add(y.neg())
	case graph.Mul:
		return x.mul(y)
	case graph.Div:
		return x.mul(y.inverse())
	case graph.Neg:
		return x.neg()
	case graph.Pow:
		if exponent, whole := s.g.SmallInteger(n.B); whole {
			return x.power(exponent)
		}
	}
	return s.shaken(n.Op, x, y)
}

// shaken returns a call's value, moved within its ball by an amount that depends
// only on the shake and the call. The radius that remains is due to the operands'.
func (s *sampler) shaken(op graph.Op, x, y ball) ball {
	result := function(op, x, y)
	if s.shake == 0 || result.radius == 0 || result == unknown {
		return result
	}
	seed, inherited := s.shake<<8|uint64(op), ballRounding/doubleRounding
	for _, operand := range [...]ball{x, y} {
		seed = rand.NewPCG(seed^math.Float64bits(operand.high), math.Float64bits(operand.low)).Uint64()
		if operand.radius > 0 {
			inherited += operand.radius / operand.reach()
		}
	}
	move := result.radius * float64(int64(seed)) / (1 << 63)
	result.radius *= inherited
	return result.add(ball{high: move})
}
