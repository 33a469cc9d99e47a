package derive

import (
	"cmp"
	"math"
	"slices"
)

// A schedule is an order of elimination, with the edges that each vertex has when
// its turn comes. These are the factors of a sparse LU decomposition, and the cost of
// the order is a sum over them. What is left after a set of vertices has gone does
// not depend on their order, so exchanging two that go one after the other changes
// only their own edges. The labels are exact, so that an elimination can be undone.
type schedule struct {
	*system
	order []vertex
	stars [][]ray  // by vertex, sorted by key
	turns []uint64 // by vertex: increasing along the order, with gaps to move into
	costs []int
	cost  int
	work  int // of the elimination that it came from
}

// A ray is a spoke in the form that merges quickest.
type ray struct {
	key   rayKey
	label sample
}

// A rayKey has the kind of an edge in its upper half, and its other end in the lower.
type rayKey uint64

// The kinds. Each quadratic form has one of its own.
const (
	incoming rayKey = iota << 32
	outgoing
	firstForm
	nextKind = outgoing
)

func (r ray) other() vertex { return vertex(uint32(r.key)) }
func (r ray) kind() rayKey  { return r.key &^ math.MaxUint32 }

const (
	turnGap = 1 << 36
	never   = math.MaxUint64 // the turn of a row or a column
)

func newSchedule(s *system) *schedule {
	n := s.vertices()
	return &schedule{system: s, stars: make([][]ray, n), turns: slices.Repeat([]uint64{never}, n), costs: make([]int, n)}
}

func (s *schedule) append(v vertex, edges star[sample]) {
	rays := make([]ray, 0, len(edges.in)+len(edges.out)+len(edges.quadratic))
	for _, e := range edges.in {
		rays = append(rays, ray{incoming | rayKey(e.other), e.label})
	}
	for _, e := range slices.Concat(edges.out, edges.quadratic) {
		rays = append(rays, ray{firstForm + rayKey(e.form)*nextKind | rayKey(e.other), e.label})
	}
	s.order, s.stars[v], s.costs[v] = append(s.order, v), rays, starCost(v, rays)
	s.turns[v], s.cost = uint64(len(s.order))*turnGap, s.cost+s.costs[v]
}

// renumber brings the order up to date with the turns, and spaces those evenly again.
func (s *schedule) renumber() {
	slices.SortFunc(s.order, func(a, b vertex) int { return cmp.Or(cmp.Compare(s.turns[a], s.turns[b]), cmp.Compare(a, b)) })
	for i, v := range s.order {
		s.turns[v] = uint64(i+1) * turnGap
	}
}

// firstNeighbour returns the one of v's neighbours that goes first, and its turn.
func (s *schedule) firstNeighbour(v vertex, rays []ray) (first vertex, turn uint64) {
	turn = never
	for _, r := range rays {
		if u := r.other(); s.turns[u] < turn && u != v {
			first, turn = u, s.turns[u]
		}
	}
	return first, turn
}

// ofKind returns the rays of one kind at the start of a list, and the rest.
func ofKind(rays []ray, kind rayKey) (some, rest []ray) {
	end := 0
	for end < len(rays) && rays[end].kind() == kind {
		end++
	}
	return rays[:end], rays[end:]
}

// factors counts the rays whose labels take a multiplication, and those of them that are constant.
func factors(rays []ray) (n, constants int) {
	for _, r := range rays {
		if r.label != plusOne && r.label != minusOne {
			if n++; r.label.isConstant() {
				constants++
			}
		}
	}
	return n, constants
}

// starCost returns the operations that eliminating a vertex takes. Each product
// is added to some edge, unless it is that edge's first. Every edge but the final
// ones is in one star, so that star takes the credit for the addition saved.
func starCost(v vertex, rays []ray) int {
	in, rest := ofKind(rays, incoming)
	ins := len(in)
	inFactors, inConstants := factors(in)
	outFactors, outConstants := factors(rest)
	cost := ins*len(rest) + inFactors*outFactors - inConstants*outConstants - len(rays)
	for _, rest = ofKind(rest, outgoing); len(rest) > 0; {
		var row []ray
		if row, rest = ofKind(rest, rest[0].kind()); labelAt(row, v) == zero {
			continue
		}
		// See substitute: the pairs of incoming edges take the place of the products
		// of the overlap, and only a pair that lies within it takes two.
		overlap := 0
		for _, r := range in {
			if labelAt(row, r.other()) != zero {
				overlap++
			}
		}
		cost += ins*(ins-1)/2 + inFactors*(inFactors+1)/2 + overlap*(overlap+1) - overlap*(ins+inFactors)
	}
	return cost
}

// labelAt returns the label of the ray to v among some of one kind, or 0.
func labelAt(rays []ray, v vertex) sample {
	for _, r := range rays {
		if r.other() >= v {
			if r.other() == v {
				return r.label
			}
			break
		}
	}
	return zero
}
