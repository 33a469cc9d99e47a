package tour

import (
	"math/big"
	"sync"

	"example.com/hapax/tour/internal/exact"
)

// Point holds, for each column of a Plan, the number of its value.
type Point []int

// Plan is an order of a sweep's points. It is safe for concurrent use.
type Plan struct {
	*space
	order     order
	members   order   // the points that it should visit, if it is the user's own order
	following []int32 // where the step from its last point leads; nil if there is none
	note      string

	indexing sync.Once
	ranks    map[string]int64 // by the points' notches; made when first needed
}

func (sp *space) newPlan(o order, note string) *Plan {
	plan := &Plan{space: sp, order: o, note: note}
	if sp.model.Closed && !atMost(o.len(), 1) {
		plan.following = pointAt(o, new(big.Int))
	}
	return plan
}

// Columns returns the axes, and any carried columns, in the order given.
func (p *Plan) Columns() []Column { return p.columns }

// Len returns the number of points.
func (p *Plan) Len() *big.Int { return p.order.len() }

// Closed reports whether the step from the last point to the first counts.
func (p *Plan) Closed() bool { return p.model.Closed }

// Note returns what the user should be told about the points or their order, or "".
func (p *Plan) Note() string { return p.note }

// convert appends numbers as another type.
func convert[To, From int | int32](to []To, from []From) []To {
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}

// Values returns a point's values as they were typed.
func (p *Plan) Values(point Point) []string {
	values := make([]string, len(point))
	for i, value := range point {
		values[i] = p.columns[i].Value(value)
	}
	return values
}

// StepCost returns the cost of going from one point to another.
func (p *Plan) StepCost(from, to Point) float64 {
	var price int64
	for i := range p.columns {
		c := &p.columns[i]
		price = p.model.Join(price, c.prices.Change(int32(c.Notch(from[i])), int32(c.Notch(to[i]))))
	}
	return exact.Int(price).Mul(p.unit).Float()
}
