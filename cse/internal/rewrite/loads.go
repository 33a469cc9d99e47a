package rewrite

import (
	"cmp"
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// planCopies decides how each input is written. It is first copied to a
// temporary if it is needed after a store may have changed it, if it is costly
// and needed twice, or if it would seem to be read only under a condition.
func (w *blockWriter) planCopies() {
	uses, counts := w.findUses(), w.Graph.Uses(w.plan.Roots)
	w.copies = map[int][]input{}
	for _, in := range w.inputs {
		if counts[in.id] == 0 {
			continue
		}
		w.printer.Bind(in.id, w.notation.Operand(in.Operand))
		deadline, use := never, uses[in.id]
		for _, place := range in.Reads {
			deadline = min(deadline, w.stores.firstChange(place))
		}
		if in.Costly && counts[in.id] > 1 || use.isGuarded && !source.IsName(in.Text) {
			deadline = min(deadline, use.first)
		} else if use.last <= deadline {
			continue
		}
		w.copies[deadline] = append(w.copies[deadline], in)
	}
}

// A use says when a node is read: in or just before which assignments.
type use struct {
	first, last int
	isGuarded   bool // in a branch of a conditional
}

func (w *blockWriter) findUses() []use {
	g := w.Graph
	uses := slices.Repeat([]use{{first: never}}, g.Len())
	computed := make([]int, g.Len()) // for a temporary, its time plus one
	root := 0
	for time, a := range w.assignments {
		for k := 0; w.liveOut[time] && k < len(a.Slots); k, root = k+1, root+1 {
			u := &uses[w.plan.Roots[root]]
			u.first, u.last = min(u.first, time), time
			for _, temporary := range w.plan.Temporaries[root] {
				computed[temporary] = time + 1
			}
		}
	}
	for _, id := range slices.Backward(g.Needed(w.plan.Roots)) {
		n, user := g.Node(id), uses[id]
		until := cmp.Or(computed[id], user.last+1) - 1
		isLazy := n.Op == graph.Select || n.Op == graph.And || n.Op == graph.Or
		for i, operand := range n.Operands() {
			u := &uses[operand]
			*u = use{min(u.first, user.first, until), max(u.last, until), u.isGuarded || user.isGuarded || isLazy && i > 0}
		}
	}
	return uses
}
