package search

import "slices"

// A cycle is a tour held as an array that wraps around.
type cycle struct {
	nodes []node
	place []int32 // of each node in nodes
	moved int64   // nodes rewritten so far

	// The journal holds what each rewrite covered, so that it can be undone.
	journal []rewrite
	saved   []node
	scratch []node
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
	c.journal = append(c.journal, covered)
	c.saved = c.appendPiece(c.saved, piece{place: covered.place, length: covered.length})
	c.write(covered.place, c.scratch)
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
	c.moved += int64(len(nodes))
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
func (c *cycle) commit() { c.journal, c.saved = c.journal[:0], c.saved[:0] }

// undo returns to the cycle of the last commit.
func (c *cycle) undo() {
	for _, r := range slices.Backward(c.journal) {
		rest := len(c.saved) - int(r.length)
		c.write(r.place, c.saved[rest:])
		c.saved = c.saved[:rest]
	}
	c.commit()
}
