package tour

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/search"
	"example.com/hapax/tour/internal/snake"
)

// Score says what an order costs, and how good that is.
type Score struct {
	Points     *big.Int `json:"points"`
	Cost       Amount   `json:"cost"`
	LowerBound Amount   `json:"lower_bound"` // no order of the sweep's points costs less
	RasterCost Amount   `json:"raster_cost"` // of plain nested loops over the axes as given
	Timed      bool     `json:"seconds"`     // the amounts are seconds

	Gap    float64 `json:"gap"`    // the share of Cost that lies above LowerBound
	Saving float64 `json:"saving"` // the share of RasterCost that the order saves

	Changes  map[string]*big.Int `json:"changes"`  // how often each axis changes
	Breaches *big.Int            `json:"breaches"` // the steps that break a strict or one-way rule
}

// Score prices the plan. It does not walk a full, evenly spaced grid. For other
// points it computes the Held-Karp bound, which takes about as long as planning.
func (p *Plan) Score(ctx context.Context) (*Score, error) { return p.score(ctx, true) }

// Estimate is Score without the Held-Karp bound: quick, but with a weaker
// LowerBound for points that are not a full, evenly spaced grid.
func (p *Plan) Estimate(ctx context.Context) (*Score, error) { return p.score(ctx, false) }

func (p *Plan) score(ctx context.Context, heldKarp bool) (*Score, error) {
	tally, err := p.tally(ctx, p.order)
	if err != nil {
		return nil, err
	}
	points := p.members
	if points == nil {
		points = p.order
	}
	if points, err = p.gather(ctx, points); err != nil {
		return nil, fmt.Errorf("cannot score a part of this grid: %w", err)
	}
	raster, err := p.tally(ctx, p.raster(points))
	if err != nil {
		return nil, err
	}
	bound := p.countingBound(ctx, points)
	if heldKarp && p.searchable(points) && bound.Cmp(&tally.Cost) < 0 {
		if err := p.raiseBound(ctx, bound, points); err != nil {
			return nil, err
		}
	}

	score := &Score{
		Points: p.Len(), Cost: p.amount(&tally.Cost), LowerBound: p.amount(bound), RasterCost: p.amount(&raster.Cost), Timed: p.timed,
		Gap: max(0, shareAbove(&tally.Cost, bound)), Saving: shareAbove(&raster.Cost, &tally.Cost),
		Changes: make(map[string]*big.Int), Breaches: &tally.Breaches,
	}
	for i, name := range p.names {
		if !p.columns[i].carried {
			score.Changes[name] = &tally.Changes[i]
		}
	}
	return score, ctx.Err()
}

// shareAbove returns (a - b) / a, or 0 if a is.
func shareAbove(a, b *big.Int) float64 {
	if a.Sign() == 0 {
		return 0
	}
	share, _ := new(big.Rat).SetFrac(new(big.Int).Sub(a, b), a).Float64()
	return share
}

// raster returns gathered points in the order of plain nested loops.
func (sp *space) raster(points order) order {
	var axes []int
	for i := range sp.columns {
		if sp.columns[i].Notches() > 1 {
			axes = append(axes, i)
		}
	}
	return sp.nested(points, axes)
}

// nested returns gathered points in the order of nested loops over some axes.
func (sp *space) nested(points order, axes []int) order {
	switch points := points.(type) {
	case listed:
		return points.permuted(snake.Sorted(sp.model, sp.notchesOf(points), axes))
	case sifted:
		points.route = sp.grid().Nested(axes)
		return points
	}
	return routed{sp.grid().Nested(axes)}
}

// countingBound returns the bound that counts how often the dearer axes must change.
func (sp *space) countingBound(ctx context.Context, points order) *big.Int {
	if sp.isFull(points) {
		return sp.grid().Bound()
	}
	axes := sp.model.DearestFirst()
	sorted := sp.nested(points, axes)
	if list, ok := sorted.(listed); ok {
		sorted = listed{sp.notchesOf(list)}
	}
	return sp.model.BoundSorted(axes, walk(ctx, sorted))
}

// raiseBound lifts a bound to Held and Karp's, if that is higher.
func (p *Plan) raiseBound(ctx context.Context, bound *big.Int, points order) error {
	notches := p.notchesOf(p.list(walk(ctx, points)))
	model, unit := p.model.Coarse()
	guide, err := snake.Best(ctx, model, notches, true)
	if err != nil {
		return err
	}
	units, err := search.Bound(ctx, model, notches, guide)
	if unit > 1 {
		units -= model.RoundingSlack(notches.Len())
	}
	if heldKarp := new(big.Int).Mul(big.NewInt(units), big.NewInt(unit)); heldKarp.Cmp(bound) > 0 {
		bound.Set(heldKarp)
	}
	return err
}

// String sums the score up in one line.
func (s *Score) String() string {
	noun := "points"
	if s.Points.Cmp(big.NewInt(1)) == 0 {
		noun = "point"
	}
	verdict := "the least possible"
	if s.Gap > 0 {
		verdict = fmt.Sprintf("lower bound %v", s.LowerBound)
	}
	return fmt.Sprintf("%s %s, cost %v (%s); nested loops cost %v", commas(s.Points), noun, s.Cost, verdict, s.RasterCost)
}

// Amount is an exact cost. In JSON it is a number.
type Amount struct {
	value exact.Number
	timed bool
}

func (sp *space) amount(units *big.Int) Amount {
	return Amount{exact.FromRat(new(big.Rat).SetInt(units)).Mul(sp.unit), sp.timed}
}

// Rat returns the amount.
func (a Amount) Rat() *big.Rat { return new(big.Rat).Set(a.value.Rat()) }

// Float returns the nearest float.
func (a Amount) Float() float64 {
	nearest, _ := a.value.Rat().Float64()
	return nearest
}

// MarshalJSON writes every digit.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.value.String()), nil }

// String returns a decimal or, if the sweep's costs are durations, a time such as 5h36m10s.
func (a Amount) String() string {
	if !a.timed {
		return a.value.String()
	}
	if a.value.Cmp(exact.Int(60)) < 0 {
		return a.value.String() + "s"
	}
	var text strings.Builder
	rest := a.value.Round()
	for _, unit := range []struct {
		seconds int64
		symbol  string
	}{{3600, "h"}, {60, "m"}, {1, "s"}} {
		if count := rest.Quo(exact.Int(unit.seconds)).Floor(); count.Sign() > 0 {
			text.WriteString(count.String() + unit.symbol)
			rest = rest.Sub(count.Mul(exact.Int(unit.seconds)))
		}
	}
	return text.String()
}
