package tour

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/search"
	"example.com/hapax/tour/internal/snake"
)

// mostPolished is the size of the largest even grid that is searched when its
// construction is not known to be optimal.
const mostPolished = 1000

// errNoOrder is wrapped by the errors that say the rules cannot be kept.
var errNoOrder = errors.New("found no order")

// Plan returns the cheapest order that it finds for the sweep's points.
func (s *Sweep) Plan(ctx context.Context) (*Plan, error) {
	sp, err := s.space()
	if err != nil {
		return nil, err
	}
	plan, err := s.planIn(ctx, sp)
	if err != nil {
		return nil, err
	}
	if plan.Len().Sign() == 0 {
		plan.note = "the sweep has no points left"
	} else if stray := sp.strayNote(s.Skip); stray != "" {
		plan.note = strings.TrimSpace(stray + "\n" + plan.note)
	}
	return plan, nil
}

func (s *Sweep) planIn(ctx context.Context, sp *space) (*Plan, error) {
	if sp.groups != nil && sp.checkSiftable() != nil && len(s.Skip) > 0 {
		return s.planAroundSkipped(ctx)
	}
	points, err := sp.points(ctx, s)
	if err != nil {
		return nil, err
	}
	return sp.plan(ctx, points, false)
}

// planAroundSkipped cuts the skipped points out of the plan for a grid that is
// too large to plan without them.
func (s *Sweep) planAroundSkipped(ctx context.Context) (*Plan, error) {
	whole := *s
	whole.Skip = nil
	plan, err := whole.Plan(ctx)
	if err != nil {
		return nil, err
	}
	rest := plan.order
	for _, table := range s.Skip {
		if rest, err = plan.skip(ctx, rest, table); err != nil {
			return nil, err
		}
	}
	if plan.isFull(rest) {
		return plan, nil
	}
	return plan.finish(ctx, rest, streamedNote())
}

func streamedNote() string {
	return fmt.Sprintf("too many points to search (the limit is %s), so the order is the best snake", humanize.Comma(search.MostPoints))
}

// plan orders some points. If they are ordered already, that is a start to improve on.
func (sp *space) plan(ctx context.Context, points order, ordered bool) (*Plan, error) {
	points, err := sp.gather(ctx, points)
	if err != nil {
		return nil, err
	}
	sp = sp.among(ctx, points)
	var best order
	switch points := points.(type) {
	case routed:
		best, err = sp.orderGrid(ctx)
	case sifted:
		best, err = sp.orderSubset(ctx, points)
	case listed:
		best, err = sp.orderList(ctx, points, ordered)
	}
	if err != nil {
		return nil, err
	}
	constructed, isRoute := best.(routed)
	if atMost(best.len(), search.MostPoints) || isRoute && (sp.grid().Even() || sp.optimal(constructed)) {
		return sp.finish(ctx, best, "")
	}
	return sp.finish(ctx, best, streamedNote())
}

// optimal reports whether an order of the full grid keeps the rules and meets the bound.
func (sp *space) optimal(o routed) bool {
	tally := o.route.Tally(sp.model)
	return tally.Allowed() && tally.Cost.Cmp(sp.grid().Bound()) <= 0
}

// searchable reports whether the points are few enough to search.
func (sp *space) searchable(points order) bool {
	if sp.isFull(points) && sp.grid().Even() {
		return atMost(points.len(), mostPolished)
	}
	return atMost(points.len(), search.MostPoints)
}

// among returns the space in which one-way axes return to their lowest value among some points.
func (sp *space) among(ctx context.Context, points order) *space {
	if !sp.model.Directed() {
		return sp
	}
	model := sp.model.Clone()
	lowest := make([]int32, len(model.Axes))
	if !sp.isFull(points) {
		lowest = slices.Repeat([]int32{math.MaxInt32}, len(lowest))
		for point := range walk(ctx, points) {
			for i, value := range point {
				lowest[i] = min(lowest[i], int32(sp.columns[i].Notch(int(value))))
			}
		}
	}
	for i := range model.Axes {
		model.Axes[i].Lowest = lowest[i]
	}
	return sp.with(model)
}

