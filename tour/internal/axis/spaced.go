package axis

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/hapax/tour/internal/exact"
)

// This file makes the ranges that are given by their number of values: lin and log.

const (
	// maxSpaced is the most values of such a range, unless its step is a decimal.
	maxSpaced = 1_000_000
	// spacedDigits is the significant digits of a value that is no short decimal.
	spacedDigits = 12
	// rootPrecision is the bits with which the ratio of a log range is worked out.
	rootPrecision = 192
)

// Count returns so many whole numbers in a row.
func Count(first, count int) Values {
	return Values{Range: &Range{First: exact.Int(int64(first)), Step: exact.Int(1), Count: count}}
}

// parseSpaced reads lin:START:STOP:COUNT or log:START:STOP:COUNT, if the text is meant as one.
func parseSpaced(text string) (values Values, isSpaced bool, err error) {
	parts := List(strings.Split(text, ":")...).Texts
	kind := strings.ToLower(parts[0])
	if kind != "lin" && kind != "log" || len(parts) < 3 || !slices.ContainsFunc(parts, exact.IsNumber) {
		return values, false, nil
	}
	if len(parts) != 4 || slices.ContainsFunc(parts[1:], isWord) {
		return values, true, fmt.Errorf("%s is not %s:START:STOP:COUNT in numbers%s", text, kind, orQuote)
	}
	_, _, count := threeNumbers(parts[1:])
	n, whole := count.Int64()
	if !whole || n > MaxValues {
		return values, true, fmt.Errorf("the last number of %s is how many values it has, which must be whole and at most %d", text, MaxValues)
	}
	if kind == "lin" {
		values, err = Linear(parts[1], parts[2], int(n))
	} else {
		values, err = Logarithmic(parts[1], parts[2], int(n))
	}
	return values, true, err
}

func parseEnds(startText, stopText string, count int) (start, stop exact.Number, err error) {
	start, _, startOK := exact.Parse(startText)
	stop, _, stopOK := exact.Parse(stopText)
	switch {
	case !startOK || !stopOK:
		err = errors.New("the start and stop must be finite numbers")
	case count < 2 || start.Cmp(stop) == 0:
		err = errors.New("a range with both ends needs two values or more, and ends that differ")
	}
	return start, stop, err
}

// Linear returns so many evenly spaced numbers, both ends included.
func Linear(startText, stopText string, count int) (Values, error) {
	start, stop, err := parseEnds(startText, stopText, count)
	if err != nil {
		return Values{}, err
	}
	step := stop.Sub(start).Quo(exact.Int(int64(count - 1)))
	if _, isDecimal := step.Rat().FloatPrec(); isDecimal {
		return NewRange(startText, stopText, step.String())
	}
	largest := slices.MaxFunc([]exact.Number{start.Abs(), stop.Abs()}, exact.Number.Cmp)
	place := min(magnitude(largest)+1-spacedDigits, magnitude(step)-minStepDigits)
	return spaced(start, stop, count, func(i int) exact.Number { return roundAt(start.Add(step.Mul(exact.Int(int64(i)))), place) })
}

// minStepDigits is how many digits of its step a rounded linear range keeps at least.
const minStepDigits = 3

// Logarithmic returns so many numbers in even ratios, both ends included. It computes
// in big floats, so that every processor gives the same digits.
func Logarithmic(startText, stopText string, count int) (Values, error) {
	start, stop, err := parseEnds(startText, stopText, count)
	if err != nil {
		return Values{}, err
	}
	if start.Sign()*stop.Sign() <= 0 {
		return Values{}, errors.New("a log range takes its first and last values, not their exponents, and they must be on one side of 0")
	}
	ratio, value := root(bigFloat().SetRat(stop.Quo(start).Rat()), count-1), bigFloat().SetRat(start.Rat())
	return spaced(start, stop, count, func(int) exact.Number {
		rounded, _, _ := exact.Parse(value.Mul(value, ratio).Text('e', spacedDigits-1))
		return rounded
	})
}

// spaced lists the ends, and what between gives for 1, 2, and so on.
func spaced(start, stop exact.Number, count int, between func(i int) exact.Number) (Values, error) {
	if count > maxSpaced {
		return Values{}, fmt.Errorf("its values must be rounded one by one, and the limit for that is %d", maxSpaced)
	}
	texts := []string{start.String()}
	for i := 1; i < count-1; i++ {
		texts = append(texts, between(i).String())
	}
	return Values{Texts: append(texts, stop.String())}, nil
}

// magnitude returns the power of ten of a number's first digit.
func magnitude(n exact.Number) (power int) {
	for n = n.Abs(); n.Cmp(exact.Ten(power)) < 0; {
		power--
	}
	for n.Cmp(exact.Ten(power+1)) >= 0 {
		power++
	}
	return power
}

func roundAt(n exact.Number, power int) exact.Number {
	return n.Mul(exact.Ten(-power)).Round().Mul(exact.Ten(power))
}

func bigFloat() *big.Float { return new(big.Float).SetPrec(rootPrecision) }

// root returns x to the power 1/n. Each binary digit of 1/n that is set contributes
// a repeated square root of x.
func root(x *big.Float, n int) *big.Float {
	if n == 1 {
		return x
	}
	product, remainder := bigFloat().SetInt64(1), 1
	for range rootPrecision {
		if x, remainder = bigFloat().Sqrt(x), 2*remainder; remainder >= n {
			product, remainder = product.Mul(product, x), remainder-n
		}
	}
	return product
}
