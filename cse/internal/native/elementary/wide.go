package elementary

// Double-word arithmetic holds a number as an unevaluated sum of two floats, which has
// twice the precision. It rests on error-free transformations: the rounding error of a
// sum or a product is itself a float, and a few more operations find it.

// A wide is the number hi + lo. It is normalised if lo is about an ulp of hi or less.
type wide struct{ hi, lo value }

// An expansion holds a constant, for each format, as floats of falling size that add up to it.
type expansion [2][]float64

func (e *expansion) word(b *builder, i int) value { return b.Const(e[b.Format()][i]) }
func (e *expansion) wide(b *builder) wide         { return wide{e.word(b, 0), e.word(b, 1)} }

func widen(b *builder, x value) wide { return wide{x, b.Const(0)} }

// twoSum returns x + y exactly, by Knuth's method.
func twoSum(b *builder, x, y value) wide {
	sum := b.Add(x, y)
	yPart := b.Sub(sum, x)
	return wide{sum, b.Add(b.Sub(x, b.Sub(sum, yPart)), b.Sub(y, yPart))}
}

// fastTwoSum returns x + y exactly, by Dekker's method. It needs x to be a multiple
// of the ulp of y, as it is if |x| >= |y| or x is zero.
func fastTwoSum(b *builder, x, y value) wide {
	sum := b.Add(x, y)
	return wide{sum, b.Add(b.Sub(x, sum), y)}
}

// twoProduct returns x * y exactly.
func twoProduct(b *builder, x, y value) wide {
	product := b.Mul(x, y)
	return wide{product, b.FMA(x, y, b.Neg(product))}
}

func (x wide) round(b *builder) value     { return b.Add(x.hi, x.lo) }
func (x wide) normalised(b *builder) wide { return fastTwoSum(b, x.hi, x.lo) }
func (x wide) neg(b *builder) wide        { return wide{b.Neg(x.hi), b.Neg(x.lo)} }

// plusSmall returns x + y, for a y whose rounding does not matter.
func (x wide) plusSmall(b *builder, y value) wide { return wide{x.hi, b.Add(x.lo, y)} }

func (x wide) plus(b *builder, y value) wide { return twoSum(b, x.hi, y).plusSmall(b, x.lo) }

func (x wide) add(b *builder, y wide) wide {
	return twoSum(b, x.hi, y.hi).plusSmall(b, b.Add(x.lo, y.lo))
}

func (x wide) times(b *builder, y value) wide {
	product := twoProduct(b, x.hi, y)
	return wide{product.hi, b.FMA(x.lo, y, product.lo)}
}

// mul returns x * y, of which at least one is normalised.
func (x wide) mul(b *builder, y wide) wide {
	product := x.times(b, y.hi)
	return wide{product.hi, b.FMA(x.hi, y.lo, product.lo)}
}

// div returns x / y.
func (x wide) div(b *builder, y wide) wide {
	q, remainder, inverse := x.divide(b, y)
	return wide{q, b.Mul(remainder, inverse)}
}

// quotient returns x / y, rounded.
func (x wide) quotient(b *builder, y wide) value {
	q, remainder, inverse := x.divide(b, y)
	return b.FMA(remainder, inverse, q)
}

// divide returns an approximate quotient q, the remainder x - qy, and 1 / y.
func (x wide) divide(b *builder, y wide) (q, remainder, inverse value) {
	inverse = b.Div(b.Const(1), y.round(b))
	q = b.Mul(x.round(b), inverse)
	return q, b.Add(b.FMA(b.Neg(q), y.hi, x.hi), b.FMA(b.Neg(q), y.lo, x.lo)), inverse
}

func selectWide(b *builder, m mask, yes, no wide) wide {
	return wide{b.Select(m, yes.hi, no.hi), b.Select(m, yes.lo, no.lo)}
}
