package rewrite

import (
	"math"
	"math/bits"

	"example.com/hapax/cse/internal/graph"
)

// A fingerprint describes a value as a number times a base. The base is its
// residue modulo a prime, at random inputs. By the Schwartz–Zippel lemma, values
// have the same base only if they are equal in real numbers, however they were computed.
type fingerprint struct {
	scale float64
	base  uint64
	// For a sum, its two addends; a negative index is one that is subtracted.
	left, right int32
	// spelling is equal for values that are written alike, apart from their signs.
	spelling uint64
	// fromIdiom means that it depends on the result of an idiom.
	fromIdiom bool
	// fromAngle means that it depends on a sine or a cosine, and not through a division.
	fromAngle bool
	isPinned  bool
	origin
}

// An origin is the operation that computed a value. It is zero for an input or a number.
type origin struct {
	assignment int32
	term       graph.ID
	operands   [2]int32 // the indexes of their values
}

const (
	prime = 1<<61 - 1
	unit  = 1 // the base of a number
)

func times(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return ((high<<3 | low>>61) + low&prime) % prime // 2^61 is 1
}

// inverse returns a^(prime-2), which is 1/a by Fermat's little theorem.
func inverse(a uint64) uint64 {
	result := uint64(1)
	for exponent := uint64(prime - 2); exponent > 0; exponent, a = exponent>>1, times(a, a) {
		if exponent&1 == 1 {
			result = times(result, a)
		}
	}
	return result
}

func (v fingerprint) residue() uint64 {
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

func number(x float64) fingerprint {
	return fingerprint{scale: x, base: unit, spelling: math.Float64bits(math.Abs(x))}
}

// opaque returns a value about which only its ingredients are known.
func opaque(ingredients ...uint64) fingerprint {
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(0)
	for _, ingredient := range ingredients {
		hash = (hash ^ ingredient + 1) * golden
		hash ^= hash >> 29
	}
	return fingerprint{scale: 1, base: hash % prime, spelling: hash}
}
