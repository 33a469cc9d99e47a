// Package greedy shrinks a circuit in two quick passes, with no search. It takes
// the commonest factors out of each sum (the greedy multivariate Horner scheme),
// then shares the commonest pairs of operands (as in Paar's algorithm, or Re-Pair).
// Its time is close to linear, so it copes with any size.
package greedy

import (
	"context"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// Run repeats the passes until they gain under 3%, or ctx ends. It may return c
// itself. A large circuit is not kept to go back to, since that would take half as
// much memory again: its last round stands even if it lost a little.
func Run(ctx context.Context, c *circuit.Circuit) *circuit.Circuit {
	for ctx.Err() == nil {
		price := c.Price()
		if c.Size() > circuit.Large { // a branch of its own, or the compiler keeps c alive
			c = sharePairs(factor(c))
		} else if next := sharePairs(factor(c)); next.Price() < price && !next.Overflowed() {
			c = next
		}
		if 100*c.Price() > 97*price || price == 0 || c.Overflowed() {
			return c
		}
	}
	return c
}
