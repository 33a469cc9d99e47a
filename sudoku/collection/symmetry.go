package collection

import (
	"math"
	"slices"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// A solution may have up to 648 automorphisms, and a puzzle is related to another if any of its
// images under them is. The search for such an image meets in the middle. Every automorphism is
// the representative of a coset followed by a member of a subgroup, so it is enough to index the
// images under the subgroup, and to ask for those under the representatives.

// A symmetry is a solution and its automorphisms.
type symmetry struct {
	solution      sudoku.Grid
	automorphisms []sudoku.Transform // the identity is first
	indexed       []sudoku.Transform // a subgroup
	asked         []sudoku.Transform // one of each of its cosets
}

func newSymmetry(canon *sudoku.Canonicalizer, solution sudoku.Grid) *symmetry {
	_, found := canon.Alignments(&solution)
	identity := sudoku.Identity()
	others := slices.DeleteFunc(slices.Clone(found), func(t sudoku.Transform) bool { return t == identity })
	return &symmetry{solution: solution, automorphisms: slices.Insert(others, 0, identity)}
}

// factor chooses the subgroup for so many puzzles and queries, and an index of at most maxImages.
func (s *symmetry) factor(puzzles, queries, maxImages int) {
	const (
		queryCost   = 3       // in images indexed
		maxEvenLoad = 2 << 20 // past this, a query slows as the index grows
	)
	s.indexed, s.asked = s.automorphisms[:1], s.automorphisms
	if queries <= shortSlab {
		return
	}
	balanced := math.Sqrt(queryCost * float64(len(s.automorphisms)) * float64(queries) / float64(puzzles))
	s.indexed, s.asked = subgroup(s.automorphisms, min(int(balanced), min(maxImages, maxEvenLoad)/puzzles)), nil
	covered := map[sudoku.Transform]bool{}
	for _, t := range s.automorphisms {
		if !covered[t] {
			s.asked = append(s.asked, t)
			for _, member := range s.indexed {
				covered[t.Then(member)] = true
			}
		}
	}
}

// subgroup takes each of a group's members for a generator, unless the order would then pass maxOrder.
func subgroup(group []sudoku.Transform, maxOrder int) []sudoku.Transform {
	var generators []sudoku.Transform
	members := group[:1]
	for _, t := range group {
		if 2*len(members) > maxOrder {
			break
		} else if slices.Contains(members, t) {
			continue
		}
		more := append(generators, t)
		closure := slices.Clone(members)
		for i := 0; i < len(closure) && len(closure) <= maxOrder; i++ {
			for _, generator := range more {
				if product := closure[i].Then(generator); !slices.Contains(closure, product) {
					closure = append(closure, product)
				}
			}
		}
		if len(closure) <= maxOrder {
			generators, members = more, closure
		}
	}
	return members
}

// puzzleOf returns the solution's digits in some cells.
func (s *symmetry) puzzleOf(clues cells.Set) sudoku.Grid {
	puzzle := s.solution
	for cell := range puzzle {
		puzzle[cell] *= uint8(clues[cell/64] >> (cell % 64) & 1)
	}
	return puzzle
}

// relating returns the first automorphism after which other has a relation to the clues.
func (s *symmetry) relating(other, clues cells.Set, relation sudoku.Relation) sudoku.Transform {
	puzzle := s.puzzleOf(clues)
	return s.automorphisms[slices.IndexFunc(s.automorphisms, func(t sudoku.Transform) bool {
		moved := cluesAfter(t, &puzzle)
		return sudoku.AlignedRelation(other.Without(moved).Len(), moved.Without(other).Len()) == relation
	})]
}
