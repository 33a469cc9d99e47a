package tour

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/grid"
)

// Point holds, for each column of a Plan, the number of its value.
type Point []int

// Plan is an order of a sweep's points. It is safe for concurrent use.
type Plan struct {
	*space
	order     order
	members   order   // the points that it should visit, if it is the user's own order
	following []int32 // where the step from its last point leads; nil if there is none
	note      string
}

func (sp *space) newPlan(o order, note string) *Plan {
	plan := &Plan{space: sp, order: o, note: note}
	if sp.model.Closed && !atMost(o.len(), 1) {
		plan.following = pointAt(o, new(big.Int))
	}
	return plan
}

// Columns returns the axes, and any carried columns, in the order given.
func (p *Plan) Columns() []Column { return p.columns }

// Len returns the number of points.
func (p *Plan) Len() *big.Int { return p.order.len() }

// Closed reports whether the step from the last point to the first counts.
func (p *Plan) Closed() bool { return p.model.Closed }

// Timed reports whether the costs are seconds.
func (p *Plan) Timed() bool { return p.timed }

// Note returns what the user should be told about how the order was found, or "".
func (p *Plan) Note() string { return p.note }

// All returns the points in order. It yields one slice again and again: do not
// change it, and clone it to keep it.
func (p *Plan) All() iter.Seq[Point] {
	// This is small enough to be inlined with the caller's loop body, which
	// leaves one store and no call for each point.
	return func(yield func(Point) bool) {
		point, next := p.stretches()
		for changes := next(); changes != nil; changes = next() {
			for i := range changes {
				change := &changes[i]
				if point[change.Axis] = int(change.Value); change.Arrives && !yield(point) {
					return
				}
			}
		}
	}
}

// stretches returns a point, and a function that moves it to the next tile and
// returns that tile's changes.
func (p *Plan) stretches() (Point, func() []grid.Change) {
	const tileSize = 1 << 14
	point, tiles := make(Point, len(p.columns)), p.order.tiles()
	var changes grid.ChangeCache
	return point, func() []grid.Change {
		tile := tiles(tileSize)
		if tile == nil {
			return nil
		}
		convert(point[:0], tile.First)
		return changes.Of(tile)
	}
}

// convert appends numbers as another type.
func convert[To, From int | int32](to []To, from []From) []To {
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}

// Values returns a point's values as they were typed.
func (p *Plan) Values(point Point) []string {
	values := make([]string, len(point))
	for i, value := range point {
		values[i] = p.columns[i].Value(value)
	}
	return values
}

