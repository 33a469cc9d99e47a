package machine

import (
	"fmt"
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// A compiler makes one kernel, and the routines that it calls.
type compiler struct {
	target  *Target
	forms   [prim.OpCount][2]Form // for a scalar and for a vector
	widest  prim.Spread           // of any value in the kernel, and at least that of a vector
	callees []callee

	// Each allocation reuses the memory of the one before.
	locations []location
	nextUse   [][4]int32 // for each step and operand, the step of the use after this one
	spare     []Instruction
}

// A callee is a routine, at the spread of those who call it.
type callee struct {
	routine *prim.Routine
	spread  prim.Spread
}

// Compile returns the kernel for a single call or for a batch.
func Compile(t *Target, p *prim.Program, inputs int, batch bool) *Kernel {
	k := &Kernel{Format: p.Format, Inputs: inputs, Results: len(p.Results)}
	c := &compiler{target: t, widest: MinVectorSpread(p.Format)}
	for op := range prim.OpCount {
		c.forms[op] = [2]Form{t.Form(op, 0), t.Form(op, 1)}
	}
	if batch {
		c.widest = t.Spread(p.Format)
		best := c.fastest(withStores(p, c.widest), batchStep, c.widest)
		k.Main, k.Vectors = best.Function, best.vectors
	} else {
		for v := range p.Nodes {
			c.widest = max(c.widest, p.Nodes[v].Spread)
		}
		k.Main = c.fastest(withStores(p, 0), singleCall, 0).Function
	}
	for i := 0; i < len(c.callees); i++ { // the list grows as routines call others
		callee := c.callees[i]
		body := withStores(callee.routine.Program(p.Format), callee.spread)
		s := newScheduler(body)
		k.Routines = append(k.Routines, c.allocate(body, s.relievePressure(s.asWritten()), routine, callee.spread))
	}
	k.measureWork(k.Main)
	if len(k.Main.Body) > 0 && Debug {
		n, mv, rare := 0, 0, false
		for _, in := range k.Main.Body {
			if in.Op == EndRare {
				rare = false
				continue
			}
			if !rare {
				n++
				if in.Op == Move {
					mv++
				}
			}
			if in.Op == Rare {
				rare = true
			}
		}
		Note = fmt.Sprint(n-mv, mv, k.Vectors*10000+Estimate/20)
	}
	return k
}

func (c *compiler) routineIndex(r *prim.Routine, spread prim.Spread) int32 {
	i := slices.Index(c.callees, callee{r, spread})
	if i < 0 {
		i, c.callees = len(c.callees), append(c.callees, callee{r, spread})
	}
	return int32(i)
}

// measureWork sets and returns a function's WorkSize.
func (k *Kernel) measureWork(f *Function) int {
	if f.WorkSize == 0 {
		deepest := 0
		for i := range f.Body {
			if in := &f.Body[i]; in.Op == prim.Call {
				deepest = max(deepest, k.measureWork(k.Routines[in.Imm]))
			}
		}
		f.WorkSize = f.FrameSize + deepest
	}
	return f.WorkSize
}

// withStores returns the needed nodes of a program, each at least as wide as
// spread, and a Store for each result. Those stores are the new results.
func withStores(p *prim.Program, spread prim.Spread) *prim.Program {
	q := p.InOrder(p.Needed())
	for i, v := range q.Results {
		q.Results[i] = prim.Value(len(q.Nodes))
		q.Nodes = append(q.Nodes, prim.Node{Op: prim.Store, Imm: int32(i), Args: [4]prim.Value{v}})
	}
	for v := range q.Nodes {
		n := &q.Nodes[v]
		n.Spread = max(n.Spread, spread)
		for _, arg := range &n.Args {
			if constant := &q.Nodes[arg]; constant.Op == prim.Const { // it is loaded for its widest user
				constant.Spread = max(constant.Spread, n.Spread)
			}
		}
	}
	return q
}

var (
	Bases    []int
	Vectors  int
	Estimate int
	Note     string
)

// A candidate is one way to do a kernel's work.
type candidate struct {
	*Function
	order   []prim.Value
	vectors int
	time    estimate // of one vector
}

// waits reports whether much of the time goes on waiting for operands.
func (c candidate) waits() bool { return c.time.total > c.time.busy+c.time.busy/8 }

// maxLatencyBound is the size of a program past which latency is not worth hiding:
// the orders that do so spill more, and long code is limited by decoding.
const maxLatencyBound = 20_000

var slack = [...]int{singleCall: 8, batchStep: 2}

// fastest returns the best of several schedules. It stops trying when little is left to gain.
func (c *compiler) fastest(p *prim.Program, role role, spread prim.Spread) candidate {
	s := newScheduler(p)
	var best candidate
	try := func(p *prim.Program, order []prim.Value, vectors int) bool {
		next := candidate{Function: c.allocate(p, order, role, spread), order: order, vectors: vectors}
		next.time = estimateTime(next.Function, p.Format)
		better := best.Function == nil || next.time.total*best.vectors < best.time.total*vectors
		if better || Vectors > 0 && vectors == Vectors {
			best, next = next, best
		}
		if next.Function != nil {
			c.spare = next.Body
		}
		return better
	}
	defer func() { Estimate = best.time.total / best.vectors }()
	if Bases != nil {
		try(p, s.relievePressure([]func() []prim.Value{s.asWritten, s.depthFirst, s.byCriticalPath}[Bases[0]]()), 1)
		if Vectors > 1 {
			q, longer := interleave(p, best.order, Vectors)
			try(q, longer, Vectors)
		}
		return best
	}
	try(p, s.relievePressure(s.depthFirst()), 1)
	if best.waits() && len(p.Nodes) <= maxLatencyBound {
		try(p, s.relievePressure(s.byCriticalPath()), 1)
	}
	if best.time.total > best.time.floor+best.time.floor/slack[role] {
		try(p, s.relievePressure(s.asWritten()), 1)
	}
	const maxVectors = 4
	for order := best.order; role == batchStep && best.vectors < maxVectors && best.waits() && len(p.Nodes)*best.vectors <= maxLatencyBound; {
		if q, longer := interleave(p, order, best.vectors+1); !try(q, longer, best.vectors+1) {
			break
		}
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

var Debug bool
