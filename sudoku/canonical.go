package sudoku

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/minlex"
	"example.com/hapax/sudoku/internal/small"
)

// A Form is a rule that picks one grid from each class of equivalents. In all
// of them a blank sorts before every digit. Forms are fit for storing: no
// release will change them.
type Form uint8

const (
	MinlexForm   Form = iota // the smallest equivalent, read row by row
	PatternForm              // the smallest arrangement of clue cells, then the smallest digits
	SolutionForm             // the smallest equivalent whose solution is in minlex form
)

// UnmarshalText reads the name of a form: minlex, pattern or solution.
func (f *Form) UnmarshalText(name []byte) error {
	form := slices.Index([]string{MinlexForm: "minlex", PatternForm: "pattern", SolutionForm: "solution"}, string(name))
	if form < 0 {
		return diag.Errorf("%v must be minlex, pattern or solution, not %q", diag.Option{Field: "Form"}, string(name))
	}
	*f = Form(form)
	return nil
}

var canonicalizers = sync.Pool{New: func() any { return new(Canonicalizer) }}

// Canonical returns a canonical form of g, and a transform that makes it. It
// refuses a grid that is not valid and, for [SolutionForm], one that has no
// solution or several. It is safe for concurrent use.
func Canonical(g Grid, form Form) (canonical Grid, t Transform, err error) {
	if err := g.Validate(); err != nil {
		return canonical, t, err
	}
	c := canonicalizers.Get().(*Canonicalizer)
	defer canonicalizers.Put(c)
	switch form {
	case MinlexForm:
		canonical, t = c.Minlex(&g)
	case PatternForm:
		canonical, t = c.Pattern(&g)
	case SolutionForm:
		solution, solvability := Solve(g)
		if solvability != Unique {
			return canonical, t, fmt.Errorf("the puzzle is %v, so it has no solution form", solvability)
		}
		canonical, t = c.Solution(&g, &solution)
	default:
		err = fmt.Errorf("unknown form %d", form)
	}
	return canonical, t, err
}

// A Canonicalizer finds the forms of many grids, without checking them and
// without allocating once it has warmed up. Grids must pass [Grid.Validate], as
// those from [Parse] do. The zero value is ready for use by one goroutine.
type Canonicalizer struct {
	search     minlex.Search
	small      small.Search
	alignments []Transform
}

// Minlex returns the [MinlexForm] of g, and a transform that makes it.
func (c *Canonicalizer) Minlex(g *Grid) (form Grid, t Transform) {
	if g.isSmall() {
		return arrange(g, c.small.Minlex(g.array()))
	}
	t.setLayout(c.search.Minlex(form.array(), g.array()))
	return form, t
}

// Pattern returns the [PatternForm] of g, and a transform that makes it.
func (c *Canonicalizer) Pattern(g *Grid) (form Grid, t Transform) {
	if g.isSmall() {
		return arrange(g, c.small.Pattern(g.array()))
	}
	t.setLayout(c.search.Pattern(form.array(), g.array()))
	return form, t
}

// arrange applies the first of the layouts that make a form.
func arrange(g *Grid, layouts []cells.Layout) (form Grid, t Transform) {
	t.setLayout(&layouts[0])
	return t.Apply(*g), t
}

// Solution returns the [SolutionForm] of a puzzle, given its one solution, and
// a transform that makes it.
func (c *Canonicalizer) Solution(puzzle, solution *Grid) (form Grid, t Transform) {
	_, alignments := c.Alignments(solution)
	for i, alignment := range alignments {
		if aligned := alignment.Apply(*puzzle); i == 0 || bytes.Compare(aligned[:], form[:]) < 0 {
			form, t = aligned, alignment
		}
	}
	return form, t
}

// Key returns an equivalent of g, and a transform that makes it. Two grids have
// the same key if and only if they are equivalent. It is the quickest way to
// find duplicates, but not for storing: another release may give another key.
func (c *Canonicalizer) Key(g *Grid) (key Grid, t Transform) {
	if g.isSmall() {
		return c.Minlex(g)
	}
	t.setLayout(c.search.Key(key.array(), g.array()))
	return key, t
}

// Alignments returns the minlex form of a solved grid, and every transform that
// makes it: one for each of the grid's symmetries, so nearly always one, and at
// most 648. The slice is valid until the next call.
func (c *Canonicalizer) Alignments(solution *Grid) (form Grid, transforms []Transform) {
	c.alignments = c.alignments[:0]
	if solution.isSmall() {
		for i, layout := range c.small.Minlex(solution.array()) {
			c.alignments = append(c.alignments, Transform{})
			c.alignments[i].setLayout(&layout)
		}
		return c.alignments[0].Apply(*solution), c.alignments
	}
	for i := range c.search.Alignments(form.array(), solution.array()) {
		c.alignments = append(c.alignments, Transform{})
		c.alignments[i].setLayout(c.search.Alignment(i))
	}
	return form, c.alignments
}

// Symmetries returns the number of g's automorphisms: how many of the cell maps leave
// it as it is, once its digits are relabelled. It is at least 1. There are 3,359,232
// cell maps of a 9×9 grid, 3,456 of a 6×6 one and 128 of a 4×4 one.
func (c *Canonicalizer) Symmetries(g *Grid) int {
	if g.isSmall() {
		return len(c.small.Minlex(g.array()))
	}
	return c.search.Symmetries(g.array())
}
