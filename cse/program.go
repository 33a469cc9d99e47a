package cse

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/internal/base/diag"
)

// A Program computes named results from named inputs. It never changes: each
// stage returns a new one, and any number of goroutines may share it.
type Program struct {
	graph   *graph.Graph // a stage that adds nodes must work on a copy: see detached
	roots   []graph.ID   // one for each result
	inputs  []string
	results []string
	single  bool
	math    Math // the most that any stage was allowed to change
	threads int  // as the last search was given

	written []graph.ID // the roots before any search
	given   Counts     // and their operations as they were written
	notes   []string

	conditions map[string]graph.Op // as in formula.Formulas

	fasterAsWritten bool // in a single call of machine code

	hasDerivatives bool    // some results come from derivatives, which were verified
	usesChainRule  bool    // some of those are more than an input such as q_t
	layout         *Layout // nil unless Differentiate made it
}

// Parse reads formula text, or the formulas of a source file that is one plain function.
func Parse(ctx context.Context, in Input) (*Program, error) {
	read, err := in.readStandalone(ctx)
	if err != nil {
		return nil, err
	}
	if read.Ambiguity != nil {
		return nil, read.Ambiguity
	}
	return newProgram(read), nil
}

func newProgram(read *parsedInput) *Program {
	return &Program{
		graph: read.Graph, roots: read.Roots, inputs: slices.SortedFunc(slices.Values(read.Inputs), compareNaturally), results: read.Names,
		math: Exact, written: read.Roots, given: Counts(read.Given), notes: read.notes(), conditions: read.Conditions,
		hasDerivatives: read.HasDerivatives, usesChainRule: read.UsesChainRule,
	}
}

// detached returns a copy with a graph of its own.
func (p *Program) detached() *Program {
	copied := *p
	copied.graph = p.graph.Clone()
	return &copied
}

// Inputs returns the names of the inputs, in the order in which code takes them.
// Unless [Program.WithInputs] gave another, that is natural order: q2 before q10.
func (p *Program) Inputs() []string { return slices.Clone(p.inputs) }

// Results returns the names of the results, in the order in which code gives them.
func (p *Program) Results() []string { return slices.Clone(p.results) }

// Count returns the operations that the program takes, with every repeat shared.
func (p *Program) Count() Counts { return Counts(p.graph.Count(p.roots)) }

// WithInputs returns the program with its inputs in the given order. A name that
// it never reads is kept, so that a family of functions can share a signature.
func (p *Program) WithInputs(names ...string) (*Program, error) {
	listed := map[string]bool{}
	for _, name := range names {
		// In the comment that lists them, a last \ or a trigraph would join C's next line to it.
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' || r == '?' }) ||
			strings.HasSuffix(name, `\`) {
			return nil, diag.Errorf("the list of inputs has %q, which is not a name", name)
		}
		if listed[name] {
			return nil, diag.Errorf("the list of inputs has %s twice", name)
		}
		listed[name] = true
	}
	if missing := slices.DeleteFunc(p.Inputs(), func(name string) bool { return listed[name] }); len(missing) > 0 {
		return nil, diag.Errorf("the list of inputs lacks %s", someOf(missing))
	}
	ordered := *p
	ordered.inputs = slices.Clone(names)
	return &ordered, nil
}

// WithFloat32 returns the program computing in 32 bits. It must come before
// [Program.Optimize], which keeps values within the range of their precision. With derivatives,
// only the inputs and results have 32 bits, unless the mode is [Fast].
func (p *Program) WithFloat32() (*Program, error) {
	single := *p
	if single.single = true; p.math != Exact && !p.single && !single.isMixed() {
		return nil, diag.Errorf("this program was optimised for 64 bits; choose its precision first")
	}
	return &single, nil
}
