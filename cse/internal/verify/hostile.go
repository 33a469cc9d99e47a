package verify

import (
	"math"
	"math/rand/v2"

	"example.com/hapax/cse/internal/graph"
)

// hostilePoints are those at which the order of operations matters most. At some,
// sums cancel exactly, because inputs are zero, one, equal, opposite, or at a
// landmark. At the others, inputs are huge or tiny.
type hostilePoints struct {
	inputs   []graph.ID
	mayGuard map[graph.ID]bool // the inputs that are terms of a sum, and so may be meant to be tiny
	marks    landmarks
	single   bool
}

func newHostilePoints(g *graph.Graph, needed []graph.ID, single bool) *hostilePoints {
	h := &hostilePoints{mayGuard: map[graph.ID]bool{}, single: single}
	for _, id := range needed {
		switch n := g.Node(id); n.Op {
		case graph.Input:
			h.inputs = append(h.inputs, id)
		case graph.Add, graph.Sub:
			for _, term := range n.Operands() {
				if g.Op(term) == graph.Input {
					h.mayGuard[term] = true
				}
			}
		}
	}
	const maxNodes = 100_000 // with more, there are too few points to reach the landmarks
	h.marks = findLandmarks(g, needed[:min(len(needed), maxNodes)])
	return h
}

// draw sets the inputs among values to the point with the given number.
func (h *hostilePoints) draw(number int, values []float64) {
	random := rand.New(rand.NewPCG(uint64(number), 0x9e3779b97f4a7c15))
	next := h.cancelling(random)
	if number%3 == 2 {
		next = h.extreme(random)
	}
	for _, id := range h.inputs {
		if values[id] = next(id); h.single {
			values[id] = float64(float32(values[id]))
		}
	}
}

// cancelling favours one value at each point, so that long sums cancel too.
func (h *hostilePoints) cancelling(random *rand.Rand) func(graph.ID) float64 {
	common, other := 0.25+random.Float64(), 0.25+random.Float64()
	choices := []float64{0, 0, 1, 1, -1, common, common, -common, other, other}
	favourite, share := choices[random.IntN(len(choices))], random.IntN(11)
	tiny := math.Ldexp(common, -70)
	if isTinier := random.IntN(2) == 0; h.single && isTinier {
		tiny = math.Ldexp(common, -100)
	} else if isTinier {
		tiny = math.Ldexp(common, -900)
	}
	return func(id graph.ID) float64 {
		switch {
		case h.mayGuard[id] && random.IntN(3) == 0:
			return tiny
		case random.IntN(10) < share:
			return favourite
		case random.IntN(4) == 0:
			marks := h.marks[id]
			if len(marks) == 0 || random.IntN(2) == 0 {
				marks = h.marks[0]
			}
			return marks[random.IntN(len(marks))].at
		case random.IntN(4) == 0:
			return 0.25 + random.Float64()
		}
		return choices[random.IntN(len(choices))]
	}
}

// extreme gives each input of 32 bits a size of its own. Those of 64 bits are huge
// or tiny together, or else in the hundreds, where exponentials are.
func (h *hostilePoints) extreme(random *rand.Rand) func(graph.ID) float64 {
	span, scale, isSigned := 10+random.IntN(100), 0, random.IntN(2) == 0
	if !h.single {
		span, scale = 1, random.IntN(201)-100
	}
	if random.IntN(3) == 0 {
		span, scale = 2, 5+random.IntN(4)
	}
	return func(graph.ID) float64 {
		exponent := min(max(random.IntN(4*span+1)-2*span, -span), span) // half are at an end
		x := math.Ldexp(1+random.Float64(), scale+exponent)
		if isSigned && random.IntN(2) == 0 {
			return -x
		}
		return x
	}
}