// ParsePoint reads a point such as "temp=30,filter=red". It may leave out
// carried columns, and axes whose value follows from the others.
func (p *Plan) ParsePoint(text string) (Point, error) {
	var settings map[string]string
	if err := parseSettings(&settings, text); err != nil {
		return nil, err
	}
	point := slices.Repeat(Point{-1}, len(p.columns))
	err := p.eachSetting("at", settings, func(i int, text string) error {
		value, found := p.columns[i].Find(text)
		if point[i] = value; !found {
			return errors.New("the axis has no such value")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, group := range p.groups {
		for _, i := range group {
			for _, partner := range group {
				if point[i] < 0 {
					point[i] = point[partner]
				}
			}
		}
	}
	for i := range point {
		if point[i] < 0 && p.columns[i].Notches() > 1 {
			return nil, fmt.Errorf("the point has no value for axis %s", p.names[i])
		}
		point[i] = max(point[i], 0)
	}
	return point, nil
}

// At returns the point that has a rank, counted from 0.
func (p *Plan) At(rank *big.Int) (Point, error) {
	if rank.Sign() < 0 || rank.Cmp(p.Len()) >= 0 {
		return nil, fmt.Errorf("there is no rank %v among %v points", rank, p.Len())
	}
	return convert(Point(nil), pointAt(p.order, rank)), nil
}

// Rank is the inverse of At. It ignores carried columns, and finds the first
// copy of a repeated point.
func (p *Plan) Rank(point Point) (rank *big.Int, found bool) {
	if !p.valid(point) {
		return nil, false
	}
	wanted := p.notches(nil, convert([]int32(nil), point))
	if o, ok := p.order.(routed); ok {
		rank = o.route.Ranker()(wanted)
		return rank, rank != nil
	}
	var notches []int32
	before := int64(0)
	for other := range grid.Points(p.order.tiles()) {
		if notches = p.notches(notches[:0], other); slices.Equal(notches, wanted) {
			return big.NewInt(before), true
		}
		before++
	}
	return nil, false
}

func (p *Plan) valid(point Point) bool {
	for i, value := range point {
		if i >= len(p.columns) || value < 0 || value >= p.columns[i].Len() {
			return false
		}
	}
	return len(point) == len(p.columns)
}

// StepCost returns the cost of going from one point to another.
func (p *Plan) StepCost(from, to Point) float64 {
	var price int64
	for i := range p.columns {
		c := &p.columns[i]
		price = p.model.Join(price, c.prices.Change(int32(c.Notch(from[i])), int32(c.Notch(to[i]))))
	}
	return exact.Int(price).Mul(p.unit).Float()
}

// Slice returns count points from a rank on, or as many as there are. A nil
// count stands for all the rest. A full grid is sliced without walking it.
func (p *Plan) Slice(from, count *big.Int) *Plan {
	length := p.Len()
	clamp := func(rank, low *big.Int) *big.Int {
		return slices.MaxFunc([]*big.Int{low, slices.MinFunc([]*big.Int{rank, length}, (*big.Int).Cmp)}, (*big.Int).Cmp)
	}
	from, to := clamp(from, new(big.Int)), length
	if count != nil {
		to = clamp(new(big.Int).Add(from, count), from)
	}
	if from.Sign() == 0 && to.Cmp(length) == 0 {
		return p
	}
	model := p.model.Unanchored()
	if from.Sign() == 0 {
		model.Axes = p.model.Axes // it keeps the start
	}
	part := &Plan{space: p.with(model), order: p.order.slice(from, to), following: p.following, note: p.note}
	if to.Cmp(length) < 0 {
		part.following = pointAt(p.order, to)
	}
	return part
}

// Shard returns the i-th of n contiguous parts, counted from 1, whose sizes differ by one at most.
func (p *Plan) Shard(i, n int) (*Plan, error) {
	if i < 1 || i > n {
		return nil, fmt.Errorf("there is no shard %d of %d; shards count from 1", i, n)
	}
	start := func(i int) *big.Int {
		rank := new(big.Int).Mul(p.Len(), big.NewInt(int64(i)))
		return rank.Quo(rank, big.NewInt(int64(n)))
	}
	return p.Slice(start(i-1), new(big.Int).Sub(start(i), start(i-1))), nil
}

// Without plans afresh what is left when some points are done, as an open path
// that may start anywhere. Each done point stands for one copy of a repeated
// one, and those that the plan lacks are ignored. If the rest is too large to
// plan, or cannot keep the rules, it stays in its old order.
func (p *Plan) Without(ctx context.Context, done iter.Seq[Point]) (*Plan, error) {
	var buffer []int32
	finished := p.list(func(yield func([]int32) bool) {
		for point := range done {
			if buffer = convert(buffer[:0], point); p.valid(point) && !yield(buffer) {
				return
			}
		}
	})
	if finished.points.Len() == 0 {
		return p, nil
	}
	rest, err := p.drop(ctx, p.order, walk(ctx, finished), p.identity(nil), false)
	if err != nil {
		return nil, err
	}
	if rest.len().Cmp(p.Len()) == 0 {
		return p, ctx.Err()
	}
	free := p.with(p.model.Unanchored())
	if _, tooLarge := rest.(routed); tooLarge {
		return free.newPlan(rest, p.note), ctx.Err()
	}
	plan, err := free.plan(ctx, rest, true)
	if errors.Is(err, errNoOrder) {
		return free.newPlan(rest, "the points that are left cannot keep the rules of --strict or --one-way, so they stay in their old order"), nil
	}
	return plan, err
}
