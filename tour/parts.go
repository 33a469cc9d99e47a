package tour

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"
)

// Slice returns count points from a rank on, or as many as there are. A nil
// count stands for all the rest. A full grid is sliced without walking it.
func (p *Plan) Slice(from, count *big.Int) *Plan {
	length := p.Len()
	clamp := func(rank, low *big.Int) *big.Int {
		return slices.MaxFunc([]*big.Int{low, slices.MinFunc([]*big.Int{rank, length}, (*big.Int).Cmp)}, (*big.Int).Cmp)
	}
	from, to := clamp(from, new(big.Int)), length
	if count != nil {
		to = clamp(new(big.Int).Add(from, count), from)
	}
	if from.Sign() == 0 && to.Cmp(length) == 0 {
		return p
	}
	model := p.model.Unanchored()
	if from.Sign() == 0 {
		model.Axes = p.model.Axes // it keeps the start
	}
	part := &Plan{space: p.with(model), order: p.order.slice(from, to), following: p.following, note: p.note}
	if to.Cmp(length) < 0 {
		part.following = pointAt(p.order, to)
	}
	return part
}

// Shard returns the i-th of n contiguous parts, counted from 1, whose sizes differ by one at most.
func (p *Plan) Shard(i, n int) (*Plan, error) {
	if i < 1 || i > n {
		return nil, fmt.Errorf("there is no shard %d of %d; shards count from 1", i, n)
	}
	start := func(i int) *big.Int {
		rank := new(big.Int).Mul(p.Len(), big.NewInt(int64(i)))
		return rank.Quo(rank, big.NewInt(int64(n)))
	}
	return p.Slice(start(i-1), new(big.Int).Sub(start(i), start(i-1))), nil
}

// Without plans afresh what is left when some points are done, as an open path
// that may start anywhere. Each done point stands for one copy of a repeated
// one, and those that the plan lacks are ignored. If the rest is too large to
// plan, or cannot keep the rules, it stays in its old order.
func (p *Plan) Without(ctx context.Context, done iter.Seq[Point]) (*Plan, error) {
	var buffer []int32
	finished := p.list(func(yield func([]int32) bool) {
		for point := range done {
			if buffer = convert(buffer[:0], point); p.valid(point) && !yield(buffer) {
				return
			}
		}
	})
	if finished.points.Len() == 0 {
		return p, nil
	}
	rest, err := p.drop(ctx, p.order, walk(ctx, finished), p.identity(allCarried), false)
	if err != nil {
		return nil, err
	}
	if rest.len().Cmp(p.Len()) == 0 {
		return p, ctx.Err()
	}
	free := p.with(p.model.Unanchored())
	if _, tooLarge := rest.(routed); tooLarge {
		return free.newPlan(rest, p.note), ctx.Err()
	}
	plan, err := free.plan(ctx, rest, true)
	if errors.Is(err, errNoOrder) {
		return free.newPlan(rest, "the points that are left cannot keep the rules of --strict or --one-way, so they stay in their old order"), nil
	}
	return plan, err
}
