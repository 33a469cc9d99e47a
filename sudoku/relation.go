package sudoku

import (
	"fmt"
	"slices"
)

// A Relation says how puzzle A stands to puzzle B. The lower, the closer.
type Relation uint8

const (
	Identical    Relation = iota // the same cells
	Equivalent                   // a transform turns A into B
	Subset                       // a transform puts all of A's clues within B's
	Superset                     // a transform puts all of B's clues within A's
	NearCopy                     // with solutions aligned, neither has over NearCopyClues clues that the other lacks
	SameSolution                 // their solutions are equivalent
	Unrelated                    // none of these
)

// NearCopyClues is the most clues that a near-copy may add, and the most it may drop.
const NearCopyClues = 2

var relationNames = []string{"identical", "equivalent", "subset", "superset", "near-copy", "same-solution", "unrelated"}

// AlignedRelation relates two puzzles that have been transformed to have the
// very same solution, given how many clues only A has, and how many only B has.
func AlignedRelation(onlyA, onlyB int) Relation {
	switch {
	case onlyA == 0 && onlyB == 0:
		return Equivalent
	case onlyA == 0:
		return Subset
	case onlyB == 0:
		return Superset
	case onlyA <= NearCopyClues && onlyB <= NearCopyClues:
		return NearCopy
	}
	return SameSolution
}

// String returns the relation's name, such as "near-copy".
func (r Relation) String() string { return relationNames[r] }

// MarshalText returns the relation's name.
func (r Relation) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a relation's name.
func (r *Relation) UnmarshalText(name []byte) error {
	index := slices.Index(relationNames, string(name))
	if index < 0 {
		return fmt.Errorf("%q is not a relation", name)
	}
	*r = Relation(index)
	return nil
}
