package sudoku

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/small"
	"example.com/hapax/sudoku/internal/subset"
)

// A Comparison is what [Compare] found out about two puzzles.
type Comparison struct {
	A, B     Grid
	Relation Relation
	// Transform takes A toward B. If they are unrelated, it is the identity.
	Transform Transform
	// Only puzzles with one solution each, or a stated one, can be near-copies or have the same solution.
	SolvabilityA, SolvabilityB Solvability
}

// Compare finds the closest relation of a to b. It refuses a grid that is not valid.
// Puzzles of different sizes are unrelated.
func Compare(a, b Grid) (Comparison, error) { return CompareStated(a, b, Grid{}, Grid{}) }

// CompareStated is Compare for puzzles that come with solutions. A puzzle with several
// is also related through the stated one. A grid that does not solve its puzzle is ignored.
func CompareStated(a, b, statedA, statedB Grid) (Comparison, error) {
	if err := a.Validate(); err != nil {
		return Comparison{}, fmt.Errorf("first puzzle: %w", err)
	}
	if err := b.Validate(); err != nil {
		return Comparison{}, fmt.Errorf("second puzzle: %w", err)
	}
	canon := canonicalizers.Get().(*Canonicalizer)
	defer canonicalizers.Put(canon)

	c := Comparison{A: a, B: b, Relation: Unrelated, Transform: Identity()}
	var solutionA, solutionB Grid
	solutionA, c.SolvabilityA = Solve(a)
	solutionB, c.SolvabilityB = Solve(b)
	switch {
	case a.Size() != b.Size():
	case a == b:
		c.Relation = Identical
	case c.SolvabilityA == Unique && c.SolvabilityB == Unique:
		c.relateBySolutions(canon, &solutionA, &solutionB)
	case a.Clues() == b.Clues():
		keyA, toKeyA := canon.Key(&a)
		if keyB, toKeyB := canon.Key(&b); keyA == keyB {
			c.Relation, c.Transform = Equivalent, toKeyA.Then(toKeyB.Inverse())
		}
	case a.Clues() < b.Clues():
		if t, ok := fitWithin(&a, &b); ok {
			c.Relation, c.Transform = Subset, t
		}
	default:
		if t, ok := fitWithin(&b, &a); ok {
			c.Relation, c.Transform = Superset, t.Inverse()
		}
	}
	if c.Relation == Unrelated && (c.SolvabilityA == Ambiguous || c.SolvabilityB == Ambiguous) {
		if statedA.solves(&a) {
			solutionA = statedA
		}
		if statedB.solves(&b) {
			solutionB = statedB
		}
		if solutionA != (Grid{}) && solutionB != (Grid{}) {
			c.relateBySolutions(canon, &solutionA, &solutionB)
		}
	}
	return c, nil
}

func (g *Grid) solves(puzzle *Grid) bool {
	return !slices.Contains(g[:], 0) && g.Size() == puzzle.Size() && g.Validate() == nil && cells.Within(puzzle.array(), g.array())
}

// relateBySolutions tries each transform that turns A's solution into B's. Every
// relation between two proper puzzles comes from one of those.
func (c *Comparison) relateBySolutions(canon *Canonicalizer, solutionA, solutionB *Grid) {
	formB, toFormB := canon.Minlex(solutionB)
	formA, alignments := canon.Alignments(solutionA)
	if formA != formB {
		return
	}
	fromForm, fewest := toFormB.Inverse(), 0
	for _, alignment := range alignments {
		t := alignment.Then(fromForm)
		onlyA, onlyB := differences(t.Apply(c.A), c.B)
		relation, count := AlignedRelation(len(onlyA), len(onlyB)), len(onlyA)+len(onlyB)
		if cmp.Or(cmp.Compare(relation, c.Relation), count-fewest, t.effort()-c.Transform.effort()) < 0 {
			c.Relation, c.Transform, fewest = relation, t, count
		}
	}
}

// fitWithin finds a transform that puts the clues of one grid within another,
// and prefers the identity.
func fitWithin(part, whole *Grid) (t Transform, ok bool) {
	if outside, _ := differences(*part, *whole); outside == nil {
		return Identity(), true
	}
	find := subset.Find
	if part.isSmall() {
		find = small.FindSubset
	}
	layout, ok := find(part.array(), whole.array())
	if ok {
		t.setLayout(&layout)
	}
	return t, ok
}

// differences returns the cells where a has a clue that b lacks, and the other way round.
func differences(a, b Grid) (onlyA, onlyB []int) {
	for cell := range a {
		if a[cell] != b[cell] && a[cell] != 0 {
			onlyA = append(onlyA, cell)
		}
		if a[cell] != b[cell] && b[cell] != 0 {
			onlyB = append(onlyB, cell)
		}
	}
	return onlyA, onlyB
}

// Summary returns the relation in a sentence.
func (c Comparison) Summary() string {
	return [...]string{
		Identical:    "A and B have the same cells.",
		Equivalent:   "B is A in disguise.",
		Subset:       "B is A in disguise, with clues added.",
		Superset:     "B is A in disguise, with clues removed.",
		NearCopy:     "B is A in disguise, with a few clues exchanged.",
		SameSolution: "B has A's solution in disguise, with other clues.",
		Unrelated:    "Neither is the other in disguise, in whole or in part.",
	}[c.Relation]
}

// Steps returns instructions that turn A into B: those of the transform, then
// the clues to remove and to add. There are none if they are identical or unrelated.
func (c Comparison) Steps() []string {
	if c.Relation == Unrelated {
		return nil
	}
	moved := c.Transform.Apply(c.A)
	onlyA, onlyB := differences(moved, c.B)
	return slices.Concat(c.Transform.steps(c.A.Size()), clueStep("remove", &moved, onlyA), clueStep("add", &c.B, onlyB))
}

// clueStep returns a step such as "add r2c7=5", or none if there are no cells.
func clueStep(verb string, g *Grid, clues []int) []string {
	if len(clues) == 0 {
		return nil
	}
	for _, cell := range clues {
		verb += fmt.Sprintf(" %s=%d", cellName(cell), g[cell])
	}
	return []string{verb}
}
