// Package formula reads formula text, as SymPy, Mathematica and Maple write it.
package formula

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
	"example.com/hapax/internal/base/diag"
)

// Formulas are the results that a text defines.
type Formulas struct {
	Graph  *graph.Graph
	Names  []string // of the results, in the order of the text
	Roots  []graph.ID
	Inputs []string     // all that the text reads, sorted
	Given  graph.Counts // the operations as they are written
	// Renames is set if the results are not simply the names assigned that lack
	// a leading _, because of lists, unnamed formulas or IsTemporary.
	Renames bool
	// Ambiguity, if not nil, is about a name that may be a constant, and was taken as an input.
	Ambiguity error

	HasDerivatives  bool
	UsesChainRule   bool     // some derivative is more than an input or a number
	FunctionsOfTime []string // the inputs that stand for q(t) or its derivatives
}

// Options say how to read a text.
type Options struct {
	File        string // for messages
	Notation    *Notation
	IsTemporary func(name string) bool // besides names that start with _; may be nil
	// Symbols and Constants settle what the notation's ambiguous names mean.
	Symbols, Constants []string
	// Graph, if not nil, gets the nodes in place of a new one.
	Graph *graph.Graph

	Solver Solver // needed if the text has derivatives
	Time   string // if not empty, the unknown functions of this input are inputs
}

// A reader takes a text statement by statement. Statements run in order, so a
// name means what was last assigned to it, and is an input before that.
type reader struct {
	builder
	isTemporary func(string) bool
	names       []string
	roots       []graph.ID
	unnamed     []syntax.Value
	hasRemarks  bool
	renames     bool
	delayed     map[string]string // for each name in a delayed formula, the name that has that formula
}

