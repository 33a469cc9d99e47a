package graph

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
)

// A Value is what a Number stands for.
type Value struct {
	Exact   *big.Rat // shared, so never changed; for a float literal, the decimal as typed
	Float   float64  // the nearest to Exact
	IsFloat bool     // it is a float literal, or comes from one: its last digits mean little
}

// numberKey holds a small fraction as it is, and any other as the index of its text among
// the names, over 0. A float has the complement of its denominator.
type numberKey struct{ numerator, denominator int64 }

// Value returns the value of a Number.
func (g *Graph) Value(id ID) Value { return g.numbers[g.nodes[id].A] }

// Integer returns the number n.
func (g *Graph) Integer(n int64) ID {
	if id, known := g.numberIndex[numberKey{numerator: n, denominator: 1}]; known {
		return id
	}
	return g.Number(new(big.Rat).SetInt64(n), false)
}

func (g *Graph) keyOf(exact *big.Rat, isFloat bool) (key numberKey) {
	if exact.Num().IsInt64() && exact.Denom().IsInt64() {
		key.numerator, key.denominator = exact.Num().Int64(), exact.Denom().Int64()
	} else {
		key.numerator = int64(g.indexOf(exact.Num().Text(16) + "/" + exact.Denom().Text(16)))
	}
	if isFloat {
		key.denominator = ^key.denominator
	}
	return key
}

// Number returns a number. The graph keeps exact, which must not change afterwards.
func (g *Graph) Number(exact *big.Rat, isFloat bool) ID {
	key := g.keyOf(exact, isFloat)
	id, known := g.numberIndex[key]
	if !known {
		nearest, _ := exact.Float64()
		id = g.intern(Node{Op: Number, A: ID(len(g.numbers))}, 0)
		g.numbers, g.numberIndex[key] = append(g.numbers, Value{exact, nearest, isFloat}), id
	}
	return id
}

func (g *Graph) negated(id ID) ID {
	value := g.Value(id)
	if n, ok := g.SmallInteger(id); ok && !value.IsFloat {
		return g.Integer(-n)
	}
	return g.Number(new(big.Rat).Neg(value.Exact), value.IsFloat)
}

// maxLiteralDigits is far more digits than any arithmetic here can use.
const maxLiteralDigits = 4000

// Literal returns the number that an unsigned literal without a suffix spells:
// 12, 1.5, 1e-3 or 0x1.8p52.
func (g *Graph) Literal(text string) (ID, error) {
	value, err := ParseLiteral(text)
	if err != nil {
		return 0, err
	}
	return g.Number(value.Exact, value.IsFloat), nil
}

// ParseLiteral returns the value of a literal, as [Graph.Literal] reads it.
func ParseLiteral(text string) (Value, error) {
	if len(text) > maxLiteralDigits {
		return Value{}, errors.New("this number has more than 4,000 digits")
	}
	nearest, err := strconv.ParseFloat(text, 64)
	if math.IsInf(nearest, 0) {
		return Value{}, errors.New("this number is too large for floating point")
	}
	exact, isFloat := new(big.Rat), strings.ContainsAny(text, ".eEpP")
	// What rounds to zero may have an exponent too large to work out.
	if err == nil && nearest != 0 {
		exact, _ = exact.SetString(text)
	}
	if err != nil || exact == nil {
		return Value{}, errors.New("this is not a number")
	}
	return Value{new(big.Rat).Set(exact), nearest, isFloat}, nil // a copy has no spare digits
}

// SmallInteger returns the value of a Number that is whole and below 2³¹ in size.
func (g *Graph) SmallInteger(id ID) (n int64, ok bool) {
	if g.nodes[id].Op != Number {
		return 0, false
	}
	value := &g.numbers[g.nodes[id].A]
	if !value.Exact.IsInt() || math.Abs(value.Float) > math.MaxInt32 {
		return 0, false
	}
	return int64(value.Float), true
}

// IsLongLiteral reports whether v is a float that takes 13 or more digits to
// write, and so is taken to have been rounded.
func (v Value) IsLongLiteral() bool {
	const shortDigits = 12
	short, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float, 'e', shortDigits-1, 64), 64)
	return v.IsFloat && short != v.Float
}

// FitsSingle reports a number that would overflow in 32 bits, or underflow so
// far that it kept fewer than four digits.
func (v Value) FitsSingle() error {
	const maxError = 1e-4
	switch nearest := float64(float32(v.Float)); {
	case math.IsInf(nearest, 0):
		return diag.Errorf("the number %g is too large for 32 bits", v.Float)
	case math.Abs(nearest-v.Float) > maxError*math.Abs(v.Float):
		return diag.Errorf("the number %g is too small for 32 bits; choose other units, or compute in 64", v.Float)
	}
	return nil
}

// maxExactBits keeps what Exact returns within the range of floating point.
const maxExactBits = 1000

// Exact returns the result of arithmetic on fractions, or nil if that is not a
// fraction of modest size.
func (op Op) Exact(x, y *big.Rat) *big.Rat {
	bits := func(r *big.Rat) int64 { return int64(max(r.Num().BitLen(), r.Denom().BitLen())) }
	result := new(big.Rat)
	switch {
	case op == Add:
		result.Add(x, y)
	case op == Sub:
		result.Sub(x, y)
	case op == Mul:
		result.Mul(x, y)
	case op == Div && y.Sign() != 0:
		result.Quo(x, y)
	case op == Pow && x.Sign() != 0 && y.IsInt() && bits(y) < 16 && (bits(x)-1)<<(max(bits(y), 1)-1) <= maxExactBits:
		size := new(big.Int).Abs(y.Num())
		result.SetFrac(new(big.Int).Exp(x.Num(), size, nil), new(big.Int).Exp(x.Denom(), size, nil))
		if y.Sign() < 0 {
			result.Inv(result)
		}
	default:
		return nil
	}
	if bits(result) > maxExactBits {
		return nil
	}
	return result
}
