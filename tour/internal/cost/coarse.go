package cost

import "slices"

// Clone returns a model whose axes can be changed without changing m's.
func (m *Model) Clone() *Model {
	clone := *m
	clone.Axes = slices.Clone(m.Axes)
	return &clone
}

// Unanchored returns the model of an open path that may start anywhere.
func (m *Model) Unanchored() *Model {
	free := m.Clone()
	free.Closed = false
	for i := range free.Axes {
		free.Axes[i].Origin = nil
	}
	return free
}

// Coarse returns the model in a unit so large that no price is above MaxStepCost,
// and how many of m's units that is. A unit of 1 loses nothing.
func (m *Model) Coarse() (coarse *Model, unit int64) {
	var reach int64
	for i := range m.Axes {
		reach += m.Axes[i].reach()
	}
	coarse, unit = m.Clone(), reach/MaxStepCost+1
	for i := range coarse.Axes {
		if unit > 1 {
			coarse.Axes[i].divide(unit)
		}
	}
	return coarse, unit
}

// RoundingSlack returns the most by which a Coarse model can overprice an order.
// Amounts are rounded down, so only a difference of two can come out too high.
func (m *Model) RoundingSlack(points int) (slack int64) {
	for i := range m.Axes {
		slack += 2*int64(points+1) + int64(m.Axes[i].Size)
	}
	return slack + int64(len(m.Distances)*(points+1)) // each length is rounded up
}

// reach returns a price that no change or entry is above.
func (a *Axis) reach() int64 {
	notches, travel := int64(a.Size), int64(a.Size)*a.Spacing
	if a.Places != nil {
		travel = slices.Max(a.Places) - slices.Min(a.Places)
	}
	reach := a.Settle + notches*a.PerNotch + travel + a.Around + a.Entry(0)
	if a.Back != nil {
		reach += a.Back.reach()
	}
	if a.Matrix != nil {
		reach += a.Matrix.dearest
	}
	return reach
}

func (a *Axis) divide(unit int64) {
	if a.Back != nil {
		a.Back = new(*a.Back)
		a.Back.divide(unit)
	}
	if a.Matrix != nil {
		a.Matrix = a.Matrix.mapped(func(cost int64) int64 { return cost / unit })
	}
	size := int64(a.Size)
	turn := (a.Around - size*a.PerNotch) / unit
	a.PerNotch, a.Settle, a.Spacing = a.PerNotch/unit, a.Settle/unit, a.Spacing/unit
	a.Places = slices.Clone(a.Places)
	for i := range a.Places {
		a.Places[i] /= unit
	}
	if a.Places == nil {
		turn = size * a.Spacing
	}
	if a.Shape == Ring {
		a.Around = size*a.PerNotch + turn
	}
	if a.Origin != nil {
		a.Origin = &Origin{a.Origin.Below, a.Origin.Above, a.Origin.Place / unit}
	}
}
