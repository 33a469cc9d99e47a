package elementary

// Below 1, erf is a polynomial. Above, it is 1 - e^P, where P approximates log erfc only as
// closely as the difference needs. erfc must keep its relative precision down to
// underflow, so it is e^(-x²), with the square in two words, times a slowly varying factor.

// Erf returns the error function of x.
func Erf(b *builder, x value) value {
	a, one := b.Abs(x), b.Const(1)
	small := b.FMA(a, erfTail.carefullyAt(b, b.Mul(a, a), 2), a)
	d := b.Min(perFormat(b, 5, 3), b.Sub(a, one)) // further out, the result rounds to 1
	large := b.Sub(one, normalExp(b, logErfc.carefullyAt(b, d, 1)))
	return withSignOf(b, b.Select(b.LessEqual(one, a), large, small), x)
}

// Erfc returns 1 - erf x.
func Erfc(b *builder, x value) value {
	one := b.Const(1)
	a := b.Min(perFormat(b, 28, 10.5), b.Abs(x)) // further out, the result rounds to 0
	t := fastTwoSum(b, b.Const(-3), a).quotient(b, fastTwoSum(b, b.Const(3), a))
	factor := scaledErfc.carefullyAt(b, t, 3)

	e := splitExp(b, twoProduct(b, b.Neg(a), a))
	excess := e.excess.round(b)
	product := wide{one, b.Add(b.FMA(excess, factor, factor), excess)}
	positive := scale(b, product.quotient(b, fastTwoSum(b, one, b.Add(a, a))), e.k)
	return b.Select(b.Less(x, b.Const(0)), b.Sub(b.Const(2), positive), positive)
}
