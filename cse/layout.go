package cse

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/hapax/cse/internal/derive"
	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/formula"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/verify"
	"example.com/hapax/internal/base/diag"
)

// A Layout says where derivatives lie among a program's results. The results that
// were differentiated come first, then the Jacobian's entries, and then the Hessians'.
type Layout struct {
	Values            int      // how many results were differentiated
	Jacobian, Hessian []string // the inputs of each, in the order of the columns
	Sparse            bool
	// JacobianEntries and HessianEntries have one for each further result.
	JacobianEntries, HessianEntries []Entry
}

// An Entry is the place of one derivative, counted from 0. The Jacobian has a row for
// each result. Each result has a Hessian of its own, whose rows are inputs.
type Entry struct{ Result, Row, Column int }

// Layout returns that of the derivatives which [Program.Differentiate] added, or nil.
func (p *Program) Layout() *Layout {
	if p.layout == nil {
		return nil
	}
	l := *p.layout
	l.Jacobian, l.Hessian = slices.Clone(l.Jacobian), slices.Clone(l.Hessian)
	l.JacobianEntries, l.HessianEntries = slices.Clone(l.JacobianEntries), slices.Clone(l.HessianEntries)
	return &l
}

const maxDenseEntries = 5_000_000

// newLayout returns a layout that has no entries yet.
func newLayout(p *Program, d Derivatives) (l *Layout, err error) {
	l = &Layout{Values: len(p.results), Sparse: d.Sparse}
	if l.Jacobian, err = matchInputs(p.inputs, d.Jacobian, "Jacobian"); err != nil {
		return nil, err
	}
	if l.Hessian, err = matchInputs(p.inputs, d.Hessian, "Hessian"); err != nil {
		return nil, err
	}
	if perResult := len(l.Jacobian) + len(l.Hessian)*(len(l.Hessian)+1)/2; !l.Sparse && perResult > maxDenseEntries/l.Values {
		return nil, diag.Errorf("these derivatives have more than the limit of 5 million entries; %v leaves out the zeros", diag.Option{Field: "Sparse"})
	}
	return l, nil
}

// matchInputs returns the inputs that the patterns name, each where it first matches.
func matchInputs(inputs, patterns []string, field string) (matched []string, err error) {
	isMatched := make(map[string]bool, len(inputs))
	for _, name := range inputs {
		isMatched[name] = false
	}
	for _, pattern := range patterns {
		names := []string{pattern}
		if _, isInput := isMatched[pattern]; !isInput {
			names = inputsLike(inputs, pattern)
		}
		if len(inputs) == 0 {
			return nil, diag.Errorf("%v matches no input; these formulas have none", diag.Option{Field: field, Value: pattern})
		} else if len(names) == 0 {
			return nil, diag.Errorf("%v matches no input; the inputs are %s", diag.Option{Field: field, Value: pattern}, someOf(inputs))
		}
		for _, name := range names {
			if !isMatched[name] {
				matched, isMatched[name] = append(matched, name), true
			}
		}
	}
	return matched, nil
}

// inputsLike takes square brackets as a subscript's if that matches, and else as a class of characters.
// A subscript may be spelt as in a source file, and one such as arg[0] stands for all of arg[0,0], arg[0,1].
func inputsLike(inputs []string, pattern string) (names []string) {
	subscripted := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(withFormulaSubscripts(pattern))
	for _, glob := range []string{subscripted, subscripted + `\[*\]`, strings.TrimSuffix(subscripted, `\]`) + `,*\]`, pattern} {
		for _, name := range inputs {
			if matches, _ := path.Match(glob, name); matches {
				names = append(names, name)
			}
		}
		if names != nil {
			break
		}
	}
	return names
}

