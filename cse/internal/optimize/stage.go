package optimize

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/hapax/cse/internal/optimize/budget"
	"example.com/hapax/cse/internal/optimize/rng"
	"example.com/hapax/internal/base/stream"
)

// A search runs in stages, each made of independent seeded attempts. Their
// number and length follow from the input and the effort alone, so the cores
// only decide how many run at once.
type search struct {
	Options
	ctx   context.Context
	seeds rng.Source
	rival int // the operations of a form that is already found, or 0

	reporting sync.Mutex
	done      float64 // the fraction of the search that is behind
}

// A stage is so many attempts of so many steps each, which together make up a
// share of the search.
type stage struct {
	attempts, steps int
	share           float64
}

// runStage returns the outcome of each attempt.
func runStage[T any](s *search, st stage, attempt func(index int, b *budget.Budget) T) []T {
	end := s.done + st.share
	report := func(steps int) bool {
		s.advance(st.share*float64(steps)/float64(st.attempts*st.steps+1), end)
		return s.ctx.Err() == nil
	}
	outcomes := make([]T, st.attempts)
	var group errgroup.Group
	group.SetLimit(stream.Threads(s.Threads))
	for i := range outcomes {
		b := &budget.Budget{Seed: rng.Source(s.seeds.Uint64()), Steps: st.steps, Report: report}
		group.Go(func() error {
			outcomes[i] = attempt(i, b)
			return nil
		})
	}
	_ = group.Wait() // no attempt fails
	s.advance(st.share, end)
	return outcomes
}

// advance moves the progress on by a fraction, but not past end.
func (s *search) advance(fraction, end float64) {
	const total = 1000
	s.reporting.Lock()
	defer s.reporting.Unlock()
	s.done = min(s.done+fraction, end)
	if s.Progress != nil {
		s.Progress(int64(math.Round(s.done*total)), total)
	}
}
