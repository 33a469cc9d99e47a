package optimize

import (
	"math"
	"math/big"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/field"
)

// A source is the input, with what is known of it before any rewriting.
type source struct {
	*graph.Graph
	roots, needed []graph.ID
	fast          bool

	guarded  bool             // some of it is computed only under a condition
	verbatim []bool           // computed exactly as written
	sealed   []bool           // sums computed whole
	radicals map[graph.ID]int // how many fractional powers each node has

	literals          map[graph.ID]*big.Rat  // merged, with their new values
	divisors          map[field.Residue]bool // the constants 1/n that are to stay divisions by n
	hasFloats         bool
	smallest, largest float64 // the range that constants must keep to
}

func newSource(g *graph.Graph, roots []graph.ID, options Options) *source {
	s := &source{
		Graph: g, roots: roots, needed: g.Needed(roots), fast: options.Fast,
		radicals: map[graph.ID]int{}, divisors: map[field.Residue]bool{}, smallest: 0x1p-1022, largest: math.MaxFloat64,
	}
	if options.Float32 {
		s.smallest, s.largest = 0x1p-126, math.MaxFloat32
	}
	if s.fast {
		s.verbatim, s.sealed = make([]bool, g.Len()), make([]bool, g.Len())
	} else {
		s.verbatim, s.sealed = findRestrictions(g, s.needed)
	}
	s.literals = mergeLiterals(g, s.needed, s.verbatim)
	for _, id := range s.needed {
		s.note(id)
	}
	return s
}

func (s *source) note(id graph.ID) {
	switch n := s.Node(id); {
	case n.Op == graph.Select, n.Op == graph.And, n.Op == graph.Or:
		s.guarded = true
	case n.Op == graph.Sqrt, n.Op == graph.Pow && s.Op(n.B) == graph.Number && !s.Value(n.B).Exact.IsInt():
		s.radicals[n.A]++
	case n.Op == graph.Number && s.Value(id).Float != 0:
		size := math.Abs(s.Value(id).Float)
		s.smallest, s.largest = min(s.smallest, size), max(s.largest, size)
		s.hasFloats = s.hasFloats || s.Value(id).IsFloat
	}
}

// exact returns the value to use for a Number.
func (s *source) exact(id graph.ID) *big.Rat {
	if merged := s.literals[id]; merged != nil {
		return merged
	}
	return s.Value(id).Exact
}
