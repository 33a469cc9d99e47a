package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file constructs Hamiltonian cycles of a grid (cyclic Gray codes), by
// mending the reflected Gray code where it does not close.

// shallow is how many dimensions deep a lane can be the cheapest way to close.
// It doubles the moves of all dimensions outside it.
const shallow = 4

// cycle builds a closed tour one dimension at a time, from the outside in.
//
// Picture the tour so far as a row of columns, and the new dimension as their
// height. Going up one column and down the next closes if the columns are even
// in number, and from then on every further dimension is free. Otherwise the
// tour ends at the top, and each construction below is a way to get down again.
// The cost model picks among them, and so also decides whether to jump.
func (g *Grid) cycle(model *cost.Model, dims []*dimension) Route {
	tour := g.route(nil)
	path := tour // the plain snake, which need not close
	odd, allowed := true, false
	for i, d := range dims {
		columns, up := tour, d.pass()
		if i > 0 && odd && !up.rewinds {
			var mended bool
			tour, mended = mend(model.Unanchored(), columns, dims[i-1], up)
			allowed = allowed && mended
		} else {
			tour = columns.nest(up)
		}
		if i > 0 && (i < shallow || !allowed && !d.oddLine()) {
			best := selection{model: model}
			best.offer(columns.nest(up))
			best.offer(tour)
			best.offer(path.nest(up))
			best.offer(lane(path, up, Route.nest))
			best.offer(lane(path, up, zigzag))
			tour, allowed = best.route, best.tally.Allowed()
		}
		path, odd = path.nest(up), odd && d.size%2 == 1
	}
	return tour
}

// mend nests a loop in a cycle of odd length. It finds the cheapest way for the
// first few columns to end at the bottom, and reports whether that keeps the
// rules. The rest are even in number, and simply snake.
func mend(open *cost.Model, cycle Route, innermost *dimension, up loop) (Route, bool) {
	columns, run := cycle.fromLongestRun(innermost)
	head, rest := columns.cut(max(run.count, up.count, 3) | 1)
	exit := box{base: slices.Concat(rest, head).first()}
	best := selection{model: open}
	for _, way := range []Route{ // among equals, the one with fewer boxes is quicker to write
		head.nest(up), zigzag(head, up), triangle(head, up), spiral(head, up),
		detour(head, run, up, Route.nest), detour(head, run, up, zigzag),
	} {
		if way != nil {
			best.offer(append(way, exit))
		}
	}
	return append(best.route[:len(best.route)-1], rest.nest(up)...), best.tally.Allowed()
}

// fromLongestRun rotates a cycle to begin with its longest run along d, the
// cheapest dimension so far, where repairs cost least. It returns that run.
func (r Route) fromLongestRun(d *dimension) (rotated Route, run loop) {
	start := 0
	for i, b := range r {
		if n := len(b.loops); n > 0 && b.loops[n-1].dim == d && b.loops[n-1].count > run.count {
			start, run = i, b.loops[n-1]
		}
	}
	return slices.Concat(r[start:], r[:start]), run
}

// triangle makes three columns begin and end at the bottom, with two jumps that
// cost nothing extra on a choice, and no extra settling on a line:
//
//	0 1 2 … top,   top … 2 0 1,   1 2 … top 0
func triangle(columns Route, up loop) Route {
	if up.count < 3 {
		return nil
	}
	first, rest := columns.cut(1)
	second, rest := rest.cut(1)
	third, rest := rest.cut(1)
	return slices.Concat(
		first.nest(up),
		second.nest(up.part(2, up.count-2).reversed()), second.nest(up.part(0, 2)),
		third.nest(up.part(1, up.count)),
		rest.nest(up))
}

// spiral is the modular Gray code, for a ring of odd size k: k columns all turn
// the same way, each from where the last ended, and so come back to the bottom.
func spiral(columns Route, up loop) Route {
	maxTurns := coord.Notch(1 << 17) // each is a box
	if !up.dim.even {
		maxTurns = 1 << 8 // and here each step of each is priced
	}
	if up.dim.shape != cost.Ring || up.count%2 == 0 || up.count > maxTurns || columns.Len().Cmp(big.NewInt(int64(up.count))) < 0 {
		return nil
	}
	head, rest := columns.cut(up.count)
	var turns Route
	turn := up
	for point := range Points(head.Tiles()) {
		turns = append(turns, box{coord.Append([]coord.Notch(nil), point), []loop{turn}})
		turn.from = turn.last()
	}
	return append(turns, rest.nest(up)...)
}

// zigzag climbs the first two columns together, so that they count as one. If
// their height is even, the last two rows take a diagonal step.
//
//	┌──     │╲ │
//	└──┐    │ ╲│
//	───┘    └──┐
//	        ───┘
func zigzag(columns Route, up loop) Route {
	pair, rest := columns.cut(2)
	if len(pair) != 1 || pair.Len().Int64() != 2 {
		return nil
	}
	left, right := pair.cut(1)
	across := pair[0].loops[slices.IndexFunc(pair[0].loops, func(l loop) bool { return l.count == 2 })]
	across.rewinds = false
	rows := up.count
	if rows%2 == 0 {
		rows -= 2
	}
	top := up.part(rows, up.count-rows)
	return slices.Concat(left.nest(up.part(0, rows)).nest(across), left.nest(top), right.nest(top), rest.nest(up.reversed()))
}

// lane closes a path of columns. It keeps their bottom row for the way back,
// and covers the rest of all but the first column with fill.
//
//	┌──┐  ┌──┐
//	│  └──┘  │
//	└────────┘
func lane(path Route, up loop, fill func(Route, loop) Route) Route {
	first, rest := path.cut(1)
	filled := fill(rest, up.part(1, up.count-1).reversed())
	if filled == nil {
		return nil
	}
	return slices.Concat(first.nest(up), filled, rest.reversed().nest(up.part(0, 1)))
}

// detour keeps a lane short. It needs the first columns to form an odd cycle of
// their own: a whole ring, or three values of a choice. A lane over those, with
// the last one put first, can be cut open between the bottoms of the two ends.
func detour(columns Route, run, up loop, fill func(Route, loop) Route) Route {
	if run.count < 3 || run.dim.shape == cost.Line {
		return nil
	}
	if run.dim.shape == cost.Choice {
		run.count = 3
	}
	ring, rest := columns.cut(run.count)
	others, last := ring.cut(run.count - 1)
	opened := lane(slices.Concat(last, others), up, fill)
	if opened == nil {
		return nil
	}
	return append(opened.reversed(), rest.nest(up)...)
}
