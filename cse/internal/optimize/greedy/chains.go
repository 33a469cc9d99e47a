package greedy

import (
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// chains is a circuit seen as sums and products of any number of operands.
type chains struct {
	store []circuit.Ref
	spans []span // by the index of the node that heads a chain; empty for a node that only links one
}

// A span is a stretch of the store.
type span struct{ start, end int32 }

func (c chains) at(s span) []circuit.Ref { return c.store[s.start:s.end] }

// of returns the operands of a chain.
func (c chains) of(head circuit.Ref) []circuit.Ref { return c.at(c.spans[head.Index()]) }

// flatten opens products even where they are shared, so that their factors can be
// paired afresh. That can make a circuit several times larger for a while, so in a
// large one it is kept for the terms of polynomials that are multiplied out.
func flatten(c *circuit.Circuit) chains {
	spans, needed := make([]span, c.Size()), c.Roots()
	store := make([]circuit.Ref, 0, 2*c.Size())
	order := c.Order()
	isMonomial := findMonomials(c, order)
	for _, r := range slices.Backward(order) {
		n := c.Node(r)
		if !needed[r.Index()] || !n.IsOperation() {
			continue
		}
		start := len(store)
		if n.Op == circuit.Mul && (c.Size() <= circuit.Large || n.Uses == 1 && isMonomial[r.Index()]) {
			store = c.Factors(store, r)
		} else {
			store = appendPrivate(store, c, r)
		}
		spans[r.Index()] = span{int32(start), int32(len(store))}
		for _, operand := range store[start:] {
			needed[operand.Index()] = true
		}
	}
	return chains{store, spans}
}

// findMonomials marks, by index, the constants, the atoms and their products.
func findMonomials(c *circuit.Circuit, order []circuit.Ref) []bool {
	isMonomial := make([]bool, c.Size())
	for _, r := range order {
		n := c.Node(r)
		isMonomial[r.Index()] = !n.IsOperation() || n.Op == circuit.Mul && isMonomial[n.A.Index()] && isMonomial[n.B.Index()]
	}
	return isMonomial
}

// appendPrivate opens a sum or product, and those within it that nothing else uses.
func appendPrivate(operands []circuit.Ref, c *circuit.Circuit, head circuit.Ref) []circuit.Ref {
	start, op := len(operands), c.Node(head).Op
	a, b := c.Operands(head)
	operands = append(operands, a, b)
	for i := start; i < len(operands) && (op == circuit.Add || len(operands)-start < circuit.MaxFactors); {
		if n := c.Node(operands[i]); n.Op != op || n.Uses > 1 || n.Sealed {
			i++
			continue
		}
		a, b = c.Operands(operands[i])
		operands[i] = a
		operands = append(operands, b)
	}
	return operands
}
