package rewrite

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// findRoundingIdioms reports the assignments that must be computed exactly as
// written, because the rounding is their point, and all that feed them.
//
// Such code does what would be pointless with real numbers. It adds a value and
// soon takes it away again, as compensated sums, splits and rounding tricks all
// do; or it subtracts a constant in a large and a small part. Values are
// followed through branches and other code too: to hold too much is harmless.
func findRoundingIdioms(p *source.Program) []bool {
	terms := 0
	for _, a := range p.Assignments {
		terms += len(a.Terms)
	}
	d := detector{program: p, values: make([]value, 1, terms+1), current: map[*source.Place]int32{}}
	held := make([]bool, len(p.Assignments))
	feeders := make([][]int, len(p.Assignments))
	writer := map[*source.Place]int{}
	for i, a := range p.Assignments {
		held[i] = d.follow(a) || a.Delicate
		for operand := range p.OperandsOf(a) {
			for _, place := range operand.Reads {
				if feeder, written := writer[place]; written {
					feeders[i] = append(feeders[i], feeder)
				}
			}
		}
		writer[a.Target] = i
	}
	for i := len(held) - 1; i >= 0; i-- {
		for _, feeder := range feeders[i] {
			held[feeder] = held[feeder] || held[i]
		}
	}
	return held
}

// A value is a number times a base. The base is a residue that stands for a
// function of the inputs, so two values that are equal in real numbers have the
// same base, however they were computed.
type value struct {
	scale float64
	base  uint64
	// For a sum, its two addends; a negative index is one that is subtracted.
	left, right int32
}

const (
	prime = 1<<61 - 1
	unit  = 1 // the base of a number
)

func times(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, prime)
}

func (v value) residue() uint64 {
	fraction, exponent := math.Frexp(math.Abs(v.scale))
	if !(fraction < 1) {
		return v.base
	}
	twos := uint64(1) << ((exponent%61 + 61 + 61 - 53) % 61) // 2^61 is 1
	r := times(times(uint64(fraction*(1<<53)), twos), v.base)
	if v.scale < 0 {
		return (prime - r) % prime
	}
	return r
}

// opaque returns a value about which only its ingredients are known.
func opaque(ingredients ...uint64) value {
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(0)
	for _, ingredient := range ingredients {
		hash = (hash ^ ingredient + 1) * golden
		hash ^= hash >> 29
	}
	return value{scale: 1, base: hash % prime}
}

type detector struct {
	program *source.Program
	values  []value
	current map[*source.Place]int32
	indexes []int32 // of the values of an assignment's terms
}

// follow executes an assignment, and reports whether it holds an idiom.
func (d *detector) follow(a *source.Assignment) (found bool) {
	d.indexes = append(d.indexes[:0], 0)
	for _, term := range a.Terms[1:] {
		if term.Op == graph.Input {
			d.indexes = append(d.indexes, d.read(d.program.Operands[term.A]))
			continue
		}
		v := d.compute(term)
		found = found || (term.Op == graph.Add || term.Op == graph.Sub) && d.isIdiom(v)
		d.indexes = append(d.indexes, d.add(v))
	}
	if d.current[a.Target] = d.indexes[a.Slots[0].Term]; a.Gathers {
		delete(d.current, a.Target)
	}
	return found
}

func (d *detector) add(v value) int32 {
	d.values = append(d.values, v)
	return int32(len(d.values) - 1)
}

func (d *detector) read(operand *source.Operand) int32 {
	place := operand.Place()
	switch {
	case place == nil:
		return d.add(opaque(xxh3.HashString(operand.Text)))
	case d.current[place] != 0:
	case place.Variable.Constant != 0:
		d.current[place] = d.add(value{scale: place.Variable.Constant, base: unit})
	default:
		d.current[place] = d.add(opaque(uint64(len(d.values))))
	}
	return d.current[place]
}

func (d *detector) compute(term source.Term) value {
	switch term.Op {
	case graph.Number:
		return value{scale: d.program.Numbers[term.A].Float, base: unit}
	case graph.Function:
		return opaque(xxh3.HashString(d.program.Operands[term.A].Text))
	}
	left, right := d.indexes[term.A], d.indexes[term.B]
	a, b := d.values[left], d.values[right]
	switch {
	case term.Op == graph.Neg:
		return d.signed(-left)
	case term.Op == graph.Mul:
		return value{scale: a.scale * b.scale, base: times(a.base, b.base)}
	case term.Op == graph.Div && b.base == unit:
		return value{scale: a.scale / b.scale, base: a.base}
	case term.Op == graph.Sub:
		right = -right
	case term.Op != graph.Add:
		return opaque(uint64(term.Op), a.residue(), b.residue(), d.values[d.indexes[term.C]].residue())
	}
	sum := value{scale: 1, base: (a.residue() + d.signed(right).residue()) % prime, left: left, right: right}
	if sum.base > prime/2 { // a - b and b - a share a base
		sum.scale, sum.base = -1, prime-sum.base
	}
	return sum
}

func (d *detector) signed(index int32) value {
	if index >= 0 {
		return d.values[index]
	}
	v := d.values[-index]
	return value{-v.scale, v.base, -v.left, -v.right}
}

// nearest is how many parts of each addend are compared. Idioms are short.
const nearest = 9

func (d *detector) isIdiom(sum value) bool {
	left, right := d.signed(sum.left), d.signed(sum.right)
	if isRounder(left) || isRounder(right) || left.right != 0 && isSplitConstant(d.signed(left.right), right) {
		return true
	}
	leftParts := d.parts(left, make([]value, 0, nearest))
	for _, b := range d.parts(right, make([]value, 0, nearest)) {
		for _, a := range leftParts {
			if a.base == b.base && a.scale == -b.scale && a.scale != 0 {
				return true
			}
		}
	}
	return false
}

// parts fills a buffer with a value, its addends, theirs, and so on.
func (d *detector) parts(v value, buffer []value) []value {
	buffer = append(buffer, v)
	for i := 0; i < len(buffer) && len(buffer)+2 <= nearest; i++ {
		if part := buffer[i]; part.left != 0 {
			buffer = append(buffer, d.signed(part.left), d.signed(part.right))
		}
	}
	return buffer
}

// isRounder reports a number that is added to round a double or a float to an integer.
func isRounder(v value) bool {
	size := math.Abs(v.scale)
	return v.base == unit && (size == 0x1p52 || size == 0x1.8p52 || size == 0x1p23 || size == 0x1.8p23)
}

// isSplitConstant reports the two terms of (x - k*high) - k*low. The high part
// has been cut short, so that its product is exact.
func isSplitConstant(high, low value) bool {
	const spareBits, fractionBits = 12, 52
	zeros := bits.TrailingZeros64(math.Float64bits(high.scale))
	isCut := zeros >= spareBits && zeros < fractionBits-4 || high.base == unit
	return high.base == low.base && isCut && low.scale != 0 && math.Abs(low.scale) < 1e-3*math.Abs(high.scale)
}
