package columnar

import "math"

// A half-precision float has a sign, five bits of exponent and ten of fraction.
const halfFractionBits, halfBias, halfSpecial, halfNaN = 10, 15, 31, 0x7e00

func halfToFloat(bits uint16) float64 {
	const one = 1 << halfFractionBits
	exponent, fraction := int(bits>>halfFractionBits&halfSpecial), float64(bits%one)
	x := math.Ldexp(fraction+one*float64(min(exponent, 1)), max(exponent, 1)-halfBias-halfFractionBits)
	if exponent == halfSpecial {
		if x = math.Inf(1); fraction != 0 {
			return math.NaN()
		}
	}
	return math.Copysign(x, float64(int16(bits)))
}

// halfOfCell converts a digit, or NaN.
func halfOfCell(x float64) uint16 {
	if x == 0 {
		return 0
	} else if math.IsNaN(x) {
		return halfNaN
	}
	fraction, exponent := math.Frexp(x)
	return uint16(exponent-1+halfBias)<<halfFractionBits | uint16(math.Ldexp(2*fraction-1, halfFractionBits))
}
