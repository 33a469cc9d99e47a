package formula

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"
	"unicode"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

func (b *builder) Literal(at syntax.Span) (syntax.Value, error) {
	w := b.words.find(b.text, at)
	if w.value.ID == 0 {
		id, err := b.literal(w.text)
		if err != nil {
			return syntax.Value{}, err
		}
		w.value = syntax.Value{ID: id, Tag: uint32(graph.Numeric)}
	}
	return w.value, nil
}

func (b *builder) literal(text string) (graph.ID, error) {
	if !b.WolframTokens {
		if number := strings.TrimRightFunc(text, unicode.IsLetter); number != text && number != "" {
			return 0, fmt.Errorf("%.40s is not a number; a product needs its *", text)
		}
		return b.g.Literal(text)
	}
	digits, exponent, scaled := strings.Cut(text, "*^")
	digits, _, marked := strings.Cut(digits, "`")
	if scaled || marked {
		digits += "e" + cmp.Or(exponent, "0")
	}
	id, err := b.g.Literal(digits)
	if err == nil && !marked && !strings.Contains(digits, ".") { // 3*^-2 is exact
		id = b.g.Number(b.g.Value(id).Exact, false)
	}
	return id, err
}

// fold works out arithmetic on exact numbers, so that 1/3 is one third.
func (b *builder) fold(n graph.Node) graph.ID {
	id, known := b.folded[n]
	if !known {
		if exact := b.exactly(n); exact != nil {
			id = b.g.Number(exact, false)
		} else {
			id = b.g.Apply(n)
		}
		b.folded[n] = id
	}
	return id
}

// mostExactBits keeps a folded number within the range of floating point.
const mostExactBits = 1000

// exactly returns the value of an operation on two numbers, or nil.
func (b *builder) exactly(n graph.Node) *big.Rat {
	x, y := b.g.Value(n.A), b.g.Value(n.B)
	bits := func(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }
	exponent, whole := b.g.SmallInteger(n.B)
	result := new(big.Rat)
	switch {
	case x.IsFloat || y.IsFloat:
		return nil
	case n.Op == graph.Add:
		result.Add(x.Exact, y.Exact)
	case n.Op == graph.Sub:
		result.Sub(x.Exact, y.Exact)
	case n.Op == graph.Mul:
		result.Mul(x.Exact, y.Exact)
	case n.Op == graph.Div && y.Exact.Sign() != 0:
		result.Quo(x.Exact, y.Exact)
	case n.Op == graph.Pow && whole && x.Exact.Sign() != 0 && max(exponent, -exponent)*int64(bits(x.Exact)-1) <= mostExactBits:
		size := big.NewInt(max(exponent, -exponent))
		result.SetFrac(new(big.Int).Exp(x.Exact.Num(), size, nil), new(big.Int).Exp(x.Exact.Denom(), size, nil))
		if exponent < 0 {
			result.Inv(result)
		}
	default:
		return nil
	}
	if bits(result) > mostExactBits {
		return nil
	}
	return result
}
