package planner

import (
	"context"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/rules"
	"example.com/hapax/tour/internal/space"
)

// This file resumes a plan whose order is not free: one that has the rules of package
// rules, or is the user's own. What is left keeps its order.

// maxRelisted is the most points of such a plan that a resume writes out.
const maxRelisted = 1 << 22

// keepOrder returns the points that are not done, in the plan's order.
func (p *Plan) keepOrder(ctx context.Context, done order.Listed, last []coord.Value) (order.Order, error) {
	all := p.Order
	if _, isGenerated := all.(order.Generated); order.AtMost(all, maxRelisted) {
		all = p.List(ctx, all)
	} else if isGenerated {
		var ranks []int64
		for point := range order.Walk(ctx, done) {
			if rank, found := p.Rank(point); found {
				ranks = append(ranks, rank.Int64())
			}
		}
		return order.Without(all, ranks), ctx.Err()
	}
	rest, err := p.Drop(ctx, all, order.Walk(ctx, done), p.Identity(space.AllCarried), false)
	if list, isList := rest.(order.Listed); isList && p.whole.members == nil && !p.Model.Strict && last != nil && !slices.Contains(last, Unknown) {
		return p.begunFirst(list, done), err
	}
	return rest, err
}

// begunFirst moves the rest of the blocks and passes that were under way to the front.
// They are there already, unless the sweep's start, costs or values have changed.
func (p *Plan) begunFirst(rest, done order.Listed) order.Listed {
	isReference := func(point []coord.Value) bool {
		return p.Rules.Reference != nil && point[p.Rules.Reference.Column] != 0
	}
	others := func(o order.Listed) (numbers []int32) {
		for i := range int32(o.Points.Len()) {
			if !isReference(o.Points.At(i)) {
				numbers = append(numbers, i)
			}
		}
		return numbers
	}
	slots, visited := others(rest), others(done)
	if visited == nil {
		return rest
	}
	moved := p.Rules.Continuing(p.NotchesOf(done.Permuted(visited)), p.NotchesOf(rest.Permuted(slots)))
	numbers := make([]int32, rest.Points.Len())
	for i := range numbers {
		numbers[i] = int32(i)
	}
	for place, slot := range slots {
		numbers[slot] = slots[moved[place]]
	}
	return rest.Permuted(numbers)
}

// follows reports whether a point comes right after another in the plan.
func (p *Plan) follows(from, to []coord.Value) bool {
	if from == nil || slices.Contains(from, Unknown) {
		return false
	}
	rank, found := p.Rank(from)
	if !found || new(big.Int).Add(rank, big.NewInt(1)).Cmp(p.Order.Len()) >= 0 {
		return false
	}
	return p.Describe(order.PointAt(p.Order, new(big.Int).Add(rank, big.NewInt(1)))) == p.Describe(to)
}

// restartPasses returns the settings from which a point is reached in the direction of
// each pass, as it would have been in the whole plan: the start of its line and, on the
// way back, the turning point. From is nil if nothing is known of the rig.
func (p *Plan) restartPasses(from, to []coord.Value) (vias [][]coord.Value) {
	if r := p.Rules.Reference; r != nil && (to[r.Column] != 0 || from != nil && from[r.Column] != 0) {
		return nil // a reference interrupts a pass in any case
	}
	start, turn := slices.Clone(to), slices.Clone(to)
	here, target := p.Notches(nil, from), p.Notches(nil, to)
	for _, pass := range p.Rules.Passes {
		onCourse := from != nil && pass.Phase(here) <= pass.Phase(target)
		if p.Columns[pass.Axis].Label || onCourse && pass.Returns(here) == pass.Returns(target) {
			continue
		}
		// A loop that is on its way out only has to go on to the turning point.
		p.toEndOfLine(start, pass, pass.Falling != onCourse)
		if pass.Returns(target) {
			p.toEndOfLine(turn, pass, !pass.Falling)
		}
	}
	for _, via := range slices.CompactFunc([][]coord.Value{start, turn}, slices.Equal) {
		if !slices.Equal(via, to) {
			vias = append(vias, via)
		}
	}
	return vias
}

// toEndOfLine moves a point to the highest or lowest notch that the sweep has on its
// line. It keeps the point's labels, since they are not the rig's.
func (p *Plan) toEndOfLine(point []coord.Value, pass rules.Pass, highest bool) {
	c, moving := p.Columns[pass.Axis], p.Rules.Moving(pass)
	own := c.Notch(point[pass.Axis])
	end, step := coord.Notch(0), coord.Notch(1)
	if highest {
		end, step = coord.Notch(c.Notches()-1), -1
	}
	probe := slices.Clone(point)
	for notch := end; notch != own; notch += step {
		for _, i := range moving {
			if !p.Columns[i].Label {
				probe[i] = p.Columns[i].ValueAt(notch)
			}
		}
		// Scattered points have no lines of their own, so the axis goes to its very end.
		scattered := len(pass.Line) < len(slices.Concat(p.Rules.Groups...))-len(moving)-len(p.Rules.Shuffled)
		if _, found := p.whole.Rank(probe); found || scattered && p.Groups == nil {
			copy(point, probe)
			return
		}
	}
}

// startsAhead reports whether the sweep's start puts the axis of a pass beyond a point.
func (p *Plan) startsAhead(to []coord.Value) bool {
	target := p.Notches(nil, to)
	return slices.ContainsFunc(p.Rules.Passes, func(pass rules.Pass) bool {
		origin := p.whole.Model.Axes[pass.Axis].Origin
		if origin == nil {
			return false
		}
		if pass.Falling != pass.Returns(target) {
			return origin.Below < target[pass.Axis]
		}
		return origin.Above > target[pass.Axis]
	})
}
