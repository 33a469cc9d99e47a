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

	// Back, if it is not nil, is the same axis at another rate. It prices the travel
	// towards lower places.
	Back   *Axis
	Matrix *Matrix // adds to each change; may be nil
	Joined bool    // it is in one of the model's Distances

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
	var price int64
	if a.Back == nil {
		price = a.price(a.between(from, to))
	} else {
		price = a.priceBothWays(a.between(from, to), a.Back.between(from, to))
	}
	if a.Matrix != nil {
		price += a.Matrix.Cost(from, to)
	}
	return price
}

// Entry returns the cost of going from the origin to a notch.
func (a *Axis) Entry(to coord.Notch) int64 {
	if a.startsAt(to) {
		return 0
	}
	price := a.price(a.fromOrigin(to))
	if a.Back != nil {
		price = a.priceBothWays(a.fromOrigin(to), a.Back.fromOrigin(to))
	}
	if a.Matrix != nil {
		price += a.Matrix.Cost(a.originRow(), to)
	}
	return price
}

// originRow returns the row of the Matrix that leads from the origin.
func (a *Axis) originRow() coord.Notch {
	if notch := a.Origin.Above; notch == a.Origin.Below && notch >= 0 && notch < a.Size {
		return notch
	}
	return a.Size
}

// startsAt reports whether a sweep can begin at a notch without a change.
func (a *Axis) startsAt(notch coord.Notch) bool {
	return a.Origin == nil || a.Origin.Below == notch && a.Origin.Above == notch
}

// A leg is the direct way to a notch, which on a ring may not be the one taken.
type leg struct {
	notches int64
	travel  int64 // negative towards lower places
	around  int64 // the cost of a full turn
	falling bool  // towards lower notches
}

func (a *Axis) between(from, to coord.Notch) leg {
	return leg{abs(int64(to - from)), a.Place(to) - a.Place(from), a.Around, to < from}
}

func (a *Axis) fromOrigin(to coord.Notch) leg {
	from := a.Origin
	notches := max(int64(to-from.Below), int64(from.Above-to))
	return leg{notches, a.Place(to) - from.Place, a.Around + int64(from.Above-from.Below)*a.PerNotch, to < from.Above}
}

// direct returns the cost of a leg, without settling.
func (a *Axis) direct(l leg) int64 {
	if a.Shape == Choice {
		return a.PerNotch + abs(l.travel)
	}
	return l.notches*a.PerNotch + abs(l.travel)
}

// turns returns the costs of turning a ring forward, and backward, to the end of a leg.
func (a *Axis) turns(l leg) (forward, backward int64) {
	way := a.direct(l)
	if l.falling {
		return l.around - way, way
	}
	return way, l.around - way
}

func (a *Axis) price(l leg) int64 {
	if a.Shape != Ring {
		return a.Settle + a.direct(l)
	}
	return a.Settle + a.cheaperTurn(a.turns(l))
}

// priceBothWays takes one leg twice: as the axis sees it, and as its Back does.
func (a *Axis) priceBothWays(out, back leg) int64 {
	switch {
	case a.Shape == Ring:
		forward, _ := a.turns(out)
		_, backward := a.Back.turns(back)
		return a.Settle + a.cheaperTurn(forward, backward)
	case out.travel < 0 || back.travel < 0:
		return a.Back.price(back)
	}
	return a.price(out)
}

func (a *Axis) cheaperTurn(forward, backward int64) int64 {
	if a.OneWay {
		return forward
	}
	return min(forward, backward)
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
	forward, backward := a.turns(a.between(from, to))
	if a.Back != nil {
		_, backward = a.Back.turns(a.Back.between(from, to))
	}
	switch {
	case a.OneWay || forward < backward:
		return max(direct, round)
	case backward < forward:
		return min(direct, round)
	case abs(round) < abs(direct):
		return round
	}
	return direct
}

// StepsBack reports whether a change breaks the one-way rule.
func (a *Axis) StepsBack(from, to coord.Notch) bool { return a.OneWay && to < from && to != a.Lowest }

// Directed reports whether a change may differ from its reverse, in price or in being allowed.
func (a Axis) Directed() bool {
	return a.OneWay || a.Back != nil || a.Matrix != nil && !a.Matrix.symmetric
}

// Even reports whether all steps of one notch in one direction cost the same.
func (a *Axis) Even() bool { return a.Places == nil && a.Matrix == nil }

// Symmetric returns an axis with one rate, and no matrix or origin, on which no change
// costs more than on a.
func (a Axis) Symmetric() Axis {
	if a.Back != nil && a.Back.span()+a.Back.Around < a.span()+a.Around {
		a.Spacing, a.Places, a.Around = a.Back.Spacing, a.Back.Places, a.Back.Around
	}
	if a.Matrix != nil {
		a.Settle += a.Matrix.cheapest
	}
	a.Back, a.Matrix, a.Origin = nil, nil, nil
	return a
}

// span returns the travel between the furthest places.
func (a *Axis) span() int64 {
	low, high := int64(0), a.Place(a.Size-1)
	if a.Places != nil {
		low, high = slices.Min(a.Places), slices.Max(a.Places)
	}
	return high - low
}

// Floor returns a symmetric axis on which no change costs more than on a, either
// way, and on which the nearest notch of any range is at one of its ends.
func (a Axis) Floor() Axis {
	a = a.Symmetric()
	a.OneWay = false
	if !a.sorted() {
		a.Places, a.Spacing, a.Around = nil, 0, int64(a.Size)*a.PerNotch
	}
	return a
}

// StandAt puts the origin on a notch.
func (a *Axis) StandAt(notch coord.Notch) {
	a.Origin = &Origin{notch, notch, a.Place(notch)}
	if a.Back != nil {
		a.Back = new(*a.Back)
		a.Back.StandAt(notch)
	}
}

// adjacent reports whether a change is one notch.
func (a *Axis) adjacent(from, to coord.Notch) bool {
	return a.Shape == Choice || abs(a.Offset(from, to)) == 1
}

// Cheapest returns a cost that no change of the axis is below.
func (a *Axis) Cheapest() int64 {
	if a.Size < 2 {
		return 0
	}
	if a.Back != nil || a.Matrix != nil {
		return new(a.Symmetric()).Cheapest()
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
	a = new(a.Symmetric())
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
