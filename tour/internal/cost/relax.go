package cost

import "slices"

// This file gives the bounds symmetric models in place of one with two rates on an axis.
// It amortises: whatever goes up a line comes down again, but for the height between
// the ends of the order. So both ways may be charged at the mean of their rates.

// A Relaxation is a model of Symmetric axes. No order's steps cost less in the true
// model than they do in this one, less the Rebate.
type Relaxation struct {
	*Model
	Rebate int64
}

// Relaxations returns some, of which the first has the lower rate of each axis.
func (m *Model) Relaxations() []Relaxation {
	floor := Relaxation{Model: m.Clone()}
	var twoRates []int
	for i, a := range m.Axes {
		floor.Axes[i] = a.Symmetric()
		if a.Back != nil && a.Shape == Line && m.Adds(i) {
			twoRates = append(twoRates, i)
		}
	}
	all := []Relaxation{floor}
	// The outermost axis need not come down again, and any may be the outermost.
	for outermost := -1; len(twoRates) > 0 && outermost < len(twoRates); outermost++ {
		relaxed := Relaxation{Model: floor.Clone()}
		for j, i := range twoRates {
			if j != outermost {
				relaxed.Rebate += relaxed.Axes[i].chargeMeanRate(&m.Axes[i])
			}
		}
		if m.Closed {
			relaxed.Rebate = 0
		}
		all = append(all, relaxed)
	}
	return all
}

// chargeMeanRate gives a the mean of another axis's rates, and returns the most by
// which that overprices a path.
func (a *Axis) chargeMeanRate(of *Axis) (rebate int64) {
	a.Spacing, a.Places = (of.Spacing+of.Back.Spacing)/2, slices.Clone(of.Places)
	for i := range a.Places {
		if a.Places[i] += of.Back.Places[i]; a.Places[i]%2 != 0 {
			*a = of.Symmetric() // to round a place could overprice every step
			return 0
		}
		a.Places[i] /= 2
	}
	return (abs(of.span()-of.Back.span()) + 1) / 2
}
