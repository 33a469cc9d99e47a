package emit

import (
	"slices"
	"strings"

	"example.com/hapax/cse/internal/graph"
)

// A step is one statement: it computes a temporary, or stores a result.
type step struct {
	node       graph.ID
	result     int        // noResult for a temporary
	reads      []graph.ID // inputs and temporaries
	binds      bool       // later steps read the node by the result's name
	size, part int
}

const noResult = -1

// Compilers take time that grows faster than a function's size, so a large one
// is cut into parts. Sizes are in nodes.
const (
	maxWholeSize = 12_000
	maxPartSize  = 1_500
)

// listSteps lists the statements, cuts them into parts, and finds when each value dies.
func (b *body) listSteps(plan Plan, inputs []graph.ID) {
	named := make([]bool, b.Graph.Len())
	for _, id := range inputs {
		named[id] = true
	}
	count := len(plan.Roots)
	for _, temporaries := range plan.Temporaries {
		count += len(temporaries)
	}
	b.steps, b.reads = make([]step, 0, count), make([]graph.ID, 0, b.Graph.Len()+count)
	for i, root := range plan.Roots {
		stored := false
		for _, id := range plan.Temporaries[i] {
			if id == root && b.arrays == nil { // the result's name serves
				b.addStep(id, i, named)
				b.steps[len(b.steps)-1].binds, stored = true, true
			} else {
				b.addStep(id, noResult, named)
			}
			named[id] = true
		}
		if !stored {
			b.addStep(root, i, named)
		}
	}
	isLarge := b.arrays != nil && b.size+len(inputs) > maxWholeSize
	b.findLastReads()
	if copies := b.copiesOfInputs(inputs, isLarge); copies != nil {
		b.steps = append(copies, b.steps...)
		b.findLastReads()
	}
	if isLarge {
		size := 0
		for i := range b.steps {
			b.steps[i].part = size / maxPartSize
			size += min(b.steps[i].size, maxPartSize)
		}
	}
}

func (b *body) addStep(id graph.ID, result int, named []bool) {
	s, firstRead := step{node: id, result: result}, len(b.reads)
	for b.stack = append(b.stack, id); len(b.stack) > 0; s.size++ {
		top := b.stack[len(b.stack)-1]
		if b.stack = b.stack[:len(b.stack)-1]; named[top] {
			b.reads = append(b.reads, top)
		} else if n := b.Graph.Node(top); n.Op.Arity() > 0 {
			b.stack = append(b.stack, n.A, n.B, n.C)[:len(b.stack)+n.Op.Arity()]
		}
	}
	s.reads = b.reads[firstRead:]
	b.steps, b.size = append(b.steps, s), b.size+s.size
}

func (b *body) findLastReads() {
	b.lastRead = slices.Repeat([]int32{-1}, b.Graph.Len())
	for i, s := range b.steps {
		for _, id := range s.reads {
			b.lastRead[id] = int32(i)
		}
	}
}

// copiesOfInputs returns the steps that save inputs from being overwritten: by a
// result of the same name in formula text, or when the two arrays are one.
func (b *body) copiesOfInputs(inputs []graph.ID, isLarge bool) (copies []step) {
	firstStore := slices.IndexFunc(b.steps, func(s step) bool { return s.result != noResult })
	storedAt := map[string]int{} // for each input, and for x if x[1] is one
	for _, name := range b.Inputs {
		storedAt[name], storedAt[arrayOf(name)] = len(b.steps), len(b.steps)
	}
	for i, s := range b.steps {
		if b.isFormula() && s.result != noResult && storedAt[b.Names[s.result]] > 0 {
			storedAt[b.Names[s.result]] = i
		}
	}
	for i, id := range inputs {
		safeUntil := min(storedAt[b.Inputs[i]], storedAt[arrayOf(b.Inputs[i])])
		if b.arrays != nil {
			safeUntil = -1 // where it costs nothing, all are copied alike
		}
		if isLarge {
			safeUntil = firstStore
		}
		if int(b.lastRead[id]) > safeUntil {
			copies = append(copies, step{node: id, result: noResult, reads: inputs[i : i+1], size: 1})
		}
	}
	return copies
}

func arrayOf(element string) string {
	array, _, _ := strings.Cut(element, "[")
	return array
}
