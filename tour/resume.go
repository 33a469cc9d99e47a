package tour

import (
	"context"
	"iter"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/planner"
)

// Unknown stands in a Point for a value that its column does not have.
const Unknown = int(planner.Unknown)

// Resume plans what is left when some points are done, as an open path with the
// rules of the whole sweep. Give the points in the order in which they were run.
// Each stands for one copy of a repeated point, and any that the plan lacks are ignored.
//
// The path begins at the sweep's Start or, for axes without one, at last: the
// point that was tried last, whether it is done or not. That may be nil, or have
// Unknown values. A plan with nesting, directions, rounds, a shuffle or a reference
// keeps its order instead, as does the user's own. To keep the rules on a rig, follow [Plan.Approach].
func (p *Plan) Resume(ctx context.Context, done iter.Seq[Point], last Point) (*Plan, error) {
	return p.resumeBy(ctx, p.plan.Resume, done, last)
}

// ResumeParked is [Plan.Resume] for a rig that may have been moved since the last point.
// One-way axes return to their lowest values first. If an Up or Down pass is under way,
// the sweep's Start must say where its axis stands.
func (p *Plan) ResumeParked(ctx context.Context, done iter.Seq[Point], last Point) (*Plan, error) {
	return p.resumeBy(ctx, p.plan.ResumeParked, done, last)
}

type resumer func(ctx context.Context, done order.Listed, last []coord.Value) (*planner.Plan, error)

func (p *Plan) resumeBy(ctx context.Context, resume resumer, done iter.Seq[Point], last Point) (*Plan, error) {
	finished := order.Points{Width: len(p.plan.Columns)}
	for point := range done {
		if p.valid(point) {
			finished.Cells = coord.Append(finished.Cells, point)
		}
	}
	known := func(value int, c *axis.Column) bool { return Unknown <= value && value < c.Len() }
	if last != nil && !slices.EqualFunc(last, p.plan.Columns, known) {
		return nil, diag.Errorf("%v is not a point of the plan's columns", last)
	}
	return wrap(resume(ctx, order.Listed{Points: finished}, last.values()))
}

// Approach returns the settings to pass through, without measuring, on the way from
// one point of the plan to a later one. From is nil before the first point.
//
// There are some only where points of the whole plan are left out, as after a resume,
// or where a reference interrupts a pass.
// Those may be the lowest value that a one-way axis must return to, the start or the
// turning point of a pass, or the points between two strict steps.
func (p *Plan) Approach(from, to Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		if !p.plan.HasApproaches() {
			return
		}
		for via := range p.plan.Approach(from.values(), to.values()) {
			if !yield(coord.Append(Point(nil), via)) {
				return
			}
		}
	}
}
