package circuit

import (
	"math"
	"math/big"

	"example.com/hapax/cse/internal/optimize/field"
)

// Constant returns the node of a constant that the circuit's Pool knows.
func (c *Circuit) Constant(value field.Residue) Ref {
	if r := c.findWithin(value, 0, math.Inf(1)); r != None {
		return r
	}
	return c.place(Node{Op: Const, Value: value, Magnitude: math.Abs(c.Pool.Approx(value))})
}

// Number returns the node of a fraction.
func (c *Circuit) Number(x *big.Rat) Ref { return c.Constant(c.Pool.Enter(x)) }

// Quotient returns a/b for two constants.
func (c *Circuit) Quotient(a, b Ref) Ref { return c.Constant(c.Pool.Quo(c.Value(a), c.Value(b))) }

// Add returns a + b.
func (c *Circuit) Add(a, b Ref) Ref {
	switch {
	case a.IsZero():
		return b
	case b.IsZero():
		return a
	}
	return c.operation(Add, c.Value(a).Add(c.Value(b)), a, b)
}

// Mul returns a * b.
func (c *Circuit) Mul(a, b Ref) Ref {
	switch {
	case a.IsZero() || b.IsZero():
		return Zero
	case a.IsUnit():
		return b.SignedAs(a)
	case b.IsUnit():
		return a.SignedAs(b)
	}
	return c.operation(Mul, c.Value(a).Mul(c.Value(b)), a, b)
}

// Apply returns a + b or a * b.
func (c *Circuit) Apply(op Op, a, b Ref) Ref {
	if op == Add {
		return c.Add(a, b)
	}
	return c.Mul(a, b)
}

// Fold returns the sum or product of the operands, as a balanced tree.
func (c *Circuit) Fold(op Op, operands []Ref) Ref {
	switch len(operands) {
	case 0:
		return op.Identity()
	case 1:
		return operands[0]
	}
	half := len(operands) / 2
	return c.Apply(op, c.Fold(op, operands[:half]), c.Fold(op, operands[half:]))
}

// Power returns base to a whole power, by repeated squaring.
func (c *Circuit) Power(base Ref, exponent int) Ref {
	if exponent <= 1 {
		return []Ref{One, base}[exponent]
	}
	root := c.Power(base, exponent/2)
	return c.Mul(c.Mul(root, root), c.Power(base, exponent%2))
}

// maxDegree keeps degrees from overflowing under repeated squaring.
const maxDegree = 1 << 29

// operation finds or makes the node for a op b, which has the given value.
func (c *Circuit) operation(op Op, value field.Residue, a, b Ref) Ref {
	x, y := c.Node(a), c.Node(b)
	support, magnitude := x.Support|y.Support, magnitudeOf(op, x, y)
	if r := c.findWithin(value, support, c.tolerated(magnitude)); r != None {
		if isPlain := op == Add && !x.IsOperation() && !y.IsOperation(); !isPlain || c.IsPlainSum(r) {
			return r
		}
	}
	switch {
	case support != 0:
	case op == Add:
		return c.Constant(c.Pool.Add(c.Value(a), c.Value(b)))
	default:
		return c.Constant(c.Pool.Mul(c.Value(a), c.Value(b)))
	}
	degree := max(x.Degree, y.Degree)
	if op == Mul {
		degree = max(degree, min(x.Degree+y.Degree, maxDegree))
	}
	return c.place(Node{
		Op: op, A: a, B: b, Value: value, Support: support, Magnitude: magnitude, Degree: degree,
		Inverted: op == Mul && x.Inverted && y.Inverted, price: c.priceOf(op, x, y),
	})
}

func magnitudeOf(op Op, x, y *Node) float64 {
	if op == Add {
		return x.Magnitude + y.Magnitude
	}
	return x.Magnitude * y.Magnitude
}

// tolerated returns the largest magnitude that may stand in for the given one.
// One that has overflowed says nothing about accuracy, so nothing may.
func (c *Circuit) tolerated(magnitude float64) float64 {
	if magnitude *= c.Rules.Tolerance; magnitude <= math.MaxFloat64 {
		return magnitude
	}
	return -1
}

// sealDiscount lowers the magnitude that a sealed sum shows to its users. Any
// form of them that has the sum multiplied out is then larger, and is refused.
const sealDiscount = 0.9

// Seal seals r if it is a sum, or the sums among its factors if it is a product.
func (c *Circuit) Seal(r Ref) {
	for _, factor := range c.Factors(nil, r) {
		if n := c.Node(factor); n.Op == Add && !n.Sealed {
			n.Sealed = true
			n.Magnitude *= sealDiscount
		}
	}
}

// MaxFactors bounds the work of opening a product, which can have
// exponentially many factors.
const MaxFactors = 48

// Factors appends references whose product is r. They are products themselves
// only if there would be too many otherwise.
func (c *Circuit) Factors(factors []Ref, r Ref) []Ref {
	start := len(factors)
	factors = append(factors, r)
	for i := start; i < len(factors) && len(factors)-start < MaxFactors; {
		if c.Node(factors[i]).Op != Mul {
			i++
			continue
		}
		a, b := c.Operands(factors[i])
		factors[i] = a
		factors = append(factors, b)
	}
	return factors
}
