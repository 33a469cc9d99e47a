package elementary

// The angle of a slope a is atan a, π/4 + atan((a - 1) / (a + 1)), or π/2 + atan(-1 / a).
// Choosing the numerator and denominator first brings every slope below 0.55 with
// one division. The middle form serves from there to 2, where a - 1 is exact.
//
// Above ½, asin a is π/2 - 2 asin √((1 - a) / 2), so one polynomial serves it and acos.

import (
	"math"

	"example.com/hapax/cse/internal/native/prim"
)

// Atan returns the inverse tangent of x.
func Atan(b *builder, x value) value {
	offset, q := reduceSlope(b, b.Abs(x), b.Const(1))
	return withSignOf(b, plusAtan(b, offset, q), x)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(b *builder, y, x value) value {
	rise, run := b.Abs(y), b.Abs(x)
	rare := notBetween(b, b.Add(rise, run), twoTo(b, fractionBits(b)-exponentBias(b)), infinity(b))
	return b.Patch(rare, angleOfPoint(b, rise, run, y, x), rareAtan2, y, x)
}

// rareAtan2 moves the point to an ordinary one in the same direction.
var rareAtan2 = &prim.Routine{Body: func(b *builder, y, x value) value {
	zero, one := b.Const(0), b.Const(1)
	rise, run := b.Abs(y), b.Abs(x)
	sum := b.Add(rise, run)
	factor := b.Select(b.Less(sum, one), twoTo(b, 2*fractionBits(b)), b.Const(0.25))
	factor = b.Select(b.Equal(b.Max(rise, run), infinity(b)), zero, factor)
	move := func(a value) value { return b.Select(b.Equal(a, infinity(b)), one, b.Mul(a, factor)) }
	return angleOfPoint(b, move(rise), b.Select(b.Equal(sum, zero), one, move(run)), y, x)
}}

// angleOfPoint returns the angle of the point (run, rise), given the signs of x and y.
func angleOfPoint(b *builder, rise, run, y, x value) value {
	offset, q := reduceSlope(b, rise, run)
	offset = b.Select(b.BitSet(x, b.Format().Width()-1), b.Sub(b.Const(math.Pi), offset), offset)
	return withSignOf(b, plusAtan(b, offset, b.Xor(q, signOf(b, x))), y)
}

// reduceSlope returns a small q, for which atan(rise / run) = offset + atan q.
func reduceSlope(b *builder, rise, run value) (offset, q value) {
	steep, middling := b.Less(b.Add(run, run), rise), b.Less(b.Mul(run, b.Const(0.55)), rise)
	choose := func(ifSteep, ifMiddling, ifGentle value) value {
		return b.Select(steep, ifSteep, b.Select(middling, ifMiddling, ifGentle))
	}
	q = b.Div(choose(b.Neg(run), b.Sub(rise, run), rise), choose(rise, b.Add(rise, run), run))
	return choose(b.Const(math.Pi/2), b.Const(math.Pi/4), b.Const(0)), q
}

func plusAtan(b *builder, offset, q value) value {
	z := b.Mul(q, q)
	return b.Add(offset, b.FMA(b.Mul(q, z), atanTail.at(b, z), q))
}

// Asin returns the inverse sine of x.
func Asin(b *builder, x value) value {
	small, z, chord := reduceSine(b, x)
	rightAngles := b.Select(small, b.Const(0), b.Const(1))
	t := b.Select(small, b.Abs(x), b.Neg(chord))
	// π/2 is added in halves, so that no partial sum has a coarser ulp than the result.
	half := b.Mul(halfPi.word(b, 0), b.Const(0.5))
	sum := b.Add(b.FMA(rightAngles, half, t), asinRest(b, rightAngles, t, z))
	return withSignOf(b, b.FMA(rightAngles, half, sum), x)
}

// Acos returns the inverse cosine of x.
func Acos(b *builder, x value) value {
	small, z, chord := reduceSine(b, x)
	rightAngles := b.Select(small, b.Const(1), b.Select(b.Less(x, b.Const(0)), b.Const(2), b.Const(0)))
	t := b.Select(small, b.Neg(x), withSignOf(b, chord, x))
	return b.Add(b.FMA(rightAngles, halfPi.word(b, 0), t), asinRest(b, rightAngles, t, z))
}

// reduceSine returns z = x² where x is small. Elsewhere z is (1 - |x|) / 2, and chord is 2√z.
func reduceSine(b *builder, x value) (small mask, z, chord value) {
	a, half := b.Abs(x), b.Const(0.5)
	small = b.LessEqual(a, half)
	return small, b.Select(small, b.Mul(x, x), b.FMA(a, b.Const(-0.5), half)), b.Sqrt(b.FMA(a, b.Const(-2), b.Const(2)))
}

// asinRest returns what rightAngles π/2 + t asin(√z) / √z has beyond its two leading terms.
func asinRest(b *builder, rightAngles, t, z value) value {
	return b.FMA(b.Mul(t, z), asinTail.at(b, z), b.Mul(rightAngles, halfPi.word(b, 1)))
}
