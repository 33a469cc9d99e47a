package verify

import (
	"math"
	"math/rand/v2"

	"example.com/hapax/cse/internal/graph"
)

// A spread is one way to draw the values of a point.
type spread struct {
	scale   float64 // values are from a tenth of it up to it
	decades int     // or so many powers of ten more or less, each on its own
	signed  bool
	edges   bool // half of the values are near numbers with which the formulas compare
}

// Plain points come first, since they make the clearest witnesses. At the others
// different terms dominate, so that a small one cannot hide behind large ones.
var spreads = []spread{
	{scale: 1}, {scale: 2, signed: true}, {scale: 1e-3}, {scale: 1, signed: true, edges: true},
	{scale: 1, decades: 3}, {scale: 30, signed: true}, {scale: 1e-3, decades: 6, signed: true}, {scale: 1e4},
	{scale: 10}, {scale: 1e-8, signed: true}, {scale: 1, edges: true}, {scale: 1, decades: 1, signed: true},
}

// ordinarySpreads is how many of the spreads are like the values that people use.
const ordinarySpreads = 2

// point returns the values of the inputs at the point with the given number.
// Each depends on its name, not its place.
func (s *sampler) point(number int, from spread) []float64 {
	var edges []float64
	if from.edges {
		edges = s.edges()
	}
	point := make([]float64, len(s.inputs))
	for i, id := range s.inputs {
		random := rand.New(rand.NewPCG(graph.HashName(s.g.Name(id)), uint64(number)))
		random.Uint64() // the first draws of neighbouring seeds are alike
		const digits = 1_000_000
		point[i] = float64(digits/10+random.IntN(digits*9/10)) * from.scale * math.Pow10(random.IntN(2*from.decades+1)-from.decades) / digits
		if from.signed && random.IntN(2) == 0 {
			point[i] = -point[i]
		}
		if from.edges && random.IntN(2) == 0 {
			point[i] = edges[random.IntN(len(edges))] * [...]float64{1, 1, 1.0001, 0.9999}[random.IntN(4)]
		}
	}
	return point
}

// edges returns 0, 1, and the numbers at which a choice changes.
func (s *sampler) edges() []float64 {
	edges := []float64{0, 1}
	for _, id := range s.needed {
		if n := s.g.Node(id); n.Op.IsCondition() || n.Op == graph.Min || n.Op == graph.Max {
			for _, operand := range n.Operands() {
				if s.g.Op(operand) == graph.Number {
					edges = append(edges, s.g.Value(operand).Float)
				}
			}
		}
	}
	return edges
}

// pointsWithin returns how many points fit in a number of evaluations of a node.
func (s *sampler) pointsWithin(budget, least, most int) int {
	return min(max(budget/(len(s.needed)+1), least), most)
}
