package exact

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

const (
	wordDigits = 18  // so many decimal digits always fit in an int64
	maxDigits  = 400 // of a number, and the size of its exponent: more than any float64 needs
)

// Ten returns a power of ten.
func Ten(power int) Number {
	switch {
	case power > wordDigits || power < -wordDigits:
		return Int(10).Pow(power)
	case power < 0:
		return Number{num: 1, den: int64(math.Pow10(-power))}
	}
	return Int(int64(math.Pow10(power)))
}

// Parse reads a decimal such as -3.10 or 2e-9. It also returns how many digits
// follow the point when the number is written without an exponent.
func Parse(text string) (n Number, decimals int, ok bool) {
	mantissa, exponent := text, 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.Atoi(text[at+1:]); err != nil || exponent > maxDigits || exponent < -maxDigits {
			return Number{}, 0, false
		}
		mantissa = text[:at]
	}
	unsigned, negative := strings.CutPrefix(mantissa, "-")
	if !negative {
		unsigned = strings.TrimPrefix(mantissa, "+")
	}
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if n, ok = parseDigits(whole + fraction); !ok {
		return Number{}, 0, false
	}
	if negative {
		n = n.Neg()
	}
	exponent -= len(fraction)
	if n.large == nil && -wordDigits <= exponent && exponent < 0 {
		// Left uncancelled, the numbers of a column mostly share a denominator.
		return Number{num: n.num, den: Ten(exponent).den}, -exponent, true
	}
	return n.Mul(Ten(exponent)), max(0, -exponent), true
}

func parseDigits(digits string) (Number, bool) {
	if digits == "" || len(digits) > maxDigits || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return Number{}, false
	}
	if len(strings.TrimLeft(digits, "0")) <= wordDigits {
		n, _ := strconv.ParseInt(digits, 10, 64)
		return Int(n), true
	}
	n, _ := new(big.Int).SetString(digits, 10)
	return FromRat(new(big.Rat).SetInt(n)), true
}

// IsNumber reports whether Parse accepts the text.
func IsNumber(text string) bool {
	_, _, ok := Parse(text)
	return ok
}

// AppendScaled appends a whole number with a point before its last digits:
// 250 with two decimals is 2.50.
func (a Number) AppendScaled(text []byte, decimals int) []byte {
	if a.Sign() < 0 {
		text, a = append(text, '-'), a.Neg()
	}
	var buffer [wordDigits + 1]byte
	digits := buffer[:0]
	if n, fits := a.Int64(); fits {
		digits = strconv.AppendInt(digits, n, 10)
	} else {
		digits = []byte(a.Rat().RatString())
	}
	whole := len(digits) - decimals
	if whole <= 0 {
		text = append(text, '0')
	}
	if text = append(text, digits[:max(whole, 0)]...); decimals > 0 {
		text = append(text, '.')
	}
	for ; whole < 0; whole++ {
		text = append(text, '0')
	}
	return append(text, digits[whole:]...)
}

// String returns a as its shortest decimal, which is exact if there is one.
func (a Number) String() string {
	decimals, _ := a.Rat().FloatPrec()
	return a.Rat().FloatString(decimals)
}
