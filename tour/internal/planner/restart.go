package planner

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/rules"
	"example.com/hapax/tour/internal/search"
)

// This file keeps the direction of a pass when some of its points are left out, or a
// reference interrupts it.

// restartPasses returns the settings from which a point is reached as it would have been
// in the whole plan: the start of its line and, on the way back, the turning point.
// From is nil if nothing is known of the rig.
func (p *Plan) restartPasses(from, to []coord.Value) (vias [][]coord.Value) {
	r := p.Rules.Reference
	if p.Rules.Passes == nil || r != nil && to[r.Column] != 0 {
		return nil
	}
	// Single passes are in place before a loop sets out, whatever the order of the setters.
	start, ready, turn := slices.Clone(to), slices.Clone(to), slices.Clone(to)
	here, target := p.Notches(nil, from), p.Notches(nil, to)
	for n, pass := range p.Rules.Passes {
		onCourse := from != nil && pass.Phase(here) <= pass.Phase(target)
		if from != nil && r != nil && from[r.Column] != 0 {
			// A reference is on no pass. For a single pass, all that counts is the side that it
			// lies on. A loop begins again, since to turn back inside it would trace a minor loop.
			if pass.Half == rules.None && pass.Phase(here) <= pass.Phase(target) {
				continue
			}
			onCourse = false
		}
		if p.Columns[pass.Axis].Label || onCourse && pass.Returns(here) == pass.Returns(target) || from == nil && p.mayGoOn(pass, target) {
			continue
		}
		ends := p.whole.endsOfLine(n, target)
		if pass.Falling {
			slices.Reverse(ends[:])
		}
		if onCourse {
			ends[0] = ends[1] // a loop that is on its way out only has to go on
		}
		for _, i := range p.Rules.Moving(pass) {
			if c := p.Columns[i]; !c.Label {
				if start[i] = c.ValueAt(ends[0]); pass.Half != rules.None {
					ready[i] = start[i]
				}
				if pass.Returns(target) {
					turn[i] = c.ValueAt(ends[1])
				}
			}
		}
	}
	for _, via := range slices.CompactFunc([][]coord.Value{start, ready, turn}, slices.Equal) {
		if !slices.Equal(p.Notches(nil, via), target) {
			vias = append(vias, via)
		}
	}
	return vias
}

// restarts yields each way from a reference, through other settings, to the next point.
func (p *Plan) restarts(ctx context.Context) iter.Seq[[][]coord.Value] {
	return func(yield func([][]coord.Value) bool) {
		r := p.Rules.Reference
		if r == nil || !slices.ContainsFunc(p.Rules.Passes, func(pass rules.Pass) bool { return !p.Columns[pass.Axis].Label }) {
			return
		}
		var reference []coord.Value
		for point := range order.Walk(ctx, p.Order) {
			if reference != nil {
				if vias := slices.Collect(p.Approach(reference, point)); vias != nil && !yield(append(slices.Insert(vias, 0, reference), point)) {
					return
				}
			}
			if reference = nil; point[r.Column] != 0 {
				reference = slices.Clone(point)
			}
		}
	}
}

// restartCost returns what the restarts cost beyond the direct steps that the order has.
func (p *Plan) restartCost(ctx context.Context) *big.Int {
	total := new(big.Int)
	price := func(from, to []coord.Value) *big.Int {
		return big.NewInt(p.Model.Price(p.Notches(nil, from), p.Notches(nil, to)))
	}
	for way := range p.restarts(ctx) {
		for i := 1; i < len(way); i++ {
			total.Add(total, price(way[i-1], way[i]))
		}
		total.Sub(total, price(way[0], way[len(way)-1]))
	}
	return total
}

// restartNote warns whoever follows the rows of a plan that they lack the restarts. It
// looks only at the beginning of a long plan, whose passes repeat.
func (p *Plan) restartNote(ctx context.Context) string {
	if r := p.Rules.Reference; r == nil || r.Every == 0 {
		return ""
	}
	for range p.Slice(new(big.Int), big.NewInt(search.MaxPoints)).restarts(ctx) {
		return "a reference interrupts a pass, so a run goes back by the start of that pass; those moves are not rows of the plan"
	}
	return ""
}

// endsOfLine returns the lowest and highest notches of a whole plan's n-th pass, on the
// line through a point.
func (p *Plan) endsOfLine(n int, point []coord.Notch) [2]coord.Notch {
	pass := p.Rules.Passes[n]
	if p.full {
		return [2]coord.Notch{0, p.Model.Axes[pass.Axis].Size - 1}
	}
	p.measuring.Do(p.measureLines)
	return p.lineEnds[n][string(rules.AppendKey(nil, point, pass.Line))]
}

func (p *Plan) measureLines() {
	for _, pass := range p.Rules.Passes {
		lines := make(map[string][2]coord.Notch)
		var notches []coord.Notch
		var key []byte
		for point := range grid.Points(p.Order.Tiles()) {
			if r := p.Rules.Reference; r != nil && point[r.Column] != 0 {
				continue
			}
			notches = p.Notches(notches[:0], point)
			key = rules.AppendKey(key[:0], notches, pass.Line)
			ends, known := lines[string(key)]
			if notch := notches[pass.Axis]; !known {
				lines[string(key)] = [2]coord.Notch{notch, notch}
			} else if notch < ends[0] || notch > ends[1] {
				lines[string(key)] = [2]coord.Notch{min(ends[0], notch), max(ends[1], notch)}
			}
		}
		p.lineEnds = append(p.lineEnds, lines)
	}
}

// mayGoOn reports whether a plan's first point can be reached directly in a pass. A
// resume that follows the plan goes on, so that a cooled sample is not heated again, unless
// the start lies ahead. A loop never does, since its branch depends on the rig's history.
func (p *Plan) mayGoOn(pass rules.Pass, target []coord.Notch) bool {
	if p.resumed == nil || !p.resumed.onCourse || pass.Half != rules.None {
		return false
	}
	switch origin := p.whole.Model.Axes[pass.Axis].Origin; {
	case origin == nil:
		return true
	case pass.Falling:
		return origin.Below >= target[pass.Axis]
	default:
		return origin.Above <= target[pass.Axis]
	}
}
