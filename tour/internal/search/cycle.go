package search

import "slices"

// A cycle is a tour held as an array that wraps around.
type cycle struct {
	nodes []node
	place []int32 // of each node in nodes
	moved int64   // nodes rewritten so far

	// The journal holds what each rewrite since the last commit covered, so that it
	// can be undone. Once that is twice the whole cycle, a snapshot replaces it.
	journal     []rewrite
	saved       []node
	snapshot    []node // the cycle at the last commit; empty while the journal serves
	uncommitted int64  // nodes rewritten since then
	scratch     []node
}

type rewrite struct{ place, length int32 }

// A piece is a stretch of the cycle, to be run forward or backward.
type piece struct {
	place, length int32
	backward      bool
}

func newCycle(nodes []node) *cycle {
	c := &cycle{nodes: nodes, place: make([]int32, len(nodes))}
	for i, v := range nodes {
		c.place[v] = int32(i)
	}
	return c
}

// wrap brings a place that is less than one turn off into the array.
func (c *cycle) wrap(place int32) int32 {
	size := int32(len(c.nodes))
	if place < 0 {
		return place + size
	}
	if place >= size {
		return place - size
	}
	return place
}

func (c *cycle) next(v node) node     { return c.nodes[c.wrap(c.place[v]+1)] }
func (c *cycle) previous(v node) node { return c.nodes[c.wrap(c.place[v]-1)] }

// piece returns the stretch that runs forward from first to last.
func (c *cycle) piece(first, last node) piece {
	return piece{place: c.place[first], length: c.wrap(c.place[last]-c.place[first]) + 1}
}

// rearrange makes the cycle run through pieces, which must cover it. The
// longest piece stays where it is.
func (c *cycle) rearrange(pieces []piece) {
	longest := 0
	for i, p := range pieces {
		if p.length > pieces[longest].length {
			longest = i
		}
	}
	c.scratch = c.scratch[:0]
	for i := 1; i < len(pieces); i++ {
		c.scratch = c.appendPiece(c.scratch, pieces[(longest+i)%len(pieces)])
	}
	kept := pieces[longest]
	if kept.backward {
		slices.Reverse(c.scratch)
	}
	covered := rewrite{c.wrap(kept.place + kept.length), int32(len(c.scratch))}
	c.save(covered)
	c.write(covered.place, c.scratch)
}

// save keeps what a rewrite is about to cover.
func (c *cycle) save(covered rewrite) {
	c.moved += int64(covered.length)
	c.uncommitted += int64(covered.length)
	switch {
	case len(c.snapshot) > 0:
	case len(c.saved) > 2*len(c.nodes):
		c.snapshot = append(c.snapshot, c.nodes...)
		c.replayJournal(func(place int32, nodes []node) {
			copy(c.snapshot, nodes[copy(c.snapshot[place:], nodes):])
		})
	default:
		c.journal = append(c.journal, covered)
		c.saved = c.appendPiece(c.saved, piece{place: covered.place, length: covered.length})
	}
}

func (c *cycle) appendPiece(nodes []node, p piece) []node {
	before := len(nodes)
	unwrapped := min(p.length, int32(len(c.nodes))-p.place)
	nodes = append(nodes, c.nodes[p.place:p.place+unwrapped]...)
	nodes = append(nodes, c.nodes[:p.length-unwrapped]...)
	if p.backward {
		slices.Reverse(nodes[before:])
	}
	return nodes
}

func (c *cycle) write(place int32, nodes []node) {
	places := c.place
	for ; len(nodes) > 0; place = 0 {
		count := copy(c.nodes[place:], nodes)
		for i, v := range nodes[:count] {
			places[v] = place + int32(i)
		}
		nodes = nodes[count:]
	}
}

// commit forgets how to undo the changes so far.
func (c *cycle) commit() {
	c.journal, c.saved, c.snapshot, c.uncommitted = c.journal[:0], c.saved[:0], c.snapshot[:0], 0
}

// undo returns to the cycle of the last commit.
func (c *cycle) undo() {
	c.moved += c.uncommitted
	if len(c.snapshot) > 0 {
		c.write(0, c.snapshot)
	} else {
		c.replayJournal(c.write)
	}
	c.commit()
}

// replayJournal passes what each rewrite covered to restore, the latest first.
func (c *cycle) replayJournal(restore func(place int32, nodes []node)) {
	saved := c.saved
	for _, r := range slices.Backward(c.journal) {
		rest := len(saved) - int(r.length)
		restore(r.place, saved[rest:])
		saved = saved[:rest]
	}
}
