package derive

import (
	"cmp"
	"container/heap"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/hapax/internal/base/stream"
)

// searchOrders returns the orders of the inner vertices that are worth a trial. The
// start says little of where annealing will end, so every start is annealed briefly,
// and the best go on for longer. The best starts are kept as well: their regular
// patterns often leave the optimiser more to share.
func (s *system) searchOrders(ctx context.Context, labels []sample, o Options) (orders [][]vertex, err error) {
	const keptStarts, finalists = 3, 2
	if s.columns == 1 && s.rows > 0 && o.Effort == 0 {
		// Forward mode gives a node the same derivative each time, so that the cost of
		// repeated derivatives grows as a power of their order, and not exponentially.
		return [][]vertex{s.inner}, nil
	}
	schedules, err := s.greedySchedules(ctx, labels)
	if err != nil {
		return nil, err
	}
	keep := func(best int) {
		slices.SortStableFunc(schedules, byCost)
		for _, found := range schedules[:min(best, len(schedules))] {
			if !slices.ContainsFunc(orders, func(kept []vertex) bool { return slices.Equal(kept, found.order) }) {
				orders = append(orders, slices.Clone(found.order))
			}
		}
	}
	slices.SortStableFunc(schedules, byCost)
	work := schedules[0].work
	if o.Effort == 0 {
		err := schedules[0].anneal(ctx, descent(work), 0)
		return [][]vertex{schedules[0].order}, err
	}
	keep(keptStarts)
	annealAll(ctx, schedules, trial(o.Effort, work), o.Threads)
	keep(finalists + 1)
	schedules = schedules[:min(finalists, len(schedules))]
	annealAll(ctx, schedules, final(o.Effort, work), o.Threads)
	keep(finalists)
	return orders, ctx.Err()
}

func annealAll(ctx context.Context, schedules []*schedule, c cooling, threads int) {
	var group errgroup.Group
	group.SetLimit(stream.Threads(threads))
	for i, s := range schedules {
		group.Go(func() error { return s.anneal(ctx, c, uint64(i)) })
	}
	_ = group.Wait() // it fails only if ctx ends
}

func byCost(a, b *schedule) int { return cmp.Compare(a.cost, b.cost) }

// greedySchedules returns the outcome of each heuristic that takes no more than a
// few times the work of the best. The limit grows until one keeps to it, so a
// heuristic that would take quadratic time is given up in linear time.
func (s *system) greedySchedules(ctx context.Context, labels []sample) (schedules []*schedule, err error) {
	const growth = 4
	for limit := 16 * len(labels); ; limit *= growth {
		limit = min(limit, maxWork)
		for _, h := range heuristics {
			if found := s.greedySchedule(ctx, labels, h, limit); found != nil {
				schedules, limit = append(schedules, found), min(limit, growth*found.work)
			}
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case schedules != nil:
			return schedules, nil
		case limit == maxWork:
			return nil, errTooLarge
		}
	}
}

// greedySchedule returns nil if it would take more work than the limit.
func (s *system) greedySchedule(ctx context.Context, labels []sample, rank heuristic, limit int) *schedule {
	e, found := newElimination(s, samples{}, labels), newSchedule(s)
	queue, ranks := &rankings{}, make([]int, s.vertices())
	for _, v := range s.inner {
		ranks[v] = rank(e, v)
		*queue = append(*queue, ranking{ranks[v], v})
	}
	for heap.Init(queue); queue.Len() > 0; {
		next := heap.Pop(queue).(ranking)
		if e.gone[next.vertex] || next.rank != ranks[next.vertex] {
			continue
		}
		if d := e.degrees[next.vertex]; e.work+d.in*d.out > limit || ctx.Err() != nil {
			return nil
		}
		e.eliminate(next.vertex)
		found.append(next.vertex, e.pivot)
		for _, neighbour := range found.stars[next.vertex] {
			if v := neighbour.other(); s.isInner(v) && !e.gone[v] {
				if now := rank(e, v); now != ranks[v] {
					ranks[v] = now
					heap.Push(queue, ranking{now, v})
				}
			}
		}
	}
	found.work = e.work
	return found
}

type ranking struct {
	rank   int
	vertex vertex
}

// rankings are a priority queue, which may also hold a vertex's earlier ranks.
type rankings []ranking

func (r rankings) Len() int      { return len(r) }
func (r rankings) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *rankings) Push(x any)   { *r = append(*r, x.(ranking)) }

func (r rankings) Less(i, j int) bool {
	return r[i].rank < r[j].rank || r[i].rank == r[j].rank && r[i].vertex > r[j].vertex
}

func (r *rankings) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
