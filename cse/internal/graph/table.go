package graph

import (
	"math/bits"
	"slices"
)

// A table gives each distinct node one ID. Nodes are compared in full: a hash
// only says where to look.
type table struct {
	nodes []Node
	slots []ID // open addressing, at most half full
}

// reset empties the table, and makes room for so many nodes.
func (t *table) reset(room int) {
	size := 4 << bits.Len(uint(room))
	t.nodes = append(slices.Grow(t.nodes[:0], room+1), Node{})
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
}

// intern returns the ID of n, adding it if it is new. Commuting operands match
// in either order, and keep the order in which they came first.
func (t *table) intern(n Node) ID {
	swapped := n
	if n.Op.commutes() {
		swapped.A, swapped.B = n.B, n.A
	}
	mask := len(t.slots) - 1
	slot := n.hash() & mask
	for ; t.slots[slot] != 0; slot = (slot + 1) & mask {
		if id := t.slots[slot]; t.nodes[id] == n || t.nodes[id] == swapped {
			return id
		}
	}
	id := ID(len(t.nodes))
	t.nodes, t.slots[slot] = append(t.nodes, n), id
	if 2*len(t.nodes) > len(t.slots) {
		t.grow()
	}
	return id
}

// hash does not depend on the order of A and B.
func (n Node) hash() int {
	const golden = 0x9e3779b97f4a7c15
	h := (uint64(min(n.A, n.B))<<32 | uint64(max(n.A, n.B))) * golden
	h = (h ^ h>>32 + uint64(n.C)<<8 + uint64(n.Op)) * golden
	return int(h >> 33)
}

func (t *table) grow() {
	t.slots = make([]ID, 4*len(t.slots))
	mask := len(t.slots) - 1
	for id := 1; id < len(t.nodes); id++ {
		slot := t.nodes[id].hash() & mask
		for t.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		t.slots[slot] = ID(id)
	}
}

// Terms hash-conses binary trees whose nodes have labels and no meaning.
type Terms struct{ table }

// Reset must come before the first Term. It forgets all terms, and makes room for so many.
func (t *Terms) Reset(room int) { t.reset(room) }

// Term returns the ID of a tree; a leaf has 0 for its children. IDs count up from 1.
func (t *Terms) Term(label int32, left, right ID) ID {
	return t.intern(Node{Call, left, right, ID(label)})
}
