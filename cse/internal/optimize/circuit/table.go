package circuit

import (
	"math"
	"math/bits"

	"example.com/hapax/cse/internal/optimize/field"
)

// The table does the hash-consing: it finds the node that has a given value, so
// that no value is computed twice.

// Large is the size past which a circuit's memory matters more than its speed.
const Large = 1 << 18

// bucketsFor keeps the table sparse, because most searches find nothing and an
// empty bucket says so without touching a node. A large table is fuller.
func bucketsFor(nodes int) int { return max(min(8*nodes, 4*Large-1), nodes) }

func (c *Circuit) bucket(value field.Residue) *Ref {
	return &c.table[int(value.Unsigned())&(len(c.table)-1)]
}

// Find returns a node with the given value, or None.
func (c *Circuit) Find(value field.Residue) Ref {
	return c.findWithin(value, math.MaxUint64, math.MaxFloat64)
}

// findWithin is Find among the nodes that mention no atom outside support and
// have at most the given magnitude.
func (c *Circuit) findWithin(value field.Residue, support uint64, magnitude float64) Ref {
	if value == 0 {
		return Zero
	}
	for r := *c.bucket(value); r != Zero; r = c.Node(r).next {
		n := c.Node(r)
		if n.Value.Unsigned() == value.Unsigned() && n.Support&^support == 0 && n.Magnitude <= magnitude {
			if n.Value != value {
				r = r.Neg()
			}
			return r
		}
	}
	return None
}

// place gives a new node its index. In a closed circuit it stays out of the
// table until a proposal that uses it is accepted.
func (c *Circuit) place(n Node) Ref {
	var r Ref
	if last := len(c.freeList) - 1; last >= 0 {
		r, c.freeList = c.freeList[last], c.freeList[:last]
		*c.Node(r) = n
	} else {
		r, c.nodes = Ref(2*len(c.nodes)), append(c.nodes, n)
	}
	if c.closed {
		c.pending = append(c.pending, r)
	} else {
		c.list(r)
	}
	return r
}

func (c *Circuit) list(r Ref) {
	if bucketsFor(len(c.nodes)) > 2*len(c.table) {
		c.resizeTable(len(c.nodes))
	}
	c.link(r)
	n := c.Node(r)
	n.listed = true
	if n.IsOperation() {
		n.position, c.operations = int32(len(c.operations)), append(c.operations, r)
	}
}

func (c *Circuit) link(r Ref) {
	n := c.Node(r)
	head := c.bucket(n.Value)
	n.next, *head = *head, r
}

func (c *Circuit) unlist(r Ref) {
	n := c.Node(r)
	link := c.bucket(n.Value)
	for *link != r {
		link = &c.Node(*link).next
	}
	*link = n.next
	if n.IsOperation() {
		last := len(c.operations) - 1
		moved := c.operations[last]
		c.operations[n.position], c.Node(moved).position = moved, n.position
		c.operations = c.operations[:last]
	}
}

func (c *Circuit) free(r Ref) {
	n := c.Node(r)
	if n.listed {
		c.unlist(r)
	}
	n.Op, n.listed = Free, false
	c.freeList = append(c.freeList, r)
}

func (c *Circuit) resizeTable(nodes int) {
	c.table = make([]Ref, 1<<bits.Len(uint(bucketsFor(nodes))))
	for i := range c.nodes {
		if c.nodes[i].listed {
			c.link(Ref(2 * i))
		}
	}
}
