package native

// Expanding replaces each call by the operations of its routine. They are then
// scheduled with everything else, no register has to be saved, and calls share what
// they have in common, as the sine and the cosine of one angle share nearly all.

import (
	"cmp"
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// Expanding may double a program and add baseGrowth nodes. Past that, the longest
// routines stay calls, so that size stays linear with a small factor.
const baseGrowth = 50_000

// expand returns the program with its calls expanded, and with the repeats shared
// that this or packing has made.
func expand(p *prim.Program) *prim.Program {
	if len(p.Routines) == 0 && !slices.ContainsFunc(p.Nodes, func(n prim.Node) bool { return n.Spread > 0 }) {
		return p
	}
	inline, growth := chooseInlined(p)
	b, copies := prim.NewBuilder(p.Format), make([]prim.Value, len(p.Nodes))
	b.Grow(len(p.Nodes) + growth)
	for v := 1; v < len(p.Nodes); v++ {
		if n := &p.Nodes[v]; n.Op == prim.Call && inline[n.Imm] {
			copies[v] = b.Inline(p.Routines[n.Imm], copies[n.Args[0]], copies[n.Args[1]])
		} else {
			copies[v] = b.Copy(p, prim.Value(v), copies)
		}
	}
	results := make([]prim.Value, len(p.Results))
	for i, v := range p.Results {
		results[i] = copies[v]
	}
	return b.Finish(results...)
}

// chooseInlined tells which of the program's routines to expand, and how many nodes that may add.
func chooseInlined(p *prim.Program) (inline []bool, growth int) {
	calls := make([]int, len(p.Routines))
	for v := range p.Nodes {
		if n := &p.Nodes[v]; n.Op == prim.Call {
			calls[n.Imm]++
		}
	}
	size := func(i int) int { return len(p.Routines[i].Program(p.Format).Nodes) }
	shortestFirst := make([]int, len(calls))
	for i := range shortestFirst {
		shortestFirst[i] = i
	}
	slices.SortStableFunc(shortestFirst, func(i, j int) int { return cmp.Compare(size(i), size(j)) })
	inline = make([]bool, len(calls))
	for _, i := range shortestFirst {
		if more := growth + calls[i]*size(i); more <= baseGrowth+len(p.Nodes) || isShort(p, p.Routines[i]) {
			inline[i], growth = true, more
		}
	}
	return inline, growth
}

// isShort reports whether a routine costs less than passing its arguments would.
func isShort(p *prim.Program, r *prim.Routine) bool {
	const maxNodes = 14
	return len(r.Program(p.Format).Nodes) <= maxNodes
}
