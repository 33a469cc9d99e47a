package rewrite

import (
	"slices"
	"strings"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// A runWriter writes the statements of one run.
type runWriter struct {
	*writer
	*Run
	plan    emit.Plan
	printer *emit.Printer
	stores  *storeLog       // of the assignments that stay
	copies  map[int][]input // the inputs that are copied to temporaries before each assignment
	prelude []string        // the new statements that go before the current one
	changes []edit
}

// rewrite changes a run to compute the given roots, and reports whether it did: only for a gain.
func (w *writer) rewrite(r *Run, roots []graph.ID) bool {
	if w.language == MATLAB {
		roots = r.keepBehaviour(roots)
	}
	style := w.style(r)
	plan, err := emit.Schedule(r.Graph, roots, style)
	if err != nil || r.Graph.Count(plan.Roots).Total() >= r.Given.Total() || r.callsHidden(plan.Roots) {
		return false
	}
	zero := r.Graph.Integer(0)
	rw := &runWriter{writer: w, Run: r, plan: plan, printer: emit.NewPrinter(r.Graph, style), stores: newStoreLog()}
	for i, a := range r.assignments {
		if r.stays[i] && a.Target != nil {
			rw.stores.record(a.Target, i)
		}
	}
	rw.planCopies()
	rw.writeAll(rw.printer.Expression(zero))
	if rw.printer.Err() != nil { // a folded constant is out of range
		return false
	}
	w.edits = append(w.edits, rw.changes...)
	for _, a := range r.assignments {
		for _, name := range a.StaticCalls {
			w.namedFunctions[name] = true
		}
	}
	return true
}

func (w *writer) style(r *Run) *emit.Style {
	switch {
	case w.language == MATLAB:
		return emit.MatlabStyle()
	case slices.ContainsFunc(r.assignments, func(a *source.Assignment) bool { return a.UsesStd }):
		return emit.CStyle("std::", r.Float32)
	}
	return emit.CStyle("", r.Float32)
}

func (w *runWriter) writeAll(zero string) {
	firstTemporary, root := w.lastTemporary, 0
	lost, firstStaying := w.lostNames(w.Run, w.plan.Roots), slices.Index(w.stays, true)
	for i, a := range w.assignments {
		if i == firstStaying {
			for _, name := range lost {
				w.prelude = append(w.prelude, "(void)"+name+";")
			}
		}
		switch {
		case w.stays[i]:
			w.write(i, root)
			root += len(a.Slots)
		case a.Declares: // the declaration goes later, if the variable does
			w.replaceSlot(a.Slots[0].Span, zero)
		default:
			w.changes = append(w.changes, w.statementRemoval(a.Statement))
		}
		if i+1 == len(w.assignments) || w.assignments[i+1].Statement != a.Statement {
			w.flushPrelude(a.Statement.Start)
		}
	}
	if w.needsBraces() && (w.lastTemporary > firstTemporary || len(lost) > 0) {
		w.enclose()
	}
}

// write writes the assignment at the given time, whose first slot has the given root.
func (w *runWriter) write(time, root int) {
	a := w.assignments[time]
	for _, in := range w.copies[time] {
		w.define(in.id)
	}
	// If the root is a temporary, the target may serve as that. No other
	// temporary of the statement depends on the root.
	named := graph.ID(0)
	for k := range a.Slots {
		for _, id := range w.plan.Temporaries[root+k] {
			if id == w.plan.Roots[root+k] && w.holdsItsValue(time) {
				named = id
			} else {
				w.define(id)
			}
		}
	}
	for k, slot := range a.Slots {
		if !slot.IsLiteral {
			w.replaceSlot(slot.Span, w.printer.Expression(w.plan.Roots[root+k]))
		}
	}
	if a.Compound.End > 0 {
		w.changes = append(w.changes, edit{a.Compound, "="})
	}
	if named != 0 {
		w.printer.Bind(named, a.Target.Text)
	}
}

// holdsItsValue reports whether an assignment's target keeps its value for the rest of the run.
func (w *runWriter) holdsItsValue(time int) bool {
	a := w.assignments[time]
	return a.Target != nil && a.Faithful && !a.SharesStatement && a.Target.Variable.Storage == source.Local &&
		w.stores.last[a.Target] == time && w.stores.firstOverlap(a.Target) == never
}

func (w *runWriter) define(id graph.ID) {
	name, declaration := w.newTemporary(), "const "+w.typeName()+" "
	if w.language == MATLAB {
		declaration = ""
	}
	w.prelude = append(w.prelude, declaration+name+" = "+w.printer.Expression(id)+";")
	w.printer.Bind(id, name)
}

func (w *runWriter) typeName() string {
	if w.Float32 {
		return "float"
	}
	return "double"
}

// replaceSlot moves the comments in a slot to the front of its statement.
func (w *runWriter) replaceSlot(slot source.Span, expression string) {
	if comments := w.commentsIn(slot); comments != "" {
		w.prelude = append(w.prelude, comments)
	}
	if before := w.program.Text[slot.Start-1]; source.IsWordByte(before) { // return(x)
		expression = " " + expression
	}
	w.changes = append(w.changes, edit{slot, expression})
}

func (w *runWriter) flushPrelude(at int32) {
	if len(w.prelude) == 0 {
		return
	}
	indent, startsLine := w.indentAt(at)
	var text strings.Builder
	for _, line := range w.prelude {
		switch text.WriteString(line); {
		case strings.HasSuffix(line, w.lineBreak):
			text.WriteString(indent)
		case startsLine:
			text.WriteString(w.lineBreak + indent)
		default:
			text.WriteString(" ")
		}
	}
	w.changes, w.prelude = append(w.changes, insertion(at, text.String())), nil
}

// enclose puts braces around the statements that stay.
func (w *runWriter) enclose() {
	first, last := slices.Index(w.stays, true), len(w.stays)-1
	for !w.stays[last] {
		last--
	}
	w.changes = slices.Insert(w.changes, 0, insertion(w.assignments[first].Statement.Start, "{ "))
	w.changes = append(w.changes, insertion(w.assignments[last].Statement.End, " }"))
}
