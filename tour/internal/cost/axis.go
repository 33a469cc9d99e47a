package cost

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
)

// Shape says which values of an axis are one notch apart.
type Shape uint8

const (
	Line   Shape = iota // neighbours
	Ring                // neighbours, and the last and the first
	Choice              // any two
)

// Axis prices the changes of one setting, whose values are the notches 0 to Size-1.
type Axis struct {
	Size  coord.Notch
	Shape Shape

	PerNotch int64
	Settle   int64 // paid once a change

	// Travel is the part of a change that is paid by the unit of value. Notch i
	// lies at Places[i] or, on an evenly spaced axis, at i*Spacing.
	Spacing int64
	Places  []int64
	Around  int64 // the notches and travel of a full turn of a Ring

	OneWay bool        // it may only rise, or return to Lowest
	Lowest coord.Notch // among the points
	Zipped bool        // it moves with an earlier axis, so a strict step does not count it

	Origin *Origin // nil if the sweep may start at any value for free
}

// Origin is where an axis stands before the first point: on a notch, if Below
// equals Above, and otherwise one notch from each. They may lie beyond the ends.
type Origin struct {
	Below, Above coord.Notch
	Place        int64
}

// Place returns where a notch lies, in units of cost.
func (a *Axis) Place(notch coord.Notch) int64 {
	if a.Places != nil {
		return a.Places[notch]
	}
	return int64(notch) * a.Spacing
}

// Change returns the cost of going from one notch to another.
func (a *Axis) Change(from, to coord.Notch) int64 {
	if from == to {
		return 0
	}
	return a.price(abs(int64(to-from)), abs(a.Place(to)-a.Place(from)), to < from, a.Around)
}

// Entry returns the cost of going from the origin to a notch.
func (a *Axis) Entry(to coord.Notch) int64 {
	if a.startsAt(to) {
		return 0
	}
	from := a.Origin
	notches := max(int64(to-from.Below), int64(from.Above-to))
	around := a.Around + int64(from.Above-from.Below)*a.PerNotch
	return a.price(notches, abs(a.Place(to)-from.Place), to < from.Above, around)
}

// startsAt reports whether a sweep can begin at a notch without a change.
func (a *Axis) startsAt(notch coord.Notch) bool {
	return a.Origin == nil || a.Origin.Below == notch && a.Origin.Above == notch
}

func (a *Axis) price(notches, travel int64, falling bool, around int64) int64 {
	if a.Shape == Choice {
		notches = 1
	}
	way := notches*a.PerNotch + travel
	switch {
	case a.Shape != Ring:
	case !a.OneWay:
		way = min(way, around-way)
	case falling:
		way = around - way
	}
	return a.Settle + way
}

// Offset returns the signed number of notches from one to another. A ring is
// turned the cheaper way, or forward if it is one-way.
func (a *Axis) Offset(from, to coord.Notch) coord.Notch {
	direct := to - from
	if a.Shape != Ring || direct == 0 {
		return direct
	}
	round := direct - a.Size
	if direct < 0 {
		round = direct + a.Size
	}
	if a.OneWay {
		return max(direct, round)
	}
	way := int64(abs(direct))*a.PerNotch + abs(a.Place(to)-a.Place(from))
	if 2*way > a.Around || 2*way == a.Around && abs(round) < abs(direct) {
		return round
	}
	return direct
}

// StepsBack reports whether a change breaks the one-way rule.
func (a *Axis) StepsBack(from, to coord.Notch) bool { return a.OneWay && to < from && to != a.Lowest }

// directed reports whether a change may differ from its reverse, in price or in being allowed.
func (a Axis) directed() bool { return a.OneWay }

// Floor returns a symmetric axis on which no change costs more than on a, either
// way, and on which the nearest notch of any range is at one of its ends.
func (a Axis) Floor() Axis {
	a.OneWay = false
	if !a.sorted() {
		a.Places, a.Spacing, a.Around = nil, 0, int64(a.Size)*a.PerNotch
	}
	return a
}

// StandAt puts the origin on a notch.
func (a *Axis) StandAt(notch coord.Notch) { a.Origin = &Origin{notch, notch, a.Place(notch)} }

// adjacent reports whether a change is one notch.
func (a *Axis) adjacent(from, to coord.Notch) bool {
	return a.Shape == Choice || abs(a.Offset(from, to)) == 1
}

// Cheapest returns a cost that no change of the axis is below.
func (a *Axis) Cheapest() int64 {
	if a.Size < 2 {
		return 0
	}
	if !a.sorted() {
		return a.Settle + a.PerNotch
	}
	least := min(a.Change(0, 1), a.Change(a.Size-1, 0))
	for notch := coord.Notch(2); a.Places != nil && notch < a.Size; notch++ {
		least = min(least, a.Change(notch-1, notch))
	}
	return least
}

// Unevenness returns what any visit to all the notches must pay beyond the
// Cheapest for each change. The changes span the axis, and on a sorted line no
// spanning tree is lighter than the steps between neighbours.
func (a *Axis) Unevenness() *big.Int {
	total := new(big.Int)
	if a.Places == nil || a.Shape != Line || !a.sorted() {
		return total
	}
	cheapest := a.Cheapest()
	for notch := coord.Notch(1); notch < a.Size; notch++ {
		total.Add(total, big.NewInt(a.Change(notch-1, notch)-cheapest))
	}
	return total
}

// sorted reports whether the places only rise or only fall, so that the closest are neighbours.
func (a *Axis) sorted() bool {
	return slices.IsSorted(a.Places) || slices.IsSortedFunc(a.Places, func(x, y int64) int { return cmp.Compare(y, x) })
}

func abs[N ~int32 | int64](n N) N { return max(n, -n) }
