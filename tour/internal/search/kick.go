package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
)

var (
	stepsPerPoint         = 10_000
	leastSteps, mostSteps = 100_000, 150_000_000
	// movesPerStep is how many nodes can be moved in the time of one step.
	movesPerStep int64 = 32
	// While forbidden steps remain, the search goes on this many times longer.
	persistence int64 = 8
	walkLength        = 25
)

// iterate improves the tour until no exchange helps. Then, until the effort is
// spent or the length is down to goal, it kicks the tour, improves it again, and
// keeps the result unless that is longer. Keeping ties lets it drift across the
// plateaus that grids are full of.
func (s *linKernighan) iterate(ctx context.Context, effort float64, goal int64) error {
	for len(s.waiting) > 0 && ctx.Err() == nil {
		s.tryNext()
		s.tour.commit()
	}
	usual := min(max(stepsPerPoint*s.size(), leastSteps), mostSteps)
	budget := int64(min(effort, 1e6) * float64(usual))
	random := rand.NewPCG(1, 1)
	faults := s.keep(nil)
	for spent := -s.spent(); s.cost(s.length) > s.cost(goal) || len(faults) > 0; {
		if used := spent + s.spent(); used >= budget && len(faults) == 0 || used >= persistence*max(budget, int64(usual)) || ctx.Err() != nil {
			break
		}
		centre := node(below(random, s.size()))
		if len(faults) > 0 && below(random, 4) > 0 {
			centre = faults[below(random, len(faults))]
		}
		before := s.length
		s.kick(centre, random)
		for len(s.waiting) > 0 {
			s.tryNext()
		}
		if s.length <= before {
			faults = s.keep(faults)
		} else {
			s.revert(before)
		}
	}
	return ctx.Err()
}

func (s *linKernighan) spent() int64 { return s.steps + s.tour.moved/movesPerStep }

// keep commits the changes to the tour, and brings up to date a list of the
// nodes that have a forbidden edge.
func (s *linKernighan) keep(faults []node) []node {
	s.steps += int64(len(faults))
	faults = slices.DeleteFunc(append(faults, s.touched...), func(v node) bool {
		return max(s.sides[v][0].weight, s.sides[v][1].weight) < forbidden/2
	})
	s.tour.commit()
	s.touched = s.touched[:0]
	slices.Sort(faults)
	return slices.Compact(faults)
}

func (s *linKernighan) revert(length int64) {
	s.tour.undo()
	for _, v := range s.touched {
		s.noteSides(v)
	}
	s.length, s.touched = length, s.touched[:0]
}

// kick cuts the tour in up to four places near centre, and joins the pieces in
// reverse order, each still running forward. With four that is the double
// bridge, which no one exchange can undo.
func (s *linKernighan) kick(centre node, random *rand.PCG) {
	s.steps += int64(4 * walkLength)
	tails := make([]node, 0, 4)
	for v := centre; len(tails) < cap(tails) && len(tails) <= len(s.points); v = s.wander(v, random) {
		for slices.Contains(tails, v) || s.tour.next(v) == s.partner(v) {
			v = s.tour.previous(v)
		}
		tails = append(tails, v)
	}
	slices.SortFunc(tails, func(a, b node) int { return cmp.Compare(s.tour.place[b], s.tour.place[a]) })
	pieces, ends := make([]piece, 0, 4), make([]node, 0, 8)
	for i, tail := range tails {
		head := s.tour.next(tail)
		pieces = append(pieces, s.tour.piece(head, tails[(i+len(tails)-1)%len(tails)]))
		ends = append(ends, tail, head)
		s.length -= s.weight(tail, head)
	}
	s.tour.rearrange(pieces)
	for _, tail := range tails {
		s.length += s.weight(tail, s.tour.next(tail))
	}
	s.touch(ends)
}

// wander takes a random walk along candidate edges and the tour.
func (s *linKernighan) wander(v node, random *rand.PCG) node {
	for range walkLength {
		if way := below(random, len(s.candidates[v])+2); way < len(s.candidates[v]) {
			v = s.candidates[v][way].to
		} else if way == len(s.candidates[v]) {
			v = s.tour.next(v)
		} else {
			v = s.tour.previous(v)
		}
	}
	return v
}

// below returns a random number under n. Unlike the library's, it is fixed for
// all releases of Go.
func below(random *rand.PCG, n int) int { return int(random.Uint64() >> 32 * uint64(n) >> 32) }
