package elementary

// Payne and Hanek's reduction finds x / 2π modulo 1 for any x. Write x as n u, where n is
// an integer and u a power of two. The whole part of u / 2π adds only whole turns, so a
// table holds the rest, in five words. Neighbouring exponents share a row, and n takes up
// the difference. That leaves so few rows that selections can stand in for a load.
//
// The product with each word is exact, and the sum gives up its right angles after each
// term. So it keeps its precision even for the float nearest to a multiple of π/2.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/prim"
)

// A table holds rows of constants for each format.
type table [2][][]float64

// reduceHugeAngle reduces an x of magnitude 2 or more. An infinity or NaN gives a NaN for r.
func reduceHugeAngle(b *builder, x value) angle {
	rows := turnsTable[b.Format()]
	rowBit := fractionBits(b) + bits.TrailingZeros(uint((exponentBias(b)+1)/len(rows)))
	n := b.IntAdd(b.And(x, b.Bits(b.Format().SignBit()|(1<<rowBit-1))), twoTo(b, fractionBits(b)))

	quadrant, turns := b.Bits(0), widen(b, b.Sub(x, x))
	for word := range rows[0] {
		product := twoProduct(b, n, selectRow(b, rows, word, x, rowBit))
		if word >= 3 { // far less than a turn
			turns = turns.add(b, product).normalised(b)
			continue
		}
		for _, term := range []value{product.hi, product.lo} {
			sum := turns.plus(b, b.Sub(term, b.Round(term, prim.ToEven)))
			k, shifted := roundProduct(b, sum.hi, 4)
			quadrant, turns = b.IntAdd(quadrant, shifted), fastTwoSum(b, b.FMA(k, b.Const(-0.25), sum.hi), sum.lo)
		}
	}
	return angle{quadrant, turns.mul(b, twoPi.wide(b))}
}

// selectRow returns a word of the row that is numbered by the bits of index from lowBit up.
func selectRow(b *builder, rows [][]float64, word int, index value, lowBit int) value {
	if len(rows) == 1 {
		return b.Const(rows[0][word])
	}
	half := len(rows) / 2
	upper := b.BitSet(index, lowBit+bits.TrailingZeros(uint(half)))
	return b.Select(upper, selectRow(b, rows[half:], word, index, lowBit), selectRow(b, rows[:half], word, index, lowBit))
}
