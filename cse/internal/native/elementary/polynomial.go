package elementary

// Horner's rule evaluates a polynomial in a chain of dependent steps. Estrin's scheme pairs
// the terms as (c0 + c1 x) + (c2 + c3 x) x² + ..., and does the same again in x². It spends
// a few squarings to make the depth logarithmic, so a processor overlaps the steps.

// A polynomial holds coefficients for each format, with the constant term first.
type polynomial [2][]float64

// at evaluates p by Estrin's scheme.
func (p *polynomial) at(b *builder, x value) value { return p.carefullyAt(b, x, 0) }

// carefullyAt adds the given number of lowest terms last, by Horner's rule. They
// are the largest, and Estrin's scheme would round them again at each level.
func (p *polynomial) carefullyAt(b *builder, x value, lowest int) value {
	coefficients := p[b.Format()]
	sum := estrin(b, coefficients[lowest:], x)
	for i := lowest - 1; i >= 0; i-- {
		sum = b.FMA(sum, x, b.Const(coefficients[i]))
	}
	return sum
}

// addedTo returns base + xⁿ p(x), for n = 1 or 2. The n lowest terms are added to base
// while the others are still being summed, which saves a level and costs a rounding.
func (p *polynomial) addedTo(b *builder, base, x value, n int) value {
	coefficients, power := p[b.Format()], x
	if n == 2 {
		power = b.Mul(x, x)
	}
	low := b.FMA(estrin(b, coefficients[:n], x), power, base)
	return b.FMA(estrin(b, coefficients[n:], x), b.Mul(power, power), low)
}

// evenAndOdd returns E(x²) and O(x²), for which p(x) = E(x²) + x O(x²).
func (p *polynomial) evenAndOdd(b *builder, square value) (even, odd value) {
	var parts [2][]float64
	for i, c := range p[b.Format()] {
		parts[i%2] = append(parts[i%2], c)
	}
	return estrin(b, parts[0], square), estrin(b, parts[1], square)
}

func estrin(b *builder, coefficients []float64, x value) value {
	if len(coefficients) == 1 {
		return b.Const(coefficients[0])
	}
	split, power := 1, x
	for 2*split < len(coefficients) {
		split, power = 2*split, b.Mul(power, power)
	}
	return b.FMA(estrin(b, coefficients[split:], x), power, estrin(b, coefficients[:split], x))
}

// oddAt returns x + x³ p(x²). It may lose the sign of a zero.
func (p *polynomial) oddAt(b *builder, x value) value {
	z := b.Mul(x, x)
	return b.FMA(b.Mul(x, z), p.carefullyAt(b, z, 1), x)
}
