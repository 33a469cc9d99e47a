package diagram

import (
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
)

// A view is a way to see a circuit as polynomials. No one view suits every input.
type view int

const (
	// expanded multiplies out everything but atoms and sealed sums.
	expanded view = iota

	// nested also keeps whole the sums that have many uses.
	nested

	// reduced is expanded with the square of one of each two partners rewritten
	// as 1 minus the other's, which lets sin² + cos² = 1 cancel terms.
	reduced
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

// Views returns the different systems that c can be seen as, leaving out those
// with too many variables.
func Views(c *circuit.Circuit) (systems []*System) {
	nodes := c.Order()
	for _, v := range []view{expanded, nested, reduced} {
		if s, distinct := newSystem(c, nodes, v); distinct && len(s.variables) <= maxVariables {
			systems = append(systems, s)
		}
	}
	return systems
}

func newSystem(c *circuit.Circuit, nodes []circuit.Ref, v view) (s *System, distinct bool) {
	const manyUses = 4
	s = &System{circuit: c, nodes: nodes, isRoot: c.Roots(), variableOf: slices.Repeat([]int32{none}, c.Size())}
	distinct = v == expanded
	for _, r := range s.nodes {
		n := c.Node(r)
		popular := v == nested && n.Op == circuit.Add && !n.Sealed && n.Uses >= manyUses
		if n.Op != circuit.Atom && !n.Sealed && !popular {
			continue
		}
		square := int32(none)
		if partner := c.Partner(r); v == reduced && partner != circuit.None {
			square = s.variableOf[partner.Index()] // none for the first of the two
		}
		distinct = distinct || popular || square != none
		s.isRoot[r.Index()], s.variableOf[r.Index()] = true, int32(len(s.variables))
		s.variables, s.squareOf = append(s.variables, r), append(s.squareOf, square)
	}
	return s, distinct
}
