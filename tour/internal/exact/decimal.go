package exact

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const (
	wordDigits = 18  // so many decimal digits always fit in an int64
	mostDigits = 400 // of a number, and the size of its exponent: more than any float64 needs
)

// Ten returns a power of ten.
func Ten(power int) Number { return Int(10).Pow(power) }

// Parse reads a decimal such as -3.10 or 2e-9. It also returns how many digits
// follow the point when the number is written without an exponent.
func Parse(text string) (n Number, decimals int, ok bool) {
	mantissa, exponent := text, 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.Atoi(text[at+1:]); err != nil || exponent > mostDigits || exponent < -mostDigits {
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
	return n.Mul(Ten(exponent)), max(0, -exponent), true
}

func parseDigits(digits string) (Number, bool) {
	if digits == "" || len(digits) > mostDigits || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return Number{}, false
	}
	if len(digits) <= wordDigits {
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

// AppendFixed appends a with the given number of digits after the point.
func (a Number) AppendFixed(text []byte, decimals int) []byte {
	scaled, fits := a.Mul(Ten(decimals)).Int64()
	if !fits {
		return append(text, a.Rat().FloatString(decimals)...)
	}
	if scaled < 0 {
		text, scaled = append(text, '-'), -scaled
	}
	start := len(text)
	text = strconv.AppendInt(text, scaled, 10)
	if decimals == 0 {
		return text
	}
	for len(text)-start <= decimals {
		text = slices.Insert(text, start, '0')
	}
	return slices.Insert(text, len(text)-decimals, '.')
}

// String returns a as its shortest decimal, which is exact if there is one.
func (a Number) String() string {
	decimals, _ := a.Rat().FloatPrec()
	return a.Rat().FloatString(decimals)
}
