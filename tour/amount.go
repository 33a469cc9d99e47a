package tour

import (
	"cmp"
	"math/big"
	"strings"
	"time"

	"example.com/hapax/tour/internal/exact"
)

// Amount is an exact cost: a plain number, or a time. In JSON it is a number.
// The zero Amount is none at all, which in a Price is not the same as Number(0).
type Amount struct {
	value *big.Rat
	timed bool
	fault string // a float that is no amount, for Sweep.Plan to report
}

// Number returns the amount that is the shortest decimal for a float. Beside
// durations, it is seconds.
func Number(n float64) Amount {
	if value, finite := new(big.Rat).SetString(decimal(n)); finite {
		return Amount{value: value}
	}
	return Amount{fault: decimal(n)}
}

// Duration returns an amount of time.
func Duration(d time.Duration) Amount {
	return Amount{value: big.NewRat(int64(d), int64(time.Second)), timed: true}
}

func (a Amount) isSet() bool { return a != Amount{} }

// text returns every digit of the amount, as Sweep.Cost would have it.
func (a Amount) text() string {
	if a.timed {
		return a.exact().String() + "s"
	}
	return cmp.Or(a.fault, a.exact().String())
}

func (a Amount) exact() exact.Number { return exact.FromRat(a.Rat()) }

// Rat returns the amount, in seconds if it is a time.
func (a Amount) Rat() *big.Rat { return new(big.Rat).Set(cmp.Or(a.value, new(big.Rat))) }

// Float returns the nearest float.
func (a Amount) Float() float64 {
	nearest, _ := a.Rat().Float64()
	return nearest
}

// MarshalJSON writes every digit.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.exact().String()), nil }

// String returns a decimal or, if the sweep's costs are durations, a time such as 5h36m10s.
func (a Amount) String() string {
	if !a.timed {
		return a.exact().String()
	}
	if a.exact().Cmp(exact.Int(60)) < 0 {
		return a.exact().String() + "s"
	}
	var text strings.Builder
	rest := a.exact().Round()
	for _, unit := range []struct {
		seconds int64
		symbol  string
	}{{3600, "h"}, {60, "m"}, {1, "s"}} {
		if count := rest.Quo(exact.Int(unit.seconds)).Floor(); count.Sign() > 0 {
			text.WriteString(count.String() + unit.symbol)
			rest = rest.Sub(count.Mul(exact.Int(unit.seconds)))
		}
	}
	return text.String()
}
