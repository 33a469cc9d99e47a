package planner

import (
	"context"
	"hash/fnv"
	"math/big"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/random"
	"example.com/hapax/tour/internal/rules"
	"example.com/hapax/tour/internal/snake"
	"example.com/hapax/tour/internal/space"
)

// This file plans a split plot. The outer axes are ordered with no regard to the
// shuffled ones, since choosing among random orders by their cost would bias them. If the
// whole plots are random too, the outer axes are themselves a split plot.

// maxShuffledList is the most points to shuffle, if they are not a full grid.
const maxShuffledList = 1 << 24

func arrangeShuffled(ctx context.Context, sp *space.Space, points order.Order) (order.Order, string, error) {
	for _, i := range sp.Rules.Shuffled {
		if (&cost.Model{Axes: sp.Model.Axes[i : i+1]}).HasForbiddenChanges() {
			return nil, "", diag.Errorf("%v: a shuffled axis may make any change, so it contradicts the empty cells of its %v matrix",
				diag.Option{Field: "Shuffle", Value: sp.Columns[i].Name}, diag.Option{Field: "Changeover"})
		}
	}
	limit, outer := int64(maxShuffledList), outerSpace(sp)
	if sp.IsFull(points) {
		limit = order.MaxGenerated
	}
	if !order.AtMost(points, limit) {
		return nil, "", diag.Errorf("%v: the sweep has %s points, and the limit for one like it is %s",
			diag.Option{Field: "Shuffle"}, space.Commas(points.Len()), space.Commas(big.NewInt(limit)))
	}
	if sp.IsFull(points) {
		best, note, err := arrangeRuled(ctx, outer, order.Routed{Route: outer.Grid().Raster()})
		if err != nil {
			return nil, "", err
		}
		shuffle := order.Shuffle{Outer: best, Seed: blockSeed(sp)}
		for _, group := range sp.Groups {
			if slices.Contains(sp.Rules.Shuffled, group[0]) {
				shuffle.Inner, shuffle.Sizes = append(shuffle.Inner, group), append(shuffle.Sizes, int64(sp.Columns[group[0]].Len()))
			}
		}
		return shuffle.Order(), note, nil
	}

	list := sp.List(ctx, points)
	blocks, settings := splitPlots(sp, list)
	best, note, err := arrangeRuled(ctx, outer, settings)
	if err != nil {
		return nil, "", err
	}
	key, seed := sp.Identity(space.NoCarried), blockSeed(sp)
	blockAt := make(map[string][]int32, len(blocks))
	for i, block := range blocks {
		blockAt[string(key(settings.Points.At(int32(i))))] = block
	}
	var numbers []int32
	var permutation random.Permutation
	for setting := range order.Walk(ctx, best) {
		block := blockAt[string(key(setting))]
		permutation.Reset(seed(setting), int64(len(block)))
		for place := range int64(len(block)) {
			numbers = append(numbers, block[permutation.At(place)])
		}
	}
	return list.Permuted(numbers), note, ctx.Err()
}

// outerSpace returns the space in which the shuffled axes stay at their first values.
func outerSpace(sp *space.Space) *space.Space {
	outer := sp.With(sp.Model.Clone())
	for _, i := range sp.Rules.Shuffled {
		outer.Model.Axes[i].Origin = nil
	}
	shuffled := func(group []int) bool { return slices.Contains(sp.Rules.Shuffled, group[0]) }
	outer.Groups = slices.DeleteFunc(slices.Clone(sp.Groups), shuffled)
	outer.Rules.Groups = slices.DeleteFunc(slices.Clone(sp.Rules.Groups), shuffled)
	outer.Rules.Reference = nil
	outer.Rules.ShuffleWholePlots()
	return outer
}

// splitPlots returns the blocks of a list, each sorted as nested loops, and the
// setting of the outer axes for each.
func splitPlots(sp *space.Space, list order.Listed) (blocks [][]int32, settings order.Listed) {
	notches := sp.NotchesOf(list)
	blocks = rules.Partition(notches, snake.Sorted(sp.Model, notches, sp.Rules.Shuffled), slices.Concat(outerSpace(sp).Rules.Groups...))
	slices.SortFunc(blocks, func(a, b []int32) int { return int(slices.Min(a) - slices.Min(b)) })
	firsts := make([]int32, len(blocks))
	for i, block := range blocks {
		firsts[i] = block[0]
	}
	settings = list.Permuted(firsts)
	for n := range int32(len(blocks)) {
		for _, i := range sp.Rules.Shuffled {
			settings.Points.At(n)[i] = sp.Columns[i].ValueAt(0)
		}
	}
	return blocks, settings
}

// blockSeed returns a function that gives the seed of a block. That depends on the
// names and values of its outer axes, and not on their order or on the block's rank.
// So a block keeps its order when costs change, or when the sweep gets more blocks.
func blockSeed(sp *space.Space) func(point []coord.Value) uint64 {
	outer := slices.Concat(outerSpace(sp).Rules.Groups...)
	return func(point []coord.Value) uint64 {
		seed := random.Mix(uint64(sp.Rules.Seed))
		var room [64]byte
		for _, i := range outer {
			c, hash := sp.Columns[i], fnv.New64a()
			hash.Write(c.AppendText(append(append(room[:0], c.Name...), '='), c.Canonical(point[i])))
			seed += random.Mix(hash.Sum64())
		}
		return random.Mix(seed)
	}
}
