package machine

// Scheduling chooses the order of the instructions. Two aims pull apart: few values
// should be live at once, so that they fit in the registers, and dependent
// instructions should lie apart, so that the processor need not wait. One pass of
// list scheduling serves each aim. Each pass follows a given order, and brings
// forward the nodes that help.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/prim"
)

// A dependences holds the edges of a program in the direction from operand to user.
// It leaves out the leaves, inputs and constants, which take no instruction.
type dependences struct {
	nodes    []prim.Node
	start    []int32 // where each node's users begin
	edges    []prim.Value
	operands [][4]prim.Value // of each node, without leaves or repeats, and ended by 0
}

func isLeaf(n *prim.Node) bool { return n.Op <= prim.Const }

func newDependences(p *prim.Program) *dependences {
	d := &dependences{nodes: p.Nodes, start: make([]int32, len(p.Nodes)+1), operands: make([][4]prim.Value, len(p.Nodes))}
	for v := range p.Nodes {
		count, own := 0, &d.operands[v]
		for _, arg := range &p.Nodes[v].Args {
			if !isLeaf(&p.Nodes[arg]) && arg != own[0] && arg != own[1] && arg != own[2] {
				own[count] = arg
				count++
				d.start[arg]++
			}
		}
	}
	for v := range p.Nodes {
		d.start[v+1] += d.start[v]
	}
	d.edges = make([]prim.Value, d.start[len(p.Nodes)])
	for v := len(p.Nodes) - 1; v > 0; v-- {
		for _, arg := range d.needs(prim.Value(v)) {
			d.start[arg]--
			d.edges[d.start[arg]] = prim.Value(v)
		}
	}
	return d
}

func (d *dependences) users(v prim.Value) []prim.Value { return d.edges[d.start[v]:d.start[v+1]] }

func (d *dependences) needs(v prim.Value) []prim.Value {
	count, own := 0, &d.operands[v]
	for count < len(own) && own[count] != 0 {
		count++
	}
	return own[:count]
}

// A progress is the state of one node while a pass runs.
type progress struct {
	usersLeft int32
	time      int32 // its meaning is the pass's own
	waiting   int8  // operands not yet scheduled
	done      bool
	early     bool // it ran ahead of its turn
}

func (d *dependences) begin() []progress {
	states := make([]progress, len(d.nodes))
	for v := range states {
		states[v] = progress{usersLeft: d.start[v+1] - d.start[v], waiting: int8(len(d.needs(prim.Value(v))))}
	}
	return states
}

// recent is the number of steps for which a value is taken to be still in a register.
var Recent int32 = 24

// relievePressure follows an order, but runs at once any ready node that is a
// store, or the last user of a recent value. That frees a register for the one
// that it takes. The order that it returns has no leaves.
func (d *dependences) relievePressure(base []prim.Value) []prim.Value {
	states := d.begin() // time is the step at which a value was last touched
	order := make([]prim.Value, 0, len(base))
	frees := func(v prim.Value) bool {
		for _, arg := range d.needs(v) {
			if states[arg].usersLeft == 1 && int32(len(order))-states[arg].time < Recent {
				return true
			}
		}
		return d.nodes[v].Op == prim.Store || d.nodes[v].Op == prim.Lane
	}
	var candidates []prim.Value
	offer := func(users []prim.Value) {
		for i := len(users) - 1; i >= 0; i-- {
			if s := &states[users[i]]; s.waiting == 0 && !s.done {
				candidates = append(candidates, users[i])
			}
		}
	}
	run := func(v prim.Value) {
		now := int32(len(order))
		states[v].done, states[v].time, order = true, now, append(order, v)
		for _, user := range d.users(v) {
			states[user].waiting--
		}
		for _, arg := range d.needs(v) {
			states[arg].time = now
			if states[arg].usersLeft--; states[arg].usersLeft == 1 {
				offer(d.users(arg))
			}
		}
		offer(d.users(v))
	}
	for _, v := range base {
		if states[v].done || isLeaf(&d.nodes[v]) {
			continue
		}
		for run(v); len(candidates) > 0; {
			next := candidates[len(candidates)-1]
			if candidates = candidates[:len(candidates)-1]; !states[next].done && frees(next) {
				run(next)
			}
		}
	}
	return order
}

// A Lookahead limits how far hideLatency strays from the order that it is given.
type Lookahead struct {
	Window int // how many places a node may move forward
	Spare  int // how many values that were computed early may be live
	Issue  int // instructions a cycle
}

// hideLatency simulates a processor that issues instructions as their operands
// become ready, earliest in the given order first, and returns the order of issue.
func (d *dependences) hideLatency(base []prim.Value, limits Lookahead) []prim.Value {
	states := d.begin() // time is the cycle in which the operands are ready
	rank := make([]int32, len(d.nodes))
	ready := make([]uint64, len(base)/64+1) // a bit for each rank
	for i, v := range base {
		if rank[v] = int32(i); states[v].waiting == 0 {
			ready[i/64] |= 1 << (i % 64)
		}
	}
	order := make([]prim.Value, 0, len(base))
	var arriving [maxLatency + 1][]int32 // ranks, by the cycle in which they become ready
	front, spare := 0, limits.Spare
	settle := func(s *progress) {
		if s.early {
			s.early = false
			spare++
		}
	}
	issue := func(v prim.Value, cycle int32) {
		order = append(order, v)
		states[v].done = true
		for _, arg := range d.needs(v) {
			if states[arg].usersLeft--; states[arg].usersLeft == 0 {
				settle(&states[arg])
			}
		}
		if states[v].usersLeft > 0 {
			states[v].early = true
			spare--
		}
		for _, user := range d.users(v) {
			s := &states[user]
			s.time = max(s.time, cycle+latencies[d.nodes[v].Op])
			if s.waiting--; s.waiting == 0 {
				bucket := &arriving[int(s.time)%len(arriving)]
				*bucket = append(*bucket, rank[user])
			}
		}
		for ; front < len(base) && states[base[front]].done; front++ {
			settle(&states[base[front]])
		}
	}
	replaces := func(v prim.Value) bool {
		for _, arg := range d.needs(v) {
			if states[arg].usersLeft == 1 && states[arg].early {
				return true
			}
		}
		return states[v].usersLeft == 0
	}
	for cycle := int32(0); front < len(base); cycle++ {
		bucket := &arriving[int(cycle)%len(arriving)]
		for _, i := range *bucket {
			ready[i/64] |= 1 << (i % 64)
		}
		*bucket = (*bucket)[:0]
		slots := limits.Issue
		for word := front / 64; word <= min((front+limits.Window)/64, len(ready)-1) && slots > 0; word++ {
			for left := ready[word]; left != 0 && slots > 0; left &= left - 1 {
				i := word*64 + bits.TrailingZeros64(left)
				if v := base[i]; i == front || spare > 0 || replaces(v) {
					ready[word] &^= 1 << (i % 64)
					issue(v, cycle)
					slots--
				}
			}
		}
	}
	return order
}
