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
	if err != nil || !searched.beats(best) {
		return best.order, err
	}
	return searched.order, nil
}

// A trial is a layout with the order that it gives.
type trial struct {
	layout []stage
	order  []int32
	tally  *cost.Tally
}

func (t *trial) beats(other *trial) bool { return t.tally.Beats(other.tally) }

func (s *Set) try(ctx context.Context, model *cost.Model, points cost.Points, layout []stage, effort float64) (*trial, error) {
	w := newWalker(s, model, points, layout, effort)
	if err := w.visit(ctx, upTo(points.Len()), 0); err != nil {
		return nil, err
	}
	t := &trial{layout, w.order, model.NewTally()}
	for from, to := range steps(points, t.order) {
		t.tally.Add(from, to)
	}
	t.tally.AddEnds(points.At(t.order[0]), points.At(t.order[len(t.order)-1]))
	shape := Set{Groups: s.Groups, Nest: s.Nest, Passes: s.Passes}
	t.tally.Violations.Add(&t.tally.Violations, big.NewInt(int64(shape.Violations(points.Permuted(t.order)))))
	return t, nil
}

// startingLayouts returns the layouts in which the passes that are not nested are
// innermost, and outermost. Each stage has one group of axes, and the nested come first.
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

// climb moves one stage at a time to the other side of a pass, while that helps.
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

// neighbours returns the layouts with one stage moved just past a pass. Nested stages stay.
func (s *Set) neighbours(layout []stage) (moved [][]stage) {
	movable := func(st stage) bool {
		return !slices.ContainsFunc(st.columns, func(i int) bool { return slices.Contains(s.Nest, i) })
	}
	for to, target := range layout {
		for from, st := range layout {
			if from != to && target.pass != nil && movable(target) && movable(st) {
				moved = append(moved, slices.Insert(slices.Delete(slices.Clone(layout), from, from+1), to, st))
			}
		}
	}
	return moved
}
