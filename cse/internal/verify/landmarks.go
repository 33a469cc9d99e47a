package verify

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/hapax/cse/internal/graph"
)

// A landmark is a value of an input at which something happens in the formulas:
// 656.3 in exp(-(x - 656.3)**2), or 150 in 2*x > 300. Random points would never
// come near it.
type landmark struct {
	at    float64
	width float64 // how far the input must move for the expression to change by 1
}

// A line is a node as slope*input + offset. A constant has no input.
type line struct {
	input         graph.ID
	slope, offset float64
	isLine        bool
}

// landmarks has those of each input, and under ID 0 every constant, which may
// meet an input in ways that are not linear. Each list is in ascending order.
type landmarks map[graph.ID][]landmark

func findLandmarks(g *graph.Graph, needed []graph.ID) landmarks {
	found, lines := landmarks{0: {{0, 1}, {1, 1}}}, make([]line, g.Len())
	for _, id := range needed {
		n := g.Node(id)
		lines[id] = lineOf(g, id, lines)
		zero := lines[id]
		if n.Op.IsCondition() && n.Op.Arity() == 2 || n.Op == graph.Min || n.Op == graph.Max {
			zero = lines[n.A].plus(lines[n.B].times(-1))
		}
		if at := -zero.offset / zero.slope; zero.isLine && zero.input != 0 && !math.IsInf(at, 0) && !math.IsNaN(at) {
			found[zero.input] = append(found[zero.input], landmark{at, 1 / math.Abs(zero.slope)})
		} else if size := math.Abs(zero.offset); n.Op == graph.Number && size != 0 {
			found[0] = append(found[0], landmark{size, 1}, landmark{-size, 1}, landmark{math.Sqrt(size), 1})
		}
	}
	for input, list := range found {
		slices.SortStableFunc(list, func(a, b landmark) int { return cmp.Compare(a.at, b.at) })
		found[input] = slices.Compact(list)
	}
	return found
}

func lineOf(g *graph.Graph, id graph.ID, lines []line) line {
	n := g.Node(id)
	switch n.Op {
	case graph.Input:
		return line{input: id, slope: 1, isLine: true}
	case graph.Number:
		return line{offset: g.Value(id).Float, isLine: true}
	case graph.Pi:
		return line{offset: math.Pi, isLine: true}
	case graph.Neg:
		return lines[n.A].times(-1)
	case graph.Add:
		return lines[n.A].plus(lines[n.B])
	case graph.Sub:
		return lines[n.A].plus(lines[n.B].times(-1))
	case graph.Mul, graph.Div:
		switch a, b := lines[n.A], lines[n.B]; {
		case b.isConstant() && n.Op == graph.Div:
			return a.times(1 / b.offset)
		case b.isConstant():
			return a.times(b.offset)
		case a.isConstant() && n.Op == graph.Mul:
			return b.times(a.offset)
		}
	}
	return line{}
}

func (l line) isConstant() bool { return l.isLine && l.input == 0 }

func (l line) times(k float64) line { return line{l.input, k * l.slope, k * l.offset, l.isLine} }

func (l line) plus(m line) line {
	oneInput := l.input == m.input || l.input == 0 || m.input == 0
	return line{max(l.input, m.input), l.slope + m.slope, l.offset + m.offset, l.isLine && m.isLine && oneInput}
}

// near returns a value for an input: on a landmark, beside it, or on the way to the next.
func (all landmarks) near(input graph.ID, random *rand.Rand) float64 {
	list := all[input]
	if len(list) < 2 && random.IntN(2) == 0 || len(list) == 0 || random.IntN(8) == 0 {
		list = all[0]
	}
	i := random.IntN(len(list))
	mark, step := list[i], float64(random.IntN(2001)-1000)/1000
	switch random.IntN(6) {
	case 0, 1:
		return mark.at
	case 2:
		return mark.at + float64(mark.at*step)/10_000
	case 3:
		return mark.at + float64(mark.width*step)
	}
	return mark.at + float64((list[min(i+1, len(list)-1)].at-mark.at)*math.Abs(step))
}
