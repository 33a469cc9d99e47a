package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// Route is an order of distinct points: one box after another.
type Route []box

// Len returns the number of points.
func (r Route) Len() *big.Int {
	total := new(big.Int)
	for _, b := range r {
		total.Add(total, b.len())
	}
	return total
}

// Slice returns the points whose ranks are at least from, and below to.
// A nil to stands for the end.
func (r Route) Slice(from, to *big.Int) Route {
	var part Route
	start := new(big.Int)
	for i, b := range r {
		if to == nil && start.Cmp(from) >= 0 {
			return append(part, r[i:]...)
		}
		size := b.len()
		low, high := new(big.Int).Sub(from, start), new(big.Int).Set(size)
		if low.Sign() < 0 {
			low.SetInt64(0)
		}
		ends := to != nil && new(big.Int).Sub(to, start).Cmp(size) <= 0
		if ends {
			high.Sub(to, start)
		}
		if low.Cmp(high) < 0 {
			part = append(part, b.between(b.digits(low), b.digits(high.Sub(high, big.NewInt(1))))...)
		}
		if ends {
			break
		}
		start.Add(start, size)
	}
	return part
}

// Ranker returns a function that finds the rank of a point, or nil if the
// route does not visit it. It is quickest for points that come in order.
func (r Route) Ranker() func(point []coord.Value) *big.Int {
	rankOf := r.ranker()
	var notches []coord.Notch
	return func(point []coord.Value) *big.Int {
		notches = coord.Append(notches[:0], point)
		return rankOf(notches)
	}
}

func (r Route) ranker() func(point []coord.Notch) *big.Int {
	starts := make([]big.Int, len(r)+1)
	for i, b := range r {
		starts[i+1].Add(&starts[i], b.len())
	}
	var scratch []coord.Notch
	recent := 0
	return func(point []coord.Notch) *big.Int {
		scratch = append(scratch[:0], point...)
		for range r {
			if b := r[recent]; b.holds(point, scratch) {
				rank := b.rank(point)
				return rank.Add(rank, &starts[recent])
			}
			recent = (recent + 1) % len(r)
		}
		return nil
	}
}

// Without returns the route without the points of the given ranks, which it sorts.
func (r Route) Without(ranks []*big.Int) Route {
	slices.SortFunc(ranks, (*big.Int).Cmp)
	var rest Route
	next, one := new(big.Int), big.NewInt(1)
	for _, rank := range ranks {
		if next.Cmp(rank) < 0 {
			rest = append(rest, r.Slice(next, rank)...)
		}
		next.Add(rank, one)
	}
	return append(rest, r.Slice(next, nil)...)
}

func (r Route) first() []coord.Notch { return r[0].first() }
func (r Route) last() []coord.Notch  { return r[len(r)-1].last() }

// cut splits the route after its first n points.
func (r Route) cut(n coord.Notch) (head, tail Route) {
	at := big.NewInt(int64(n))
	return r.Slice(new(big.Int), at), r.Slice(at, nil)
}

func (r Route) reversed() Route {
	back := make(Route, len(r))
	for i, b := range r {
		back[len(r)-1-i] = b.reversed()
	}
	return back
}

// startingAt rotates a cycle so that it begins with one of its points.
func (r Route) startingAt(point []coord.Notch) Route {
	rank := r.ranker()(point)
	return append(r.Slice(rank, nil), r.Slice(new(big.Int), rank)...)
}

// nest runs a loop inside the route: a pass at each point.
func (r Route) nest(inner loop) Route {
	if inner.count == 0 {
		return nil
	}
	nested := make(Route, len(r))
	for i, b := range r {
		nested[i] = box{b.base, append(slices.Clip(b.loops), inner)}
		inner = inner.after(b.lenModulo(inner.period()))
	}
	return nested
}