// fill sets the entries, and returns the names and the roots of all the results.
func (l *Layout) fill(p *Program, c candidate) (names []string, roots []graph.ID, err error) {
	names, roots = slices.Clone(p.results), slices.Clone(c.values)
	for _, e := range l.entries(p.graph, c.First, len(l.Jacobian), false) {
		l.JacobianEntries = append(l.JacobianEntries, Entry{e.Row, e.Row, e.Columns[0]})
		names, roots = append(names, "d"+formula.FlatName(names[e.Row])+"_d"+formula.FlatName(l.Jacobian[e.Columns[0]])), append(roots, e.Value)
	}
	for _, e := range l.entries(p.graph, c.Second, len(l.Hessian), true) {
		l.HessianEntries = append(l.HessianEntries, Entry{e.Row, e.Columns[0], e.Columns[1]})
		by := "_d" + formula.FlatName(l.Hessian[e.Columns[0]]) + "_d" + formula.FlatName(l.Hessian[e.Columns[1]])
		names, roots = append(names, "d2"+formula.FlatName(names[e.Row])+by), append(roots, e.Value)
	}
	taken := make(map[string]bool, len(p.inputs)+len(names))
	for i, name := range slices.Concat(p.inputs, names) {
		if taken[name] && i >= len(p.inputs)+l.Values {
			return nil, nil, diag.Errorf("a derivative would be called %s, and that name is taken; rename a result or an input", name)
		}
		taken[name] = true
	}
	return names, roots, nil
}

// entries drops those that are always zero, and then puts in all the zeros unless the layout is sparse.
func (l *Layout) entries(g *graph.Graph, found []derive.Entry, columns int, second bool) (entries []derive.Entry) {
	var nonzero []derive.Entry
	for i, vanishes := range verify.Vanishing(g, candidate{Solution: derive.Solution{First: found}}.roots()) {
		if !vanishes {
			nonzero = append(nonzero, found[i])
		}
	}
	if l.Sparse {
		return nonzero
	}
	add := func(e derive.Entry) {
		if e.Value = g.Integer(0); len(nonzero) > 0 && nonzero[0].Row == e.Row && nonzero[0].Columns == e.Columns {
			e, nonzero = nonzero[0], nonzero[1:]
		}
		entries = append(entries, e)
	}
	for row := range l.Values {
		for a := range columns {
			if !second {
				add(derive.Entry{Row: row, Columns: [2]int{a}})
			}
			for b := a; second && b < columns; b++ {
				add(derive.Entry{Row: row, Columns: [2]int{a, b}})
			}
		}
	}
	return entries
}

// remarks describes the layout, for the heading of generated code.
func (l *Layout) remarks() (remarks []emit.Remark) {
	if l == nil {
		return nil
	}
	describe := func(what, order, place string, start int, inputs []string, entries []Entry, spell func(Entry) string) {
		if len(inputs) == 0 {
			return
		}
		remarks = append(remarks, emit.Remark{
			Label: fmt.Sprintf("%s, %s after the first %d, by", what, english.Plural(len(entries), "result", ""), start), Items: inputs,
		})
		if !l.Sparse {
			remarks = append(remarks, emit.Remark{Label: "Order", Items: []string{order}})
			return
		}
		places := make([]string, len(entries))
		for i, e := range entries {
			places[i] = spell(e)
		}
		remarks = append(remarks, emit.Remark{Label: "Their " + place + ", from 0", Items: places})
	}
	describe("Jacobian", fmt.Sprintf("%d by %d, row by row, with a row for each result", l.Values, len(l.Jacobian)), "(row, column)",
		l.Values, l.Jacobian, l.JacobianEntries, func(e Entry) string { return fmt.Sprintf("(%d, %d)", e.Row, e.Column) })
	describe("Hessian", "the upper triangle for each result in turn, row by row", "(result, row, column)",
		l.Values+len(l.JacobianEntries), l.Hessian, l.HessianEntries, func(e Entry) string { return fmt.Sprintf("(%d, %d, %d)", e.Result, e.Row, e.Column) })
	return remarks
}
