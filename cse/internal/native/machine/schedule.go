package machine

// Scheduling chooses the order of the instructions. Two aims pull apart: few values
// should be live at once, so that they fit in the registers, and long chains of
// dependent instructions should start early, so that the processor need not wait.
// No one order is best for all programs, so several are tried. Each is a plain
// topological order, improved by one pass of list scheduling.

import (
	"math"
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// A scheduler holds the edges of a program from each operand to its users. It leaves
// out the leaves, inputs and constants, which take no instruction.
type scheduler struct {
	program *prim.Program
	nodes   []dependences
	edges   []prim.Value
	states  []progress
	stale   int // the uses of values that were not recent, in the last order made
}

type dependences struct {
	operands  [4]prim.Value // without leaves or repeats
	firstUser int32         // an index of edges
	users     int32
	count     int8 // of the operands
	isLeaf    bool
	isFree    bool // it takes no new register
}

// A progress is the state of one node while an order is made.
type progress struct {
	usersLeft int32
	touched   int32 // the last step that made or used the value
	waiting   int8  // operands not yet scheduled, or -1 once the node is
}

// reset gives the scheduler another program.
func (s *scheduler) reset(p *prim.Program) *scheduler {
	s.program, s.nodes, s.states = p, resized(s.nodes, len(p.Nodes)), resized(s.states, len(p.Nodes))
	clear(s.nodes)
	for v := range p.Nodes {
		n, d := &p.Nodes[v], &s.nodes[v]
		d.isLeaf, d.isFree = n.Op <= prim.Consts, n.Op == prim.Store || n.Op == prim.Lane
		for _, arg := range n.Operands() {
			if !s.nodes[arg].isLeaf && !slices.Contains(d.operands[:d.count], arg) {
				d.operands[d.count] = arg
				d.count++
				s.nodes[arg].users++
			}
		}
	}
	var edges int32
	for v := range s.nodes {
		edges += s.nodes[v].users
		s.nodes[v].firstUser = edges
	}
	s.edges = resized(s.edges, int(edges))
	for v := len(s.nodes) - 1; v > 0; v-- {
		for _, arg := range s.operands(prim.Value(v)) {
			s.nodes[arg].firstUser--
			s.edges[s.nodes[arg].firstUser] = prim.Value(v)
		}
	}
	return s
}

func (s *scheduler) users(v prim.Value) []prim.Value {
	return s.edges[s.nodes[v].firstUser:][:s.nodes[v].users]
}

func (s *scheduler) operands(v prim.Value) []prim.Value {
	return s.nodes[v].operands[:s.nodes[v].count]
}

// recent is the number of steps for which a value is taken to be still in a register.
const recent = 60

// relievePressure follows an order, but runs at once any ready node that takes no
// register, or that is the last user of a recent value and so frees one. The order
// that it returns has no leaves.
func (s *scheduler) relievePressure(base []prim.Value) []prim.Value {
	for v := range s.nodes {
		s.states[v] = progress{usersLeft: s.nodes[v].users, waiting: s.nodes[v].count}
	}
	s.stale = 0
	order := make([]prim.Value, 0, len(base))
	var candidates []prim.Value
	for _, v := range base {
		if s.states[v].waiting < 0 || s.nodes[v].isLeaf {
			continue
		}
		order, candidates = append(order, v), s.run(v, len(order), candidates)
		for len(candidates) > 0 {
			v, candidates = candidates[len(candidates)-1], candidates[:len(candidates)-1]
			if s.states[v].waiting == 0 && s.freesRegister(v, len(order)) {
				order, candidates = append(order, v), s.run(v, len(order), candidates)
			}
		}
	}
	return order
}

// run notes that a node is scheduled, and adds to the candidates those that it makes
// ready, or leaves as the last users of its operands.
func (s *scheduler) run(v prim.Value, step int, candidates []prim.Value) []prim.Value {
	s.states[v].waiting, s.states[v].touched = -1, int32(step)
	for _, arg := range s.operands(v) {
		state := &s.states[arg]
		if step-int(state.touched) >= recent {
			s.stale++
		}
		state.touched = int32(step)
		if state.usersLeft--; state.usersLeft != 1 {
			continue
		}
		for _, user := range s.users(arg) {
			if s.states[user].waiting == 0 {
				candidates = append(candidates, user)
			}
		}
	}
	users := s.users(v)
	for i := len(users) - 1; i >= 0; i-- { // so that the first is taken first
		user := users[i]
		if s.states[user].waiting--; s.states[user].waiting == 0 {
			candidates = append(candidates, user)
		}
	}
	return candidates
}

func (s *scheduler) freesRegister(v prim.Value, step int) bool {
	for _, arg := range s.operands(v) {
		if state := &s.states[arg]; state.usersLeft == 1 && step-int(state.touched) < recent {
			return true
		}
	}
	return s.nodes[v].isFree
}

// mostLocal improves each order, and returns the one in which the fewest operands
// have lain unused for so long that they will have left their registers.
func (s *scheduler) mostLocal(bases ...[]prim.Value) (best []prim.Value) {
	fewest := math.MaxInt
	for _, base := range bases {
		if order := s.relievePressure(base); s.stale < fewest {
			best, fewest = order, s.stale
		}
	}
	return best
}

// asWritten returns the nodes in the program's order, which often follows its author's loops.
func (s *scheduler) asWritten() []prim.Value {
	order := make([]prim.Value, len(s.nodes))
	for v := range order {
		order[v] = prim.Value(v)
	}
	return order
}

// depthFirst returns the nodes that the last result needs, then those that the one
// before it needs, and so on. Each value is made just before its first use.
func (s *scheduler) depthFirst() []prim.Value {
	roots := slices.Clone(s.program.Results)
	slices.Reverse(roots)
	return s.program.Postorder(roots)
}

// byCriticalPath returns the nodes in order of the latest time at which each can
// start without delaying the end.
func (s *scheduler) byCriticalPath() []prim.Value {
	remaining := make([]int32, len(s.nodes)) // cycles from a node's start to the end
	longest := int32(0)
	for v := len(s.nodes) - 1; v > 0; v-- {
		remaining[v] += costs[s.program.Nodes[v].Op].latency
		longest = max(longest, remaining[v])
		for _, arg := range s.operands(prim.Value(v)) {
			remaining[arg] = max(remaining[arg], remaining[v])
		}
	}
	starts := make([]int32, longest+2) // for a counting sort
	for _, cycles := range remaining[1:] {
		starts[longest-cycles+1]++
	}
	for i := range longest {
		starts[i+1] += starts[i]
	}
	order := make([]prim.Value, len(s.nodes)-1)
	for v := 1; v < len(s.nodes); v++ {
		at := &starts[longest-remaining[v]]
		order[*at] = prim.Value(v)
		*at++
	}
	return order
}
