package where

import (
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"example.com/hapax/tour/internal/exact"
)

// maxBits limits the size of a power.
const maxBits = 1 << 16

func (c *Condition) unary(node *ast.UnaryNode) term {
	switch node.Operator {
	case "+":
		return term{number: c.number(node.Node)}
	case "-":
		return apply(exact.Number.Neg, c.number(node.Node))
	}
	operand := c.truth(node.Node)
	return term{truth: func() bool { return !operand() }}
}

func apply(f func(exact.Number) exact.Number, operand func() exact.Number) term {
	return term{number: func() exact.Number { return f(operand()) }}
}

func (c *Condition) binary(node *ast.BinaryNode) term {
	switch node.Operator {
	case "and", "&&":
		left, right := c.truth(node.Left), c.truth(node.Right)
		return term{truth: func() bool { return left() && right() }}
	case "or", "||":
		left, right := c.truth(node.Left), c.truth(node.Right)
		return term{truth: func() bool { return left() || right() }}
	case "==":
		return term{truth: c.equal(node, c.compile(node.Left), c.compile(node.Right))}
	case "!=":
		equal := c.equal(node, c.compile(node.Left), c.compile(node.Right))
		return term{truth: func() bool { return !equal() }}
	case "<", "<=", ">", ">=":
		compare := c.compare(c.operands(node))
		accepts := [3]bool{node.Operator[0] == '<', len(node.Operator) == 2, node.Operator[0] == '>'}
		return term{truth: func() bool { return accepts[compare()+1] }}
	case "in":
		return term{truth: c.membership(node)}
	case "contains", "startsWith", "endsWith":
		test := map[string]func(string, string) bool{
			"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
		}[node.Operator]
		left, right := c.text(node.Left), c.text(node.Right)
		return term{truth: func() bool { return test(left(), right()) }}
	case "matches":
		return term{truth: c.match(node)}
	}
	return term{number: c.arithmetic(node)}
}

func (c *Condition) arithmetic(node *ast.BinaryNode) func() exact.Number {
	a, b := c.operands(node)
	left, right := a.number, b.number
	switch node.Operator {
	case "+":
		return func() exact.Number { return left().Add(right()) }
	case "-":
		return func() exact.Number { return left().Sub(right()) }
	case "*":
		return func() exact.Number { return left().Mul(right()) }
	case "/":
		return func() exact.Number { return c.divide(left(), right()) }
	case "%":
		return func() exact.Number {
			a, b := left(), right()
			return a.Sub(b.Mul(c.divide(a, b).Floor()))
		}
	case "**", "^":
		return func() exact.Number { return c.power(left(), right()) }
	}
	c.refuse(node, "the operator %s cannot be used here", node.Operator)
	return nil
}

func (c *Condition) divide(a, b exact.Number) exact.Number {
	if b.Sign() == 0 {
		return c.fail("division by zero")
	}
	return a.Quo(b)
}

func (c *Condition) power(base, exponent exact.Number) exact.Number {
	n, whole := exponent.Int64()
	switch {
	case !whole:
		return c.fail("a power must be a whole number to be exact; use sqrt, or raise both sides")
	case max(n, -n) > int64(maxBits/base.Bits()):
		return c.fail("the power %d is too large", n)
	case n < 0:
		return c.divide(exact.Int(1), base.Pow(int(-n)))
	}
	return base.Pow(int(n))
}

func (c *Condition) root(n exact.Number) exact.Number {
	if n.Sign() < 0 {
		return c.fail("the root of a negative number")
	}
	return n.Sqrt()
}

// membership compiles "x in [a, b]" and "x in 1..5", which holds whole numbers only.
func (c *Condition) membership(node *ast.BinaryNode) func() bool {
	if span, ok := node.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		item, low, high := c.number(node.Left), c.number(span.Left), c.number(span.Right)
		return func() bool {
			n := item()
			return n.Cmp(n.Floor()) == 0 && n.Cmp(low()) >= 0 && n.Cmp(high()) <= 0
		}
	}
	list, ok := node.Right.(*ast.ArrayNode)
	if !ok {
		c.refuse(node.Right, "'in' needs a list in square brackets")
	}
	item := c.compile(node.Left)
	var tests []func() bool
	for _, member := range list.Nodes {
		tests = append(tests, c.equal(member, item, c.compile(member)))
	}
	return func() bool { return slices.ContainsFunc(tests, func(test func() bool) bool { return test() }) }
}

func (c *Condition) match(node *ast.BinaryNode) func() bool {
	source, ok := node.Right.(*ast.StringNode)
	if !ok {
		c.refuse(node.Right, "'matches' needs a pattern in quotes")
	}
	pattern, err := regexp.Compile(source.Value)
	if err != nil {
		c.refuse(node.Right, "%v", err)
	}
	text := c.text(node.Left)
	return func() bool { return pattern.MatchString(text()) }
}

func (c *Condition) call(node ast.Node, name string, arguments []ast.Node) term {
	var operands []func() exact.Number
	for _, argument := range arguments {
		operands = append(operands, c.number(argument))
	}
	function := map[string]func(exact.Number) exact.Number{
		"abs": exact.Number.Abs, "floor": exact.Number.Floor, "ceil": exact.Number.Ceil, "round": exact.Number.Round,
		"sqrt": c.root, "number": func(n exact.Number) exact.Number { return n },
	}[name]
	wanted := map[string]int{"min": -1, "max": 1}[name]
	switch {
	case function != nil && len(operands) == 1:
		return apply(function, operands[0])
	case wanted == 0 || len(operands) == 0:
		c.refuse(node, "the functions are abs(x), floor(x), ceil(x), round(x), sqrt(x), number(x), min(x, ...) and max(x, ...)")
	}
	return term{number: func() exact.Number {
		best := operands[0]()
		for _, operand := range operands[1:] {
			if n := operand(); n.Cmp(best) == wanted {
				best = n
			}
		}
		return best
	}}
}
