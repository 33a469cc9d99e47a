package rules

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/cost"
)

// This file orders a list of points under nestings and passes. A layout is a list of
// stages, like nested loops. Each stage splits a block by some axes, and orders the
// parts: by phase if it is a pass, and otherwise as a travelling salesman's path.
// The layout is chosen by hill climbing, with quick snakes in place of the search.

// A stage is one loop of a layout.
type stage struct {
	columns []int
	pass    *Pass // nil if its settings may come in any order
}

// Arrange returns a cheap order of the points. It breaks a rule only if every layout
// that it tries does.
func (s *Set) Arrange(ctx context.Context, model *cost.Model, points cost.Points, effort float64) ([]int32, error) {
	var best *trial
	for _, start := range s.startingLayouts(model) {
		t, err := s.climb(ctx, model, points, start)
		if err != nil {
			return nil, err
		}
		if best == nil || t.beats(best) {
			best = t
		}
	}
	searched, err := s.try(ctx, model, points, best.layout, effort)
	if err != nil {
		return nil, err
	} else if searched.beats(best) {
		best = searched
	}
	if s.Listed == nil || points.Len() > maxUnfactored && best.tally.Allowed() {
		return best.order, nil
	}
	whole := *s
	whole.Listed = nil
	order, err := whole.Arrange(ctx, model, points, effort)
	if err == nil && s.tally(model, points, order).Beats(best.tally) {
		return order, nil
	}
	return best.order, err
}

// maxUnfactored is the most crossed points that are also searched as one list. For
// more, that takes longer than a search of the listed points alone, and ends dearer.
const maxUnfactored = 2000

// A trial is a layout with the order that it gives.
type trial struct {
	layout []stage
	order  []int32
	tally  *cost.Tally
}

func (t *trial) beats(other *trial) bool { return t.tally.Beats(other.tally) }

func (s *Set) try(ctx context.Context, model *cost.Model, points cost.Points, layout []stage, effort float64) (*trial, error) {
	w := newWalker(s, model, points, layout, effort)
	if err := w.visit(ctx, points.Numbers(), 0); err != nil {
		return nil, err
	}
	return &trial{layout, w.order, s.tally(model, points, w.order)}, nil
}

// tally prices an order without references, and counts the steps that break any rule.
func (s *Set) tally(model *cost.Model, points cost.Points, order []int32) *cost.Tally {
	tally := model.NewTally()
	for i := 1; i < len(order); i++ {
		tally.Add(points.At(order[i-1]), points.At(order[i]))
	}
	tally.AddEnds(points.At(order[0]), points.At(order[len(order)-1]))
	tally.Violations.Add(&tally.Violations, big.NewInt(int64(s.Violations(points.Permuted(order)))))
	return tally
}

// isListed reports whether a stage is of a list that is crossed with other axes.
func (s *Set) isListed(st stage) bool { return slices.Contains(s.Listed, st.columns[0]) }

// startingLayouts returns the layouts in which the passes that are not nested are
// innermost, and outermost. The nested stages come first. Each stage has one group of
// axes, but for that of a crossed list.
func (s *Set) startingLayouts(model *cost.Model) [][]stage {
	var nested, free, passes []stage
	unplaced := s.except(nil)
	place := func(stages *[]stage, column int) {
		if !slices.Contains(unplaced, column) {
			return
		}
		next := stage{columns: s.group(column)}
		if i := slices.IndexFunc(s.Passes, func(p Pass) bool { return slices.Contains(s.Moving(p), column) }); i >= 0 {
			if next = (stage{s.Moving(s.Passes[i]), &s.Passes[i]}); stages == &free {
				stages = &passes
			}
		}
		*stages, unplaced = append(*stages, next), remove(unplaced, next.columns)
	}
	for _, column := range s.Nest {
		place(&nested, column)
	}
	for _, column := range s.Listed {
		place(&free, column)
	}
	for len(free) > 1 {
		free = append(free[2:], stage{columns: slices.Concat(free[0].columns, free[1].columns)})
	}
	for _, column := range slices.Concat(model.DearestFirst(), s.except(nil)) {
		place(&free, column)
	}
	if passes == nil || free == nil {
		return [][]stage{slices.Concat(nested, free, passes)}
	}
	return [][]stage{slices.Concat(nested, free, passes), slices.Concat(nested, passes, free)}
}

// climbBudget is how many notches the trials of one climb may lay out.
const climbBudget = 5_000_000

// climb moves one stage at a time to another depth, while that helps.
func (s *Set) climb(ctx context.Context, model *cost.Model, points cost.Points, layout []stage) (*trial, error) {
	best, err := s.try(ctx, model, points, layout, 0)
	left := climbBudget / (len(points.Cells) + 1000)
	for improved := true; improved && err == nil; {
		improved = false
		for _, moved := range s.neighbours(best.layout) {
			if left--; left < 0 {
				return best, nil
			}
			t, err := s.try(ctx, model, points, moved, 0)
			if err != nil {
				return nil, err
			}
			if t.beats(best) {
				best, improved = t, true
			}
		}
	}
	return best, cmp.Or(err, ctx.Err())
}

// neighbours returns the layouts with one stage moved just past a pass, or past a crossed
// list. Nested stages stay.
func (s *Set) neighbours(layout []stage) (moved [][]stage) {
	movable := func(st stage) bool {
		return !slices.ContainsFunc(st.columns, func(i int) bool { return slices.Contains(s.Nest, i) })
	}
	for to, target := range layout {
		for from, st := range layout {
			if from != to && (target.pass != nil || s.isListed(target)) && movable(target) && movable(st) {
				moved = append(moved, slices.Insert(slices.Delete(slices.Clone(layout), from, from+1), to, st))
			}
		}
	}
	return moved
}
