package grid

import (
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// A loop takes a dimension through count notches in a row. It may wrap around
// the end. Inside another loop it runs forth and back in turn, unless it rewinds or spirals.
type loop struct {
	dim     *dimension
	from    coord.Notch
	step    coord.Notch // 1 or -1
	count   coord.Notch
	rewinds bool // each pass starts over
	spirals bool // each pass rises once round the dimension, from where the last one ended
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
	l.from, l.count, l.spirals = l.at(i), count, false
	return l
}

func (l loop) reversed() loop {
	l.from, l.step = l.last(), -l.step
	return l
}

// after returns the loop as it runs once it has made some passes. Only their number
// modulo its period matters.
func (l loop) after(passes int64) loop {
	switch {
	case l.spirals:
		l.from = l.at((l.count - coord.Notch(passes%int64(l.count))) % l.count)
	case !l.rewinds && passes%2 == 1:
		return l.reversed()
	}
	return l
}

func (l loop) period() int64 {
	if l.spirals {
		return int64(l.count)
	}
	return 2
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

func (b box) lenModulo(period int64) int64 {
	size := int64(1)
	for _, l := range b.loops {
		size = size * int64(l.count) % period
	}
	return size
}

// running returns loop i as it runs when the loops around it are at some digits. Any
// digits that are left out are 0.
func (b box) running(i int, digits []coord.Notch) loop {
	period := b.loops[i].period()
	// The passes made so far are the number that those digits spell.
	var passes int64
	for j, weight := i-1, int64(1); j >= 0 && weight != 0; j-- {
		if j < len(digits) {
			passes = (passes + weight*int64(digits[j])) % period
		}
		weight = weight * int64(b.loops[j].count) % period
	}
	return b.loops[i].after(passes)
}

func (b box) lastDigits() []coord.Notch {
	digits := make([]coord.Notch, len(b.loops))
	for i, l := range b.loops {
		digits[i] = l.count - 1
	}
	return digits
}

func (b box) first() []coord.Notch {
	point := slices.Clone(b.base)
	for _, l := range b.loops {
		l.dim.set(point, l.from)
	}
	return point
}

func (b box) last() []coord.Notch {
	point, digits := slices.Clone(b.base), b.lastDigits()
	for i, l := range b.loops {
		l.dim.set(point, b.running(i, digits).last())
	}
	return point
}

// reversed returns the same points in the opposite order.
func (b box) reversed() box {
	loops, digits := make([]loop, len(b.loops)), b.lastDigits()
	for i := range loops {
		loops[i] = b.running(i, digits).reversed()
	}
	return box{b.base, loops}
}

// within returns the points whose numbers begin with the given digits, except
// that the last of those digits runs on for count values.
func (b box) within(digits []coord.Notch, count coord.Notch) box {
	part := box{slices.Clone(b.base), make([]loop, 0, len(b.loops)-len(digits)+1)}
	for i := range b.loops {
		l := b.running(i, digits)
		if i >= len(digits) {
			part.loops = append(part.loops, l)
			continue
		}
		if l.dim.set(part.base, l.at(digits[i])); i == len(digits)-1 && count > 1 {
			part.loops = append(part.loops, l.part(digits[i], count))
		}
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
	rank, small, digits := new(big.Int), new(big.Int), make([]coord.Notch, len(b.loops))
	for i, l := range b.loops {
		digits[i] = b.running(i, digits).index(l.dim.get(point))
		rank.Mul(rank, small.SetInt64(int64(l.count)))
		rank.Add(rank, small.SetInt64(int64(digits[i])))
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
