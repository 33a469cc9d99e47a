package optimize

import (
	"cmp"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/circuit"
)

// A choice keeps the fastest form seen so far, by the graph's cost model. It
// starts as the input, and takes no form with more operations than that.
type choice struct {
	in    *input
	given graph.Counts

	best       Result
	cost       graph.Cost
	operations int64

	// lostToQuotients says that the last form was the best, but for what it had made of the quotients.
	lostToQuotients bool
}

func newChoice(in *input) *choice {
	given := in.Count(in.roots)
	return &choice{in: in, given: given, best: Result{Roots: in.roots}, cost: in.Cost(in.roots), operations: given.Total()}
}

func (ch *choice) consider(circuits []*circuit.Circuit) {
	for _, c := range circuits {
		for _, roots := range ch.in.raise(c) {
			counts, cost := ch.in.Count(roots), ch.in.Cost(roots)
			if ch.spoilsQuotients(roots, counts) {
				ch.lostToQuotients = counts.Total() < ch.operations
			} else if counts.Total() <= ch.given.Total() && cmp.Or(cmp.Compare(cost, ch.cost), cmp.Compare(counts.Total(), ch.operations)) < 0 {
				ch.best, ch.cost, ch.operations, ch.lostToQuotients = Result{roots, ch.in.literals}, cost, counts.Total(), false
			}
		}
	}
}

// spoilsQuotients reports whether a form has more divisions than the input or, in
// safe arithmetic, has merged quotients into values of a higher degree.
func (ch *choice) spoilsQuotients(roots []graph.ID, counts graph.Counts) bool {
	// A call for x**(-4/3) may become a division and a root that is shared.
	if counts.Divisions > ch.given.Divisions+max(0, ch.given.Calls-counts.Calls) {
		return true
	}
	if ch.in.fast || ch.in.float32 || counts.Divisions == 0 {
		return false
	}
	const rounding = 1.001
	now := degree(ch.in.Graph, roots)
	return now > ordinaryDegree && now > rounding*degree(ch.in.Graph, ch.in.roots)
}
