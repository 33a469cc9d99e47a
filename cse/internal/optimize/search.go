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
	hot        = float64(tune.Int("HOT", 40)) / 1000
	margin     = float64(tune.Int("MARGIN", 15)) / 100
)

// steps returns the budget for a circuit of so many operations: milliseconds
// for a few lines, and seconds at most.
func (s *search) steps(operations int) int {
	return s.Effort * min(100*operations*(10+operations), 2.5e6+650*operations, 40e6) * tune.Int("BUDGET", 100) / 100
}

// lanes returns how many attempts a stage has.
func (s *search) lanes() int { return min(2*(1+s.Effort/8), 16) * tune.Int("LANES", 2) / 2 }

// run searches from the circuit as given, and from its greedy form.
func (s *search) run(given, quick *circuit.Circuit) *circuit.Circuit {
	starts := append(s.hornerSchemes(given, operations(quick)), quick)
	steps := s.steps(operations(slices.MinFunc(starts, byPrice)))
	return s.cool(s.audition(starts, steps), steps)
}

func byPrice(a, b *circuit.Circuit) int { return cmp.Compare(a.Price(), b.Price()) }

func byCost(a, b *diagram.Scheme) int { return cmp.Compare(a.Cost(), b.Cost()) }

// hopeless is how many times larger than the best one a start must be for no
// annealing to make up for it.
const hopeless = 3

// hornerSchemes returns a circuit for each promising view of c. The best circuit
// so far has so many operations.
func (s *search) hornerSchemes(c *circuit.Circuit, operations int) (circuits []*circuit.Circuit) {
	var systems []*diagram.System
	for _, view := range []diagram.View{diagram.Expanded, diagram.Nested, diagram.Reduced} {
		if system := diagram.NewSystem(c, view); system != nil {
			systems = append(systems, system)
		}
	}
	work := s.Effort * min(200*operations*(10+operations), 1e6+900*operations, 6e6) * tune.Int("BUDGET", 100) / 100
	firsts := stage(s, 2*len(systems), 2*len(systems)*work, siftShare/2, func(i int, effort diagram.Effort) *diagram.Scheme {
		return systems[i/2].Search(i%2 == 1, effort)
	})
	var schemes []*diagram.Scheme
	for pair := range slices.Chunk(firsts, 2) {
		if pair = found(pair); len(pair) > 0 {
			schemes = append(schemes, slices.MinFunc(pair, byCost))
			operations = min(operations, schemes[len(schemes)-1].Cost())
			tune.Log("first", pair[0].Cost(), pair[len(pair)-1].Cost())
		}
	}
	schemes = slices.DeleteFunc(schemes, func(scheme *diagram.Scheme) bool { return scheme.Cost() > hopeless*operations })
	improved := stage(s, s.lanes()*len(schemes), len(schemes)*work, siftShare/2, func(i int, effort diagram.Effort) *diagram.Scheme {
		return schemes[i/s.lanes()].Improve(effort)
	})
	return found(stage(s, len(schemes), 0, 0, func(i int, _ diagram.Effort) *circuit.Circuit {
		best := slices.MinFunc(improved[i*s.lanes():][:s.lanes()], byCost)
		tune.Log("diagram", best.Cost())
		return best.Circuit(work)
	}))
}

// audition anneals each start briefly, and returns the outcomes.
func (s *search) audition(starts []*circuit.Circuit, steps int) []*circuit.Circuit {
	return stage(s, len(starts), int(trialShare*float64(steps)), trialShare, func(i int, effort diagram.Effort) *circuit.Circuit {
		c := anneal.Run(starts[i], anneal.Schedule{Steps: effort.Work, From: hot / 4}, effort.Seed, effort.Spend)
		tune.Log("trial", operations(starts[i]), operations(c))
		return c
	})
}

// cool anneals the best few circuits side by side, in rounds. One that falls too
// far behind gives its lane to a copy of the leader.
func (s *search) cool(field []*circuit.Circuit, steps int) *circuit.Circuit {
	left := func(round int) float64 { return float64(rounds-round) / float64(rounds) }
	heat := func(round int) float64 { return hot * left(round) * left(round) }
	best := slices.MinFunc(field, byPrice)
	for round := range rounds {
		slices.SortStableFunc(field, byPrice)
		cutoff := field[0].Price() + int(float64(field[0].Price())*margin*left(round)*left(round))
		runners := slices.DeleteFunc(field, func(c *circuit.Circuit) bool { return c.Price() > cutoff })
		field = stage(s, s.lanes(), steps/rounds, (1-siftShare-trialShare)/float64(rounds), func(i int, effort diagram.Effort) *circuit.Circuit {
			schedule := anneal.Schedule{Steps: effort.Work, From: heat(round), To: heat(round + 1)}
			return anneal.Run(runners[i%len(runners)], schedule, effort.Seed, effort.Spend)
		})
		best = slices.MinFunc(append([]*circuit.Circuit{best}, field...), byPrice)
		tune.Log("round", round, operations(field[0]), operations(field[1]))
	}
	return best
}

func found[T any](outcomes []*T) []*T {
	return slices.DeleteFunc(outcomes, func(outcome *T) bool { return outcome == nil })
}

// stage divides some work among count attempts, and returns their outcomes.
// Together they are the given share of the search.
func stage[T any](s *search, count, work int, share float64, attempt func(index int, effort diagram.Effort) T) []T {
	end := s.done + share
	spend := func(spent int) bool {
		s.advance(share*float64(spent)/float64(work+1), end)
		return s.ctx.Err() == nil
	}
	outcomes := make([]T, count)
	var group errgroup.Group
	group.SetLimit(stream.Threads(s.Threads))
	for i := range outcomes {
		effort := diagram.Effort{Seed: dice.Dice(s.dice.Uint64()), Work: work / count, Spend: spend}
		group.Go(func() error {
			outcomes[i] = attempt(i, effort)
			return nil
		})
	}
	group.Wait()
	s.advance(share, end)
	return outcomes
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
