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
	d := detector{program: p, values: make([]fingerprint, 1, terms+1), current: map[*source.Place]int32{}}
	held := make([]bool, len(p.Assignments))
	feeders := make([][]int, len(p.Assignments))
	writer := map[*source.Place]int{}
	for i, a := range p.Assignments {
		held[i] = d.follow(a) || a.Delicate
		for _, operand := range a.Operands {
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

type detector struct {
	program *source.Program
	values  []fingerprint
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
		if term.Op.Arity() > 0 && term.Op != graph.Neg {
			left, right := d.values[d.indexes[term.A]], d.values[d.indexes[term.B]]
			isIdiom := (term.Op == graph.Add || term.Op == graph.Sub) && d.isIdiom(v)
			v.spelling = opaque(uint64(term.Op), min(left.spelling, right.spelling), max(left.spelling, right.spelling)).base
			v.fromIdiom, found = isIdiom || left.fromIdiom || right.fromIdiom, found || isIdiom
		}
		d.indexes = append(d.indexes, d.add(v))
	}
	root := a.Slots[0].Term
	if a.Terms[root].Op.Arity() > 0 && a.Terms[root].Op != graph.Neg { // from here on it goes by the target's name
		d.values[d.indexes[root]].spelling = uint64(d.indexes[root])
	}
	// A zero is forgotten: other code may replace it, and it would hide what it multiplies.
	if d.current[a.Target] = d.indexes[root]; a.Gathers || d.values[d.indexes[root]].scale == 0 {
		delete(d.current, a.Target)
	}
	return found
}

func (d *detector) add(v fingerprint) int32 {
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
		d.current[place] = d.add(number(place.Variable.Constant))
	default:
		d.current[place] = d.add(opaque(uint64(len(d.values))))
	}
	return d.current[place]
}

func (d *detector) compute(term source.Term) fingerprint {
	switch term.Op {
	case graph.Number:
		return number(d.program.Numbers[term.A].Float)
	case graph.Function:
		return opaque(xxh3.HashString(d.program.Operands[term.A].Text))
	}
	left, right := d.indexes[term.A], d.indexes[term.B]
	a, b := d.values[left], d.values[right]
	switch {
	case term.Op == graph.Neg:
		return d.signed(-left)
	case term.Op == graph.Mul:
		return fingerprint{scale: a.scale * b.scale, base: times(a.base, b.base)}
	case term.Op == graph.Div && b.base == unit:
		return fingerprint{scale: a.scale / b.scale, base: a.base}
	case term.Op == graph.Sub:
		right = -right
	case term.Op != graph.Add:
		return opaque(uint64(term.Op), a.residue(), b.residue(), d.values[d.indexes[term.C]].residue())
	}
	if b = d.signed(right); a.base == unit && b.base == unit {
		return fingerprint{scale: a.scale + b.scale, base: unit, left: left, right: right}
	}
	sum := fingerprint{scale: 1, base: (a.residue() + b.residue()) % prime, left: left, right: right}
	if sum.base > prime/2 { // a - b and b - a share a base
		sum.scale, sum.base = -1, prime-sum.base
	}
	return sum
}

func (d *detector) signed(index int32) fingerprint {
	if index >= 0 {
		return d.values[index]
	}
	v := d.values[-index]
	v.scale, v.left, v.right = -v.scale, -v.left, -v.right
	return v
}

// nearest is how many parts of each addend are compared. Idioms are short.
const nearest = 9

func (d *detector) isIdiom(sum fingerprint) bool {
	left, right := d.signed(sum.left), d.signed(sum.right)
	if isRounder(left) || isRounder(right) || left.right != 0 && isSplitConstant(d.signed(left.right), right) {
		return true
	}
	const fewLastPlaces = 0x1p-48
	if sum.base == unit && math.Abs(sum.scale) < fewLastPlaces*math.Abs(left.scale) { // 3*(4.0/3 - 1) - 1 is epsilon
		return true
	}
	leftParts := d.parts(left, make([]fingerprint, 0, nearest))
	for _, b := range d.parts(right, make([]fingerprint, 0, nearest)) {
		for _, a := range leftParts {
			// Generated code cancels by accident, but seldom the very value that it added.
			isMeant := a.spelling == b.spelling || a.base == unit || left.fromIdiom || right.fromIdiom
			if a.base == b.base && a.scale == -b.scale && a.scale != 0 && isMeant {
				return true
			}
		}
	}
	return false
}

// parts fills a buffer with a value, its addends, theirs, and so on.
func (d *detector) parts(v fingerprint, buffer []fingerprint) []fingerprint {
	buffer = append(buffer, v)
	for i := 0; i < len(buffer) && len(buffer)+2 <= nearest; i++ {
		if part := buffer[i]; part.left != 0 {
			buffer = append(buffer, d.signed(part.left), d.signed(part.right))
		}
	}
	return buffer
}

// isRounder reports a number that is added to round a double or a float to an integer.
func isRounder(v fingerprint) bool {
	size := math.Abs(v.scale)
	return v.base == unit && (size == 0x1p52 || size == 0x1.8p52 || size == 0x1p23 || size == 0x1.8p23)
}

// isSplitConstant reports the two terms of (x - k*high) - k*low. The high part
// has been cut short, so that its product is exact.
func isSplitConstant(high, low fingerprint) bool {
	const spareBits, fractionBits = 12, 52
	zeros := bits.TrailingZeros64(math.Float64bits(high.scale))
	isCut := zeros >= spareBits && zeros < fractionBits-4 || high.base == unit
	return high.base == low.base && isCut && low.scale != 0 && math.Abs(low.scale) < 1e-3*math.Abs(high.scale)
}
