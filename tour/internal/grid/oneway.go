package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file orders grids with one-way lines inside other axes. Plain loops waste each
// return of such a line, since it reaches no new point. These routes put returns to use.

// maxSpiral is the size of the longest line that spirals. A longer one gains under 0.1%.
const maxSpiral = 1000

// Spiral returns the best route in which one-way lines follow the modular Gray code: each
// pass begins where the last one ended, and makes its return on the way.
func (g *Grid) Spiral() Route {
	best := selection{model: g.model}
	for _, dims := range g.nestings() {
		route := g.snake(dims)
		loops := route[0].loops
		for i, l := range loops {
			if i > 0 && l.dim.rewinds && l.count <= maxSpiral {
				loops[i].rewinds, loops[i].spirals = false, true
			}
		}
		best.offer(route)
		if last := len(loops) - 1; g.model.Closed && last > 0 && loops[last].spirals {
			best.offer((&Grid{g.model, dims[:last]}).Best().nest(loops[last]))
		}
	}
	return best.route
}

// A Tail is a grid cut in two, so that a search can order the cheapest dimensions. Several
// one-way lines gain most by taking turns to return, which no nest of loops does.
type Tail struct{ Outer, Inner *Grid }

// Tails returns the cuts whose inner part has several dimensions, a one-way line among
// them, and up to some number of points. The smallest comes first.
func (g *Grid) Tails(maxPoints int64) (tails []Tail) {
	dims := g.dearestFirst(true)
	for cut := len(dims) - 2; cut >= 0; cut-- {
		inner := &Grid{g.model, dims[cut:]}
		if inner.Len().Cmp(big.NewInt(maxPoints)) > 0 {
			break
		}
		if slices.ContainsFunc(inner.dims, func(d *dimension) bool { return d.rewinds }) {
			tails = append(tails, Tail{&Grid{g.model, dims[:cut]}, inner})
		}
	}
	return tails
}

// Expand returns the route of the whole grid that goes round a cycle of the inner points
// at each outer setting.
func (t Tail) Expand(cycle cost.Points) Route {
	listed := &table{dims: t.Inner.dims, points: cycle, rows: make([]coord.Notch, cycle.Len())}
	for row := range int32(cycle.Len()) {
		listed.rows[listed.key(cycle.At(row))] = coord.Notch(row)
	}
	d := &dimension{size: coord.Notch(cycle.Len()), rewinds: true, model: t.Inner.model, table: listed}
	for _, inner := range t.Inner.dims {
		d.axes = append(d.axes, inner.axes...)
	}
	round := d.pass()
	// A closed tour must end where the cycle does, so that it may step to the first point.
	if round.count <= maxSpiral && !d.model.Closed {
		round.rewinds, round.spirals = false, true
	}
	return t.Outer.Best().nest(round)
}

// A table lists all settings of some dimensions, so that they can serve as the notches of one.
type table struct {
	dims   []*dimension
	points cost.Points
	rows   []coord.Notch // of each setting, by its key
}

func (t *table) key(point []coord.Notch) (key int) {
	for _, d := range t.dims {
		key = key*int(d.size) + int(d.get(point))
	}
	return key
}
