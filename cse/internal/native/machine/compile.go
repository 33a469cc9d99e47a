package machine

import (
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// A compiler makes one kernel, and the routines that it calls.
type compiler struct {
	target  *Target
	forms   [prim.OpCount][2]Form // for a scalar and for a vector
	widest  prim.Spread           // of any value in the kernel, and at least that of a vector
	callees []callee
}

// A callee is a routine, at the spread of those who call it.
type callee struct {
	routine *prim.Routine
	spread  prim.Spread
}

// Compile returns the kernel for a single call or for a batch. It takes over the program.
func Compile(t *Target, p *prim.Program, inputs int, batch bool) *Kernel {
	k := &Kernel{Format: p.Format, Inputs: inputs, Results: len(p.Results)}
	c := &compiler{target: t, widest: SpreadOf(minVectorSize / p.Format.Size())}
	for op := range prim.OpCount {
		c.forms[op] = [2]Form{t.Form(op, 0), t.Form(op, 1)}
	}
	if batch {
		c.widest = t.Spread(p.Format)
		k.Main, k.Vectors = c.batchStep(withStores(p, c.widest))
	} else {
		for v := range p.Nodes {
			c.widest = max(c.widest, p.Nodes[v].Spread)
		}
		k.Main, _ = c.fastest(withStores(p, 0), singleCall, 0)
	}
	for i := 0; i < len(c.callees); i++ { // the list grows as routines call others
		callee := c.callees[i]
		body := withStores(callee.routine.Program(p.Format), callee.spread)
		k.Routines = append(k.Routines, c.allocate(body, newDependences(body).relievePressure(body.Needed()), routine, callee.spread))
	}
	k.measureWork(k.Main)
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
	q.Nodes = slices.Grow(q.Nodes, len(q.Results))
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
	Bases      = []int{0, 1, 2}
	Lookaheads = []Lookahead{{}, {256, 12, 4}}
	Vectors    = []int{1}
	Estimate   int
)

// fastest tries several schedules, and returns the function that is estimated to
// be fastest, and its order.
func (c *compiler) fastest(p *prim.Program, role role, spread prim.Spread) (best *Function, bestOrder []prim.Value) {
	d := newDependences(p)
	bestTime := 0
	for _, kind := range Bases {
		var base []prim.Value
		switch kind {
		case 0:
			base = p.Needed()
		case 1:
			base = p.Postorder(p.Results)
		case 2:
			reversed := slices.Clone(p.Results)
			slices.Reverse(reversed)
			base = p.Postorder(reversed)
		}
		base = d.relievePressure(base)
		for _, l := range Lookaheads {
			order := base
			if l.Window > 0 {
				order = d.hideLatency(base, l)
			}
			f := c.allocate(p, order, role, spread)
			if time := estimate(f); best == nil || time < bestTime {
				best, bestOrder, bestTime = f, order, time
			}
		}
	}
	Estimate = bestTime
	return best, bestOrder
}

// batchStep returns the body of a batch's loop, and the number of vectors that it takes.
func (c *compiler) batchStep(p *prim.Program) (*Function, int) {
	best, order := c.fastest(p, batchStep, c.widest)
	bestVectors, bestTime := 0, 0
	single := best
	for _, vectors := range Vectors {
		f := single
		if vectors > 1 {
			q, longer := interleave(p, order, vectors)
			f = c.allocate(q, longer, batchStep, c.widest)
		}
		if time := estimate(f) / vectors; bestVectors == 0 || time < bestTime {
			best, bestVectors, bestTime = f, vectors, time
		}
	}
	Estimate = bestTime
	return best, bestVectors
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
