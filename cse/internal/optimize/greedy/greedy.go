// Package greedy shrinks a circuit in two quick passes, with no search. It takes
// the commonest factors out of each sum (the greedy multivariate Horner scheme),
// then shares the commonest pairs of operands (as in Paar's algorithm, or Re-Pair).
// Its time is close to linear, so it copes with any size.
package greedy

import (
	"context"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// Run repeats the passes until they gain under 3%, or ctx ends, and retires c. A large circuit is
// not kept to go back to, to save memory: its last round stands even if it lost a little.
func Run(ctx context.Context, c *circuit.Circuit) *circuit.Netlist {
	for ctx.Err() == nil {
		var before *circuit.Netlist
		if c.Size() <= circuit.Large {
			before = c.Netlist()
		}
		price := c.Price()
		if c = sharePairs(factor(c)); before != nil && (c.Price() >= price || c.Overflowed()) {
			return before
		}
		if 100*c.Price() > 97*price || price == 0 || c.Overflowed() {
			break
		}
	}
	return c.Retire()
}
