package diagram

import (
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/tune"
)

// A View is a way to see a circuit as polynomials. No one view suits every input.
type View int

const (
	// Expanded multiplies out everything but atoms and sealed sums.
	Expanded View = iota

	// Nested also keeps whole the sums that have many uses.
	Nested

	// Reduced is Expanded with the square of one of each two partners rewritten
	// as 1 minus the other's, which lets sin² + cos² = 1 cancel terms.
	Reduced
)

// A System is a circuit seen as polynomials, its roots, in some variables.
type System struct {
	circuit    *circuit.Circuit
	nodes      []circuit.Ref // children first
	isRoot     []bool        // by node index
	variableOf []int32       // by node index, or none
	variables  []circuit.Ref
	squareOf   []int32 // for each variable x, the y by which x*x is 1 - y*y, or none
}

const none = -1

// maxVariables is where a round of sifting, which is quadratic, gets too slow.
const maxVariables = 1000

var manyUses = int32(tune.Int("MANY", 6))

// NewSystem returns a view of c. It returns nil if there are too many variables,
// or if the view would only repeat Expanded.
func NewSystem(c *circuit.Circuit, view View) *System {
	s := &System{circuit: c, nodes: c.Order(), isRoot: c.Roots(), variableOf: slices.Repeat([]int32{none}, c.Size())}
	distinct := view == Expanded
	for _, r := range s.nodes {
		n := c.Node(r)
		popular := view == Nested && n.Op == circuit.Add && !n.Sealed && n.Uses >= manyUses
		if n.Op != circuit.Atom && !n.Sealed && !popular {
			continue
		}
		square := int32(none)
		if partner := c.Partner(r); view == Reduced && partner != circuit.None {
			square = s.variableOf[partner.Index()] // none for the first of the two
		}
		distinct = distinct || popular || square != none
		s.isRoot[r.Index()], s.variableOf[r.Index()] = true, int32(len(s.variables))
		s.variables, s.squareOf = append(s.variables, r), append(s.squareOf, square)
	}
	if !distinct || len(s.variables) > maxVariables {
		return nil
	}
	return s
}