func (sp *space) orderGrid(ctx context.Context) (order, error) {
	g := sp.grid()
	if sp.model.Strict && sp.model.Closed && !g.Closable() {
		return nil, sp.whyNotClosable()
	}
	constructed := routed{g.Best()}
	if !sp.searchable(constructed) || sp.optimal(constructed) {
		return constructed, nil
	}
	searched, err := sp.orderList(ctx, sp.list(walk(ctx, constructed)), true)
	if err != nil {
		return nil, err
	}
	return sp.cheaper(ctx, constructed, searched)
}

func (sp *space) whyNotClosable() error {
	varying := 0
	for _, group := range sp.groups {
		if sp.columns[group[0]].Len() > 1 {
			varying++
		}
	}
	if varying == 1 {
		return fmt.Errorf("%w: a single line cannot be a strict closed tour, since its ends are not neighbours; make it a --ring or a --choice, or drop --strict or --closed", errNoOrder)
	}
	return fmt.Errorf("%w: every axis is a line of odd size, so the number of points is odd, but a strict closed tour on lines takes an even number of steps; "+
		"give one axis an even size, make one a --ring or a --choice, or drop --strict or --closed", errNoOrder)
}

func (sp *space) orderSubset(ctx context.Context, points sifted) (order, error) {
	best, rising := points, points
	best.route, rising.route = sp.grid().Best(), sp.grid().Rising()
	if !sp.model.Directed() {
		return best, nil
	}
	return sp.cheaper(ctx, best, rising)
}

// cheaper returns b if it beats a, and otherwise a.
func (sp *space) cheaper(ctx context.Context, a, b order) (order, error) {
	first, _ := sp.tally(ctx, a)
	second, err := sp.tally(ctx, b)
	if second.Beats(first) {
		return b, err
	}
	return a, err
}

// orderList improves on the best snake, or on the order given if that is a better start.
func (sp *space) orderList(ctx context.Context, points listed, ordered bool) (order, error) {
	notches := sp.notchesOf(points)
	model, _ := sp.model.Coarse()
	start, err := snake.Best(ctx, model, notches, ordered)
	if err != nil {
		return nil, err
	}
	if sp.searchable(points) {
		tally, err := sp.tally(ctx, points.permuted(start))
		if err == nil && (!tally.Allowed() || tally.Cost.Cmp(sp.countingBound(ctx, points)) > 0) {
			start, err = search.Improve(ctx, model, notches, start, sp.effort)
		}
		if err != nil {
			return nil, err
		}
	}
	if model.Closed {
		start = fromNearest(model, notches, start)
	}
	return points.permuted(start), nil
}

// fromNearest rotates a cycle to begin where it is cheapest to enter.
func fromNearest(model *cost.Model, points cost.Points, cycle []int32) []int32 {
	nearest := 0
	for i, point := range cycle {
		if model.Entry(points.At(point)) < model.Entry(points.At(cycle[nearest])) {
			nearest = i
		}
	}
	return slices.Concat(cycle[nearest:], cycle[:nearest])
}

// finish makes an order a plan, or refuses it if it breaks a rule.
func (sp *space) finish(ctx context.Context, o order, note string) (*Plan, error) {
	if sp.model.Strict || sp.model.Directed() {
		tally, err := sp.tally(ctx, o)
		if err != nil {
			return nil, err
		}
		if !tally.Allowed() {
			return nil, sp.whyNotAllowed(&tally.Breaches)
		}
	}
	return sp.newPlan(o, note), ctx.Err()
}

func (sp *space) whyNotAllowed(breaches *big.Int) error {
	rule, remedy := "each step moves one axis by one notch", "drop --strict to allow jumps"
	switch {
	case !sp.model.Strict:
		rule, remedy = "each one-way axis only stays, rises or returns to its lowest value", "use --one-way on fewer axes"
	case sp.model.Directed():
		rule, remedy = rule+" and the one-way axes never step back", "a return is a jump, so drop --strict"
	}
	return fmt.Errorf("%w of these points in which %s (the best breaks that at %s of its steps); %s", errNoOrder, rule, commas(breaches), remedy)
}
