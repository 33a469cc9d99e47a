package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// A loop takes a dimension through count notches in a row. It may wrap around
// the end. Inside another loop it runs forth and back in turn, unless it rewinds.
type loop struct {
	dim     *dimension
	from    coord.Notch
	step    coord.Notch // 1 or -1
	count   coord.Notch
	rewinds bool
}

// at returns the notch that is i steps along.
func (l loop) at(i coord.Notch) coord.Notch {
	notch := l.from + l.step*i
	switch {
	case notch < 0:
		return notch + l.dim.size
	case notch >= l.dim.size:
		return notch - l.dim.size
	}
	return notch
}

// index is the inverse of at. It returns count or more for a notch off the loop.
func (l loop) index(notch coord.Notch) coord.Notch {
	i := (notch - l.from) * l.step
	if i < 0 {
		i += l.dim.size
	}
	return i
}

func (l loop) last() coord.Notch { return l.at(l.count - 1) }

// wraps reports whether the loop passes from one end of its dimension to the other.
func (l loop) wraps() bool { return l.last() != l.from+l.step*(l.count-1) }

// part returns the count notches that begin i steps along.
func (l loop) part(i, count coord.Notch) loop {
	l.from, l.count = l.at(i), count
	return l
}

func (l loop) reversed() loop {
	l.from, l.step = l.last(), -l.step
	return l
}

// after returns the loop as it runs once it has made an odd or even number of passes.
func (l loop) after(odd bool) loop {
	if odd && !l.rewinds {
		return l.reversed()
	}
	return l
}

// oddInside reports whether the loop inside l has made an odd number of passes,
// when l has, or has not, and is at the given index.
func (l loop) oddInside(odd bool, index coord.Notch) bool {
	return (odd && l.count%2 == 1) != (index%2 == 1)
}

// A box is a nest of loops, outermost first. Axes without a loop stay at base.
// Its points are numbered in mixed radix, with a digit for each loop.
type box struct {
	base  []coord.Notch // shared between boxes, so never changed
	loops []loop
}

func (b box) len() *big.Int {
	size, count := big.NewInt(1), new(big.Int)
	for _, l := range b.loops {
		size.Mul(size, count.SetInt64(int64(l.count)))
	}
	return size
}

func (b box) odd() bool {
	return !slices.ContainsFunc(b.loops, func(l loop) bool { return l.count%2 == 0 })
}

func (b box) first() []coord.Notch {
	point := slices.Clone(b.base)
	for _, l := range b.loops {
		l.dim.set(point, l.from)
	}
	return point
}

func (b box) last() []coord.Notch {
	point, odd := slices.Clone(b.base), false
	for _, l := range b.loops {
		l.dim.set(point, l.after(odd).last())
		odd = l.oddInside(odd, l.count-1)
	}
	return point
}

// reversed returns the same points in the opposite order.
func (b box) reversed() box {
	loops, odd := make([]loop, len(b.loops)), false
	for i, l := range b.loops {
		loops[i], odd = l.after(odd).reversed(), l.oddInside(odd, l.count-1)
	}
	return box{b.base, loops}
}

// within returns the points whose numbers begin with the given digits, except
// that the last of those digits runs on for count values.
func (b box) within(digits []coord.Notch, count coord.Notch) box {
	part := box{slices.Clone(b.base), make([]loop, 0, len(b.loops)-len(digits)+1)}
	odd := false
	for i, l := range b.loops {
		running, digit := l.after(odd), coord.Notch(0)
		if i < len(digits) {
			digit = digits[i]
			l.dim.set(part.base, running.at(digit))
		}
		switch {
		case i >= len(digits):
			part.loops = append(part.loops, running)
		case i == len(digits)-1 && count > 1:
			part.loops = append(part.loops, running.part(digit, count))
		}
		odd = l.oddInside(odd, digit)
	}
	return part
}

// digits writes a rank in the box's mixed radix.
func (b box) digits(rank *big.Int) []coord.Notch {
	digits := make([]coord.Notch, len(b.loops))
	rest, radix, digit := new(big.Int).Set(rank), new(big.Int), new(big.Int)
	for i, l := range slices.Backward(b.loops) {
		rest.QuoRem(rest, radix.SetInt64(int64(l.count)), digit)
		digits[i] = coord.Notch(digit.Int64())
	}
	return digits
}

// holds reports whether a point is in the box. It overwrites scratch.
func (b box) holds(point, scratch []coord.Notch) bool {
	copy(scratch, b.base)
	for _, l := range b.loops {
		notch := l.dim.get(point)
		if l.index(notch) >= l.count {
			return false
		}
		l.dim.set(scratch, notch)
	}
	return slices.Equal(point, scratch)
}

// rank returns the number of a point that the box holds.
func (b box) rank(point []coord.Notch) *big.Int {
	rank, small, odd := new(big.Int), new(big.Int), false
	for _, l := range b.loops {
		digit := l.after(odd).index(l.dim.get(point))
		rank.Mul(rank, small.SetInt64(int64(l.count)))
		rank.Add(rank, small.SetInt64(int64(digit)))
		odd = l.oddInside(odd, digit)
	}
	return rank
}

// between returns the points numbered first to last, both included, as at most
// two boxes for each loop: it climbs from first to the loop where the two
// numbers part, and descends to last.
func (b box) between(first, last []coord.Notch) Route {
	fork := 0
	for fork < len(first) && first[fork] == last[fork] {
		fork++
	}
	if fork == len(first) {
		return Route{b.within(first, 1)}
	}
	var route Route
	add := func(prefix []coord.Notch, from, to coord.Notch) {
		if from <= to {
			route = append(route, b.within(append(slices.Clip(prefix), from), to-from+1))
		}
	}
	// Digits that are already at their loop's end need no box of their own.
	low, high := len(first)-1, len(last)-1
	for low > fork && first[low] == 0 {
		low--
	}
	for high > fork && last[high] == b.loops[high].count-1 {
		high--
	}
	begin := func(i int) coord.Notch { return first[i] + min(coord.Notch(low-i), 1) }
	end := func(i int) coord.Notch { return last[i] - min(coord.Notch(high-i), 1) }
	for i := low; i > fork; i-- {
		add(first[:i], begin(i), b.loops[i].count-1)
	}
	add(first[:fork], begin(fork), end(fork))
	for i := fork + 1; i <= high; i++ {
		add(last[:i], 0, end(i))
	}
	return route
}
