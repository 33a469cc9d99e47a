package optimize

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/hapax/cse/internal/optimize/anneal"
	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/diagram"
	"example.com/hapax/cse/internal/optimize/dice"
	"example.com/hapax/cse/internal/optimize/tune"
	"example.com/hapax/internal/stream"
)

// A search runs in stages, each made of independent seeded attempts. Their
// number and length follow from the input and the effort alone, so the cores
// only decide how many run at once.
type search struct {
	Options
	ctx  context.Context
	dice dice.Dice

	reporting sync.Mutex
	done      float64 // the fraction of the search that is behind
}

func newSearch(ctx context.Context, options Options) *search {
	return &search{Options: options, ctx: ctx, dice: dice.Dice(tune.Int("SEED", 0))}
}

var (
	siftShare  = float64(tune.Int("SIFT", 25)) / 100
	trialShare = float64(tune.Int("TRIAL", 15)) / 100
	rounds     = tune.Int("ROUNDS", 8)
	hot        = float64(tune.Int("HOT", 57)) / 1000
	curve      = tune.Int("CURVE", 2)
)

// steps returns the budget for a circuit of so many operations: milliseconds
// for a few lines, and seconds at most.
func (s *search) steps(operations int) int {
	return s.Effort * min(100*operations*(10+operations), 3e6+2000*operations, 20e6) * tune.Int("BUDGET", 100) / 100
}

// lanes returns how many attempts a stage has.
func (s *search) lanes() int { return min(2*(1+s.Effort/8), 16) * tune.Int("LANES", 2) / 2 }

func (s *search) run(given, quick *circuit.Circuit) *circuit.Circuit {
	starts := append(s.sift(given, quick), quick)
	slices.SortStableFunc(starts, byPrice)
	steps := s.steps(operations(starts[0]))
	best := s.try(starts, int(trialShare*float64(steps)))
	return s.anneal(best, steps)
}

func byPrice(a, b *circuit.Circuit) int { return cmp.Compare(a.Price(), b.Price()) }

// sift returns the circuits of several diagrams.
func (s *search) sift(given, c *circuit.Circuit) []*circuit.Circuit {
	count := s.lanes()
	work := int(siftShare*float64(s.steps(operations(c)))) * 3 / count
	return s.stage(count, work, siftShare, func(i int, seed dice.Dice, spend func(int) bool) *circuit.Circuit {
		plan := diagram.Plan{Seed: seed, Reversed: i%2 == 1, Work: work, Rival: operations(c)}
		if s.Fast {
			plan.Squares = diagram.Squares(tune.Int("SQ", 1))
		}
		found := diagram.Search(given, plan, spend)
		if found != nil {
			tune.Log("horner", operations(found))
		}
		return found
	})
}

// try anneals each start briefly, and returns the best outcome.
func (s *search) try(starts []*circuit.Circuit, steps int) *circuit.Circuit {
	schedule := anneal.Schedule{Steps: steps / len(starts), From: hot / 4, To: 0}
	return slices.MinFunc(s.stage(len(starts), schedule.Steps, trialShare, func(i int, seed dice.Dice, spend func(int) bool) *circuit.Circuit {
		c := anneal.Run(starts[i], schedule, seed, spend)
		tune.Log("trial", operations(starts[i]), operations(c))
		return c
	}), byPrice)
}

// anneal cools a circuit in rounds. Every lane starts each round from the best
// outcome of the last.
func (s *search) anneal(start *circuit.Circuit, steps int) *circuit.Circuit {
	heat := func(round int) float64 {
		left := float64(rounds-round) / float64(rounds)
		h := hot
		for range curve {
			h *= left
		}
		return h
	}
	best, current := start, start
	for round := range rounds {
		schedule := anneal.Schedule{Steps: steps / rounds / s.lanes(), From: heat(round), To: heat(round + 1)}
		share := (1 - siftShare - trialShare) / float64(rounds)
		current = slices.MinFunc(s.stage(s.lanes(), schedule.Steps, share, func(_ int, seed dice.Dice, spend func(int) bool) *circuit.Circuit {
			return anneal.Run(current, schedule, seed, spend)
		}), byPrice)
		tune.Log("round", round, operations(current))
		if current.Price() < best.Price() {
			best = current
		}
	}
	return best
}

// An attempt reports its work to spend, and stops early if that returns false.
// It may return nil.
type attempt func(index int, seed dice.Dice, spend func(work int) bool) *circuit.Circuit

// stage runs count attempts of so much work each, which together are the given
// share of the search, and returns what they found.
func (s *search) stage(count, work int, share float64, run attempt) []*circuit.Circuit {
	end := s.done + share
	spend := func(spent int) bool {
		s.advance(share*float64(spent)/float64(count*work+1), end)
		return s.ctx.Err() == nil
	}
	found := make([]*circuit.Circuit, count)
	var group errgroup.Group
	group.SetLimit(stream.Threads(s.Threads))
	for i := range found {
		seed := dice.Dice(s.dice.Uint64())
		group.Go(func() error {
			found[i] = run(i, seed, spend)
			return nil
		})
	}
	group.Wait()
	s.advance(share, end)
	return slices.DeleteFunc(found, func(c *circuit.Circuit) bool { return c == nil })
}

func (s *search) advance(fraction, end float64) {
	const total = 1000
	s.reporting.Lock()
	defer s.reporting.Unlock()
	s.done = min(s.done+fraction, end)
	if s.Progress != nil {
		s.Progress(int64(s.done*total+0.5), total)
	}
}
