package fortran

import (
	"math"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// facts are what new code must know of an assignment. Neighbours with the same ones share them.
type facts struct {
	dataType
	scope      *scope
	inParallel bool
	functions  []string // the intrinsic ones that it calls
}

func factsOf(a *source.Assignment) *facts { return a.Spelling.(*facts) }

func (f *facts) equals(g *facts) bool {
	return f.dataType == g.dataType && f.scope == g.scope && f.inParallel == g.inParallel && slices.Equal(f.functions, g.functions)
}

// A writer gives the notation of a file.
type writer struct{ *reader }

// conversion returns the format that converts a number to a real type.
func (t dataType) conversion() string {
	switch {
	case t.kind != nil:
		return "real(%s, " + t.kind.name + ")"
	case t.class == double:
		return "dble(%s)"
	}
	return "real(%s)"
}

// Notation implements source.Writer.
func (w *writer) Notation(block []*source.Assignment) (*source.Notation, error) {
	if w.usesLines {
		return nil, linesMatter
	}
	first := factsOf(block[0])
	options := emit.FortranSource{Constants: map[string]float64{}}
	if first.kind != nil {
		options.Suffix = "_" + first.kind.name
	} else if first.class == double {
		options.Exponent = "d"
	}
	functions := map[graph.Op]string{}
	if name := graph.Sqrt.Row().Names.Fortran; !first.scope.isOpen() && w.canCall(first.scope, name) {
		functions[graph.Sqrt] = name
	}
	for _, a := range block {
		for _, name := range factsOf(a).functions {
			functions[intrinsics()[name]] = name
		}
		options.KeepsOrder = options.KeepsOrder || len(a.Grouping().Pinned) > 0
		for _, operand := range a.Operands {
			if name := leadingName(first.conversion()); operand.Converted && !w.canCall(first.scope, name) {
				return nil, nameTaken.Of(name)
			}
			if operand.Value != nil {
				options.Constants[operand.Text] = *operand.Value
			} else if len(operand.Reads) == 0 {
				options.Constants[operand.Text] = math.NaN()
			}
		}
	}
	n := &source.Notation{Style: options.Style(), Define: "%s = %s"}
	for op := range graph.OpCount {
		if functions[op] != "" {
			n.Style.Spellings[op] = emit.Call(functions[op], op)
		} else if op.IsFunction() || op.IsCondition() || op == graph.Select || op == graph.Infinity || op == graph.NaN {
			n.Hidden = append(n.Hidden, op)
		}
	}
	n.Operand = func(o *source.Operand) string {
		if o.Converted {
			return strings.Replace(first.conversion(), "%s", o.Text, 1)
		}
		if indexOutside(o.Text, "**") >= 0 {
			return "(" + o.Text + ")"
		}
		return o.Text
	}
	text := w.program.Text
	l := &layout{text: text, isFixed: w.form != Free, spellings: spellings(text[block[0].Statement.Start:block[len(block)-1].Statement.End])}
	n.Fold = l.fold
	n.Declare = func(names []string) []source.Insertion { return w.declare(l, block, names) }
	return n, nil
}

// canCall reports whether new code may call an intrinsic function.
func (w *writer) canCall(in *scope, name string) bool {
	v := w.declared(in, name)
	return w.isFree(in, name) && (v == nil || !v.isVariable)
}

// declare declares temporaries with the unit's own variables. Where threads would
// then share them, or no place for them is sure, they get a BLOCK of their own.
func (w *writer) declare(l *layout, block []*source.Assignment, names []string) []source.Insertion {
	first, start, end := factsOf(block[0]), block[0].Statement.Start, block[len(block)-1].Statement.End
	u := first.scope.unit
	hasOwnKind := first.kind != nil && first.kind.owner.unit == u && first.kind.owner != u.scope
	if u.declarationEnd > 0 && !u.hasThreads && !u.savesAll && !first.inParallel && !hasOwnKind {
		separator := " :: "
		if l.isFixed && !strings.Contains(first.spelling, "(") { // as in Fortran 77
			separator = " "
		}
		return []source.Insertion{{At: u.declarationEnd, Lines: l.declarations(u.indent, first.spelling+separator, names)}}
	}
	indent := indentAt(l.text, start)
	opening := slices.Concat(w.introductions(l, indent, block), []string{l.fitted(indent, "block") + "block"}, l.declarations(indent, first.spelling+" :: ", names))
	return []source.Insertion{
		{At: start - int32(len(indent)), Lines: opening},
		{At: lineAfter(l.text, end), Lines: []string{l.fitted(indent, "end block") + "end block"}},
	}
}
