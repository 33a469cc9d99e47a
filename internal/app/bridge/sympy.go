package bridge

// Python walks a SymPy or SymEngine expression, and sends each node once, under the
// name of its class. This file builds what the expression's text would: SymPy has
// no subtraction, division or square root, and only its printer brings them back.

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"example.com/hapax/cse"
)

// An expressionGraph comes with a buffer of nodes, in 32-bit words: for each its
// head, its number of operands, and those. The inputs count as the first nodes.
type expressionGraph struct {
	Inputs []string    // any text
	Heads  [][2]string // a kind and a text: see sympyReader.node
	Roots  []uint32
}

// A sympyNode is a value, and what a sum or a product needs to know of it.
type sympyNode struct {
	value cse.Expr
	// If isNegative, value is -magnitude. If isReciprocal, it is 1/magnitude.
	magnitude                cse.Expr
	isNegative, isReciprocal bool
	number                   *big.Rat // nil unless it is a finite number
	isFloat, isE             bool
}

type sympyReader struct{ *cse.Builder }

var errNodes = defect("the expression graph is malformed")

// program builds the graph, with its inputs in the order given.
func (g expressionGraph) program(ctx context.Context, words []byte) (*cse.Program, error) {
	b := sympyReader{cse.NewBuilder()}
	names, nodes := make([]string, len(g.Inputs)), make([]sympyNode, len(g.Inputs))
	for i, text := range g.Inputs {
		names[i] = b.FreshName(text)
		nodes[i].value = b.Input(names[i])
	}
	word := func(i int) int64 { return int64(binary.NativeEndian.Uint32(words[4*i:])) }
	var operands []sympyNode
	for ; len(words) > 0; words = words[4*(2+len(operands)):] {
		if len(words) < 8 || word(0) >= int64(len(g.Heads)) || 4*(2+word(1)) > int64(len(words)) {
			return nil, errNodes
		}
		operands = operands[:0]
		for i := range int(word(1)) {
			if word(2+i) >= int64(len(nodes)) {
				return nil, errNodes
			}
			operands = append(operands, nodes[word(2+i)])
		}
		node, err := b.node(g.Heads[word(0)][0], g.Heads[word(0)][1], operands)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	for i, root := range g.Roots {
		if int64(root) >= int64(len(nodes)) {
			return nil, errNodes
		}
		b.Result(b.FreshName("out"+strconv.Itoa(i)), nodes[root].value)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, err := b.Program()
	if err != nil {
		return nil, err
	}
	return p.WithInputs(names...)
}

func (b sympyReader) node(kind, text string, operands []sympyNode) (sympyNode, error) {
	switch {
	case kind == "rational":
		if x, ok := new(big.Rat).SetString(text); ok {
			return b.number(x, false), nil
		}
	case kind == "float":
		x, err := strconv.ParseFloat(text, 64)
		if err == nil && (x == 0 || math.IsInf(x, 0) || math.IsNaN(x)) {
			return sympyNode{value: b.Float(x)}, nil
		} else if err == nil {
			return b.number(new(big.Rat).SetFloat64(x), true), nil
		}
	case kind == "constant":
		return sympyNode{value: b.Constant(text), isE: text == "E"}, nil
	case text == "Add" && len(operands) > 0:
		return b.sum(operands), nil
	case text == "Mul":
		return b.product(operands), nil
	case text == "Pow" && len(operands) == 2:
		return b.power(operands[0], operands[1])
	case text == "Piecewise" && len(operands)%2 == 0: // values and conditions, in turn
		value := b.Float(math.NaN())
		for i := len(operands) - 2; i >= 0; i -= 2 {
			value = b.If(operands[i+1].value, operands[i].value, value)
		}
		return sympyNode{value: value}, nil
	default:
		return b.call(text, operands), nil
	}
	return sympyNode{}, errNodes
}

func (b sympyReader) number(x *big.Rat, isFloat bool) sympyNode {
	literal := b.Rat
	if isFloat {
		literal = func(x *big.Rat) cse.Expr {
			nearest, _ := x.Float64()
			return b.Float(nearest)
		}
	}
	return sympyNode{value: literal(x), magnitude: literal(new(big.Rat).Abs(x)), isNegative: x.Sign() < 0, number: x, isFloat: isFloat}
}

// sum adds the terms in order, but for a number, which SymPy keeps first and prints last.
func (b sympyReader) sum(terms []sympyNode) sympyNode {
	if len(terms) > 2 && terms[0].number != nil {
		terms = append(terms[1:len(terms):len(terms)], terms[0])
	}
	total := terms[0].value
	for _, term := range terms[1:] {
		if term.isNegative {
			total = total.Sub(term.magnitude)
		} else {
			total = total.Add(term.value)
		}
	}
	return sympyNode{value: total}
}

// product divides the factors that have positive powers by those that have negative ones.
func (b sympyReader) product(factors []sympyNode) (result sympyNode) {
	var above, below []cse.Expr
	for _, factor := range factors {
		switch x := factor.number; {
		case factor.isReciprocal:
			below = append(below, factor.magnitude)
		case x == nil:
			above = append(above, factor.value)
		case factor.isFloat || !x.Num().IsInt64() || !x.Denom().IsInt64(): // whose parts might overflow
			above = append(above, factor.magnitude)
		default:
			if numerator := new(big.Int).Abs(x.Num()); numerator.Cmp(big.NewInt(1)) != 0 {
				above = append(above, b.Rat(new(big.Rat).SetInt(numerator)))
			}
			if !x.IsInt() {
				below = append(below, b.Int(x.Denom().Int64()))
			}
		}
		result.isNegative = result.isNegative != (factor.number != nil && factor.isNegative)
	}
	if result.magnitude = b.multiply(above); len(below) > 0 {
		result.magnitude = result.magnitude.Div(b.multiply(below))
	}
	if result.value = result.magnitude; result.isNegative {
		result.value = result.magnitude.Neg()
	}
	return result
}

func (b sympyReader) multiply(factors []cse.Expr) cse.Expr {
	if len(factors) == 0 {
		return b.Int(1)
	}
	total := factors[0]
	for _, factor := range factors[1:] {
		total = total.Mul(factor)
	}
	return total
}

func (b sympyReader) power(base, exponent sympyNode) (sympyNode, error) {
	n := exponent.number
	switch {
	case base.isE:
		return sympyNode{value: b.Call("exp", exponent.value)}, nil
	case n == nil:
		return sympyNode{value: base.value.Pow(exponent.value)}, nil
	case base.number != nil && base.isNegative && !n.IsInt():
		return sympyNode{}, fmt.Errorf("(%s)**(%s) is complex, and only real numbers are supported", base.number.RatString(), n.RatString())
	}
	var magnitude cse.Expr
	switch new(big.Rat).Abs(n).RatString() {
	case "1":
		magnitude = base.value
	case "1/2":
		magnitude = b.Call("sqrt", base.value)
	default:
		magnitude = base.value.Pow(exponent.magnitude)
	}
	if exponent.isNegative {
		return sympyNode{value: b.Int(1).Div(magnitude), magnitude: magnitude, isReciprocal: true}, nil
	}
	return sympyNode{value: magnitude}, nil
}

// call leaves the meaning of a name to the builder. A NaN may stand for a complex number
// or for missing data, so Min and Max pass it on, as NumPy's do.
func (b sympyReader) call(name string, operands []sympyNode) sympyNode {
	arguments := make([]cse.Expr, len(operands))
	for i, operand := range operands {
		arguments[i] = operand.value
	}
	value := b.Call(name, arguments...)
	if name == "Min" || name == "Max" {
		for _, x := range operands {
			if x.number == nil {
				value = b.If(x.value.NotEqual(x.value), x.value, value)
			}
		}
	}
	return sympyNode{value: value}
}
