package greedy

import (
	"cmp"
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// A pair is two operands of a sum or product. The first is positive, and so is
// the second in a product; the sign goes to whatever refers to the pair. The
// first's spare sign bit marks a product, which keeps the key to one word.
type pair struct{ a, b circuit.Ref }

// pairOf returns the pair that, with the returned sign, is a op b.
func pairOf(op circuit.Op, a, b circuit.Ref) (p pair, sign circuit.Ref) {
	if a.Abs() > b.Abs() {
		a, b = b, a
	}
	if op == circuit.Add {
		return pair{a.Abs(), b.SignedAs(a)}, a
	}
	return pair{a.Abs().Neg(), b.Abs()}, a.SignedAs(b)
}

func (p pair) op() circuit.Op {
	if p.a.Negative() {
		return circuit.Mul
	}
	return circuit.Add
}

// A pairing gives shared pairs references that follow those of its circuit.
type pairing struct {
	netlist  *circuit.Netlist
	operands chains
	unique   []span // of each chain, the operands that no other has
	pairs    []pair
	names    map[pair]circuit.Ref
	counts   map[pair]int32
}

// window is how many operands of one chain are paired with each other, so that
// a long sum does not take quadratic time.
const window = 32

// sharePairs computes once each pair of operands that several chains have.
// A round counts the pairs, and replaces those near the highest count.
func sharePairs(c *circuit.Circuit) *circuit.Circuit {
	p := &pairing{operands: flatten(c), netlist: c.Retire(), names: map[pair]circuit.Ref{}, counts: map[pair]int32{}}
	open := p.setUniqueAside() // the heads of the chains that may still share something
	for least := int32(1 << 30); len(open) > 0; {
		highest := p.count(open)
		least = max(2, min(least*2/3, highest*2/3))
		open = slices.DeleteFunc(open, func(head circuit.Ref) bool { return !p.replace(head, least) })
	}
	p.names, p.counts = nil, nil // to make room
	return p.rebuild()
}

// setUniqueAside moves out the operands that occur only once, which no shared
// pair can have. It returns the heads of the chains that still have a pair.
func (p *pairing) setUniqueAside() (heads []circuit.Ref) {
	occurrences := make([]int32, p.netlist.Size())
	for _, r := range p.operands.store {
		occurrences[r.Index()]++
	}
	p.unique = make([]span, p.netlist.Size())
	for i, whole := range p.operands.spans {
		chain, kept := p.operands.at(whole), int32(0)
		for j, r := range chain {
			if occurrences[r.Index()] > 1 {
				chain[j], chain[kept] = chain[kept], r
				kept++
			}
		}
		p.operands.spans[i].end, p.unique[i] = whole.start+kept, span{whole.start + kept, whole.end}
		if kept > 1 {
			heads = append(heads, circuit.Ref(2*i))
		}
	}
	return heads
}

// count counts the pairs in the open chains, and returns the highest count.
func (p *pairing) count(open []circuit.Ref) (highest int32) {
	clear(p.counts)
	// A pair that has its name is paid for, so one chain is enough to use it.
	for named := range p.names {
		p.counts[named] = 1
	}
	for _, head := range open {
		chain := p.operands.of(head)
		slices.Sort(chain)
		eachPair(chain, func(i, j int) {
			if repeat := i > 0 && chain[i-1] == chain[i] || j > i+1 && chain[j-1] == chain[j]; !repeat {
				key, _ := pairOf(p.netlist.Gate(head).Op, chain[i], chain[j])
				p.counts[key]++
			}
		})
	}
	for _, count := range p.counts {
		highest = max(highest, count)
	}
	return highest
}

func eachPair(chain []circuit.Ref, visit func(i, j int)) {
	for i := range chain {
		for j := i + 1; j < min(len(chain), (i/window+1)*window); j++ {
			visit(i, j)
		}
	}
}

// replace names the pairs of a chain that were counted at least so often,
// commonest first. It reports whether the chain may yet share more.
func (p *pairing) replace(head circuit.Ref, least int32) (more bool) {
	type choice struct{ i, j, count int32 }
	choices := make([]choice, 0, window)
	op, chain := p.netlist.Gate(head).Op, p.operands.of(head)
	eachPair(chain, func(i, j int) {
		key, _ := pairOf(op, chain[i], chain[j])
		count := p.counts[key]
		if more = more || count > 1; count >= least {
			choices = append(choices, choice{int32(i), int32(j), count})
		}
	})
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.count, a.count) })
	var names []circuit.Ref
	for _, c := range choices {
		if chain[c.i] != circuit.None && chain[c.j] != circuit.None {
			names = append(names, p.name(op, chain[c.i], chain[c.j]))
			chain[c.i], chain[c.j] = circuit.None, circuit.None
		}
	}
	chain = append(slices.DeleteFunc(chain, func(r circuit.Ref) bool { return r == circuit.None }), names...)
	shrunk := &p.operands.spans[head.Index()]
	shrunk.end = shrunk.start + int32(len(chain))
	return more && len(chain) > 1
}

func (p *pairing) name(op circuit.Op, a, b circuit.Ref) circuit.Ref {
	key, sign := pairOf(op, a, b)
	name, known := p.names[key]
	if !known {
		name = circuit.Ref(2 * (p.netlist.Size() + len(p.pairs)))
		p.names[key], p.pairs = name, append(p.pairs, key)
	}
	return name.SignedAs(sign)
}

func (p *pairing) rebuild() *circuit.Circuit {
	var image func(b *circuit.Rebuild, r circuit.Ref) circuit.Ref
	image = func(b *circuit.Rebuild, r circuit.Ref) circuit.Ref {
		if r.Index() < p.netlist.Size() {
			return b.Image(r)
		}
		named := p.pairs[r.Index()-p.netlist.Size()]
		return b.Apply(named.op(), image(b, named.a.Abs()), image(b, named.b)).SignedAs(r)
	}
	return p.netlist.Rebuild(func(b *circuit.Rebuild, old circuit.Ref) circuit.Ref {
		chain := append(p.operands.of(old), p.operands.at(p.unique[old.Index()])...)
		if len(chain) == 0 {
			return circuit.None
		}
		for i, r := range chain {
			chain[i] = image(b, r)
		}
		return b.Fold(p.netlist.Gate(old).Op, chain)
	})
}
