// Package greedy shrinks a circuit in two quick passes, with no search: it takes
// the commonest factors out of each sum, then shares the commonest pairs of
// operands. Its time is close to linear, so it copes with any size.
package greedy

import (
	"context"
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// Run repeats the passes until they gain under 3%, or ctx ends. It may return c itself.
func Run(ctx context.Context, c *circuit.Circuit) *circuit.Circuit {
	for ctx.Err() == nil {
		next := sharePairs(factor(c))
		switch {
		case next.Price() >= c.Price() || next.Overflowed():
			return c
		case 100*next.Price() > 97*c.Price():
			return next
		}
		c = next
	}
	return c
}

// chains is a circuit seen as sums and products of any number of operands. It
// has the operands by the index of the node that heads them, and nil for a node
// that only links a chain.
type chains [][]circuit.Ref

func flatten(c *circuit.Circuit) chains {
	operands, needed := make(chains, c.Size()), c.Roots()
	var store []circuit.Ref
	for _, r := range slices.Backward(c.Order()) {
		n := c.Node(r)
		if !needed[r.Index()] || !n.IsOperation() {
			continue
		}
		start := len(store)
		if n.Op == circuit.Add {
			store = appendTerms(store, c, r)
		} else {
			store = c.Factors(store, r)
		}
		operands[r.Index()] = slices.Clip(store[start:])
		for _, operand := range store[start:] {
			needed[operand.Index()] = true
		}
	}
	return operands
}

// appendTerms opens a sum, and the sums within it that nothing else uses.
func appendTerms(terms []circuit.Ref, c *circuit.Circuit, sum circuit.Ref) []circuit.Ref {
	i := len(terms)
	a, b := c.Operands(sum)
	for terms = append(terms, a, b); i < len(terms); {
		if n := c.Node(terms[i]); n.Op != circuit.Add || n.Uses > 1 || n.Sealed {
			i++
			continue
		}
		a, b = c.Operands(terms[i])
		terms[i] = a
		terms = append(terms, b)
	}
	return terms
}
