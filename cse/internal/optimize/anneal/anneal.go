// Package anneal shrinks a circuit by simulated annealing. A step picks a node
// and proposes another definition with the same value; the counts of uses tell
// at once what that would cost. A dearer definition is accepted with a
// probability that shrinks exponentially with the rise (the Metropolis rule), and
// falls to nothing over the run. That lets the search climb out of local minima.
package anneal

import (
	"math"

	"example.com/hapax/cse/internal/optimize/budget"
	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/rng"
)

// batch is how many steps run at one probability, between two reports.
const batch = 4096

type annealer struct {
	*circuit.Circuit
	rng     rng.Source
	leading leadingIndex

	// odds[k] is the chance, out of 2^64, that the price may rise by more than k.
	odds [4 * circuit.OperationPrice]uint64
}

// Run returns an annealed copy of start. The probability of accepting one more
// operation falls evenly from hot to cold.
func Run(start *circuit.Netlist, hot, cold float64, b *budget.Budget) *circuit.Netlist {
	return run(start.Build(start.Rules), hot, cold, math.MaxInt, b)
}

// ForTime returns a copy of start that takes less time, by a search that accepts
// next to no rise. It ends early if the copy comes to have maxOperations.
func ForTime(start *circuit.Netlist, maxOperations int, b *budget.Budget) *circuit.Netlist {
	const hot = 1e-4
	rules := start.Rules
	rules.Timed = true
	return run(start.Build(rules), hot, 0, maxOperations, b)
}

func run(c *circuit.Circuit, hot, cold float64, maxOperations int, b *budget.Budget) *circuit.Netlist {
	a := &annealer{Circuit: c, rng: b.Seed}
	a.indexLeadingTerms()
	steps := min(batch, b.Steps/16+1)
	for more := len(a.Operations()) > 0 && b.Steps > 0; more; more = b.Take(steps) {
		a.setAcceptProbability(cold + float64((hot-cold)*b.Left()))
		for range steps {
			if a.step(); len(a.Operations()) >= maxOperations {
				return packed(a.Retire())
			}
		}
	}
	return packed(a.Retire())
}

// packed returns a netlist without the gaps and the constants that a search has left.
func packed(l *circuit.Netlist) *circuit.Netlist { return l.Build(l.Rules).Retire() }

// setAcceptProbability uses only operations that round alike on every processor.
func (a *annealer) setAcceptProbability(probability float64) {
	perUnit := probability
	for units := circuit.OperationPrice; units > 1; units /= 2 {
		perUnit = math.Sqrt(perUnit)
	}
	chance := float64(1 << 64)
	for k := range a.odds {
		chance *= perUnit
		a.odds[k] = uint64(chance)
	}
}

// drawLimit returns how far this step may raise the price.
func (a *annealer) drawLimit() int {
	draw, limit := a.rng.Uint64(), 0
	for limit < len(a.odds) && draw < a.odds[limit] {
		limit++
	}
	return limit
}

func (a *annealer) step() {
	operations := a.Operations()
	r := operations[a.rng.Below(len(operations))]
	if d := a.propose(r); d != nothing {
		a.Redefine(r, d, a.drawLimit())
	}
	for _, added := range a.Sweep() {
		a.noteLeadingTerms(added)
	}
}

// nothing is the proposal of a move that does not apply.
var nothing circuit.Definition

// How often each move is tried, in percent. Half of the steps resubstitute. Of
// the others, those left over factor a sum or regroup a product.
const (
	resubstituteShare = 50
	regroupShare      = 35
	distributeShare   = 25
)

func (a *annealer) propose(r circuit.Ref) circuit.Definition {
	if a.rng.Percent(resubstituteShare) && !a.Rules.KeepAtoms {
		return a.resubstitute(r)
	}
	op := a.Node(r).Op
	x, y := a.shuffledOperands(r)
	switch share := a.rng.Below(100); {
	case x == y && op == circuit.Mul && a.Partner(x) != circuit.None:
		return a.complement(x)
	case share < regroupShare:
		return a.regroup(op, x, y)
	case share < regroupShare+distributeShare && op == circuit.Mul:
		return a.distribute(x, y)
	case share < regroupShare+distributeShare:
		return a.spill(x, y)
	case op == circuit.Mul:
		return a.regroup(op, x, y)
	}
	return a.factor(x, y)
}