// Read returns the formulas of a text under 2 GiB.
func Read(ctx context.Context, text []byte, options Options) (*Formulas, error) {
	if options.Notation.cutsTokens {
		text = unwrapped(text, options.Notation.LineComment)
	}
	if options.Graph == nil {
		const bytesPerNode = 5 // in text with few repeats
		options.Graph = graph.New()
		options.Graph.Reserve(len(text) / bytesPerNode)
	}
	notation, err := options.Notation.settled(options.Symbols, options.Constants)
	if err != nil {
		return nil, err
	}
	r := &reader{isTemporary: options.IsTemporary, delayed: map[string]string{}, builder: newBuilder(ctx, notation, text, options.Graph)}
	r.parser = syntax.NewParser(options.File, text, &r.Dialect, &r.builder)
	for i := r.parser.Skip(0, true); i < len(text); i = r.parser.Skip(i, true) {
		if i, err = r.statement(i); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	if err := r.nameTheUnnamed(); err != nil {
		return nil, err
	}
	if len(r.roots) == 0 {
		return nil, diag.At(options.File, 0, 0, "no results: expected lines such as y = a*x + b, with names that are not temporaries")
	}
	formulas := &Formulas{Graph: r.g, Names: r.names, Roots: r.roots, Given: r.given, Renames: r.renames || len(r.unnamed) > 0}
	formulas.Inputs = r.inputNames()
	if err := r.expand(formulas, options.Time, options.Solver); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	formulas.Ambiguity = r.ambiguity(formulas.Inputs)
	if r.takesParts && slices.Contains(r.ambiguous, "I") && slices.Contains(formulas.Inputs, "I") {
		return nil, formulas.Ambiguity
	}
	return formulas, nil
}

func (r *reader) inputNames() (names []string) {
	uses := sync.OnceValue(func() []int32 { return r.g.Uses(r.roots) })
	for _, input := range r.inputs {
		if !r.mentioned[input] || uses()[input] > 0 {
			names = append(names, r.g.Name(input))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// statement reads the statement at start, and returns its end.
func (r *reader) statement(start int) (end int, err error) {
	name, body, err := r.target(start)
	if err != nil {
		return 0, err
	}
	if err := r.mustStop(); err != nil {
		return 0, r.parser.Errorf(start, "%v", err)
	}
	if name == "" && len(r.names) > 0 {
		return 0, r.parser.Errorf(start, "expected a name and %s; a formula that goes on over lines needs brackets around it", r.assignment())
	}
	if name == "" && len(r.unnamed) > 0 && (r.text[start] == '+' || r.text[start] == '-') {
		return 0, r.parser.Errorf(start, "this may be a new formula or more of the last one; give each a name, or put it in brackets")
	}
	if end := r.skipRemark(name, body); end > 0 {
		return end, nil
	}
	value, err := r.parser.Expression(body, len(r.text))
	if err != nil {
		return 0, r.explain(err, body)
	}
	if end, err = r.terminator(int(value.End), name == ""); err != nil {
		return 0, err
	}
	if value, err = r.withRules(value); err != nil {
		return 0, err
	}
	clear(r.comparisons)
	clear(r.xors)
	if name == "" && !isList(value) && r.g.Op(value.ID) == graph.Equal {
		return 0, r.parser.Errorf(start, cannotSolve, r.assignment())
	}
	if name == "" {
		r.unnamed, r.listed = append(r.unnamed, value), r.listed+1
		return end, nil
	}
	if len(r.unnamed) > 0 {
		return 0, r.parser.Errorf(int(r.unnamed[0].Start), "expected a name and %s, as in the lines below; a title must be a comment", r.assignment())
	}
	if r.evaluatesLate && r.definesLate(name, start, body, end) {
		return 0, r.parser.Errorf(start, "%s was read above, and this may define it or update it; put its definition first, or give the new value another name", name)
	}
	if err := r.checkDelayed(name, start, body, end); err != nil {
		return 0, err
	}
	return end, r.assign(name, value, start)
}

func (n *Notation) assignment() string { return n.assignments[len(n.assignments)-1] }

const (
	cannotAssign = "only a name, with or without subscripts, can be assigned to"
	cannotSolve  = "this is an equation; a result is written as a name, %s and a formula"
)

// terminator returns the end of a statement whose formula ends at i.
func (r *reader) terminator(i int, unnamed bool) (int, error) {
	if next := r.parser.Offset(); next < len(r.text) && strings.IndexByte(r.terminators, r.text[next]) >= 0 {
		return next + 1, nil
	}
	i = r.parser.Skip(i, false)
	switch {
	case i == len(r.text) || r.text[i] == '\n' || r.text[i] == '\r':
		return i, nil
	case unnamed && r.text[i] == '=':
		return 0, r.parser.Errorf(i, cannotAssign)
	}
	return 0, r.parser.Errorf(i, "expected an operator or the end of the formula, but found %s", r.parser.Describe(i))
}

// nameTheUnnamed calls a formula that has no name "result", and several of them
// result_0, result_1 and so on.
func (r *reader) nameTheUnnamed() error {
	if len(r.unnamed) == 0 {
		return nil
	}
	value := r.unnamed[0]
	if len(r.unnamed) > 1 {
		value, r.lists = syntax.Value{ID: graph.ID(len(r.lists)), Tag: listTag}, append(r.lists, r.unnamed)
	}
	name := "result"
	for r.words.has(name) {
		name += "_"
	}
	return r.assign(name, value, int(r.unnamed[0].Start))
}

// maxDimensions bounds the nesting of lists, and so the length of names.
const maxDimensions = 16

// assign gives a name its value. The entries of a list M become M_0, M_1 and so on.
func (r *reader) assign(name string, value syntax.Value, at int) error {
	temporary := strings.HasPrefix(name, "_") || r.isTemporary != nil && r.isTemporary(name)
	if _, isConstant := r.constants[name]; isConstant {
		return r.parser.Errorf(at, "%s is a constant, and cannot be assigned to", name)
	}
	if isList(value) {
		w := r.words.named(name)
		w.isList, w.isAssigned = true, true
	}
	r.renames = r.renames || isList(value) || temporary && name[0] != '_'
	return r.assignEntries(name, value, temporary, at, 0)
}

func (r *reader) assignEntries(name string, value syntax.Value, temporary bool, at, depth int) error {
	if isList(value) {
		if depth == maxDimensions {
			return r.parser.Errorf(int(value.Start), "lists nest deeper than the limit of %d", maxDimensions)
		}
		if name, isRule := r.ruleNames[value.ID]; isRule && name == "" {
			return r.parser.Errorf(int(value.Start), cannotSolve, r.assignment())
		} else if isRule {
			return r.assignEntries(name, r.items(value)[0], temporary, at, depth+1)
		}
		if strings.HasSuffix(name, "]") {
			return r.parser.Errorf(at, "%s has a subscript, and so cannot take a list", name)
		}
		for i, item := range r.items(value) {
			if err := r.assignEntries(name+"_"+strconv.Itoa(i), item, temporary, at, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	if r.indexes[name] {
		return r.parser.Errorf(at, indexAssigned, name)
	}
	w := r.words.named(name)
	if w.unread && !temporary {
		return r.parser.Errorf(at, "%s is assigned twice, and its first value would be lost", name)
	}
	if w.value.ID != 0 || w.array != 0 {
		r.memory.forget()
	}
	w.value, w.unread, w.isAssigned = syntax.Value{ID: value.ID}, true, true
	switch root := r.g.AsNumber(value.ID); {
	case temporary:
	case w.result > 0:
		r.roots[w.result-1] = root
	default:
		r.names, r.roots = append(r.names, r.portable(name)), append(r.roots, root)
		w.result = len(r.roots)
	}
	return nil
}
