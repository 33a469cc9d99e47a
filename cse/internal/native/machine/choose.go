package machine

// The schedule is chosen by trial: each candidate is allocated, and its time estimated.

import "example.com/hapax/cse/internal/native/prim"

// A candidate is one way to do a kernel's work.
type candidate struct {
	*Function
	order   []prim.Value
	vectors int
	time    estimate
}

const (
	// maxLatencyBound is the size of a program past which latency is not worth hiding:
	// the orders that do so spill more, and long code is limited by decoding.
	maxLatencyBound = 20_000
	maxVectors      = 4
)

// fastest starts with the order that needs the fewest registers. If the processor would
// wait, it tries the critical path first, and in a batch enough vectors to fill the waits.
func (c *compiler) fastest(p *prim.Program, role role, spread prim.Spread) candidate {
	s := c.scheduler.reset(p)
	local := s.mostLocal(s.depthFirst(), s.asWritten())
	if len(p.Nodes) > maxLatencyBound { // the scheduler's memory can go before the allocator's comes
		c.scheduler = scheduler{}
		return candidate{Function: c.allocate(p, local, role, spread), vectors: 1}
	}
	best := candidate{Function: c.allocate(p, local, role, spread), order: local, vectors: 1}
	best.time = estimateTime(best.Function, p.Format)
	try := func(p *prim.Program, order []prim.Value, vectors int) {
		next := candidate{Function: c.allocate(p, order, role, spread), order: order, vectors: vectors}
		next.time = estimateTime(next.Function, p.Format)
		if next.time.total*best.vectors < best.time.total*vectors {
			best, next = next, best
		}
		c.discard(next.Function)
	}
	if best.time.waits() {
		try(p, s.relievePressure(s.byCriticalPath()), 1)
	}
	if vectors := min(best.time.vectorsToFill(), maxVectors, maxLatencyBound/len(p.Nodes)); role == batchStep && vectors > 1 {
		q, longer := interleave(p, best.order, vectors)
		try(q, longer, vectors)
	}
	return best
}

// interleave returns a program that works on several vectors of points at once, and
// its order: each node, and then its copies. The copies share only the constants,
// so one runs while another waits.
func interleave(p *prim.Program, order []prim.Value, vectors int) (*prim.Program, []prim.Value) {
	copyOf := func(v prim.Value, k int) prim.Value {
		if v == 0 || p.Nodes[v].Op == prim.Const {
			k = 0
		}
		return v*prim.Value(vectors) + prim.Value(k)
	}
	q := *p
	q.Nodes, q.Results = make([]prim.Node, len(p.Nodes)*vectors), nil
	for v := range p.Nodes {
		for k := range vectors {
			n := p.Nodes[v]
			for i, arg := range n.Args {
				n.Args[i] = copyOf(arg, k)
			}
			if n.Op == prim.Input || n.Op == prim.Store {
				n.Imm = n.Imm*int32(vectors) + int32(k)
			}
			q.Nodes[copyOf(prim.Value(v), k)] = n
		}
	}
	longer := make([]prim.Value, 0, len(order)*vectors)
	for _, v := range order {
		for k := range vectors {
			longer = append(longer, copyOf(v, k))
		}
	}
	return &q, longer
}
