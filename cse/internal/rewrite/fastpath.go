package rewrite

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// branch turns the changes to a block into a fast path, beside which the
// original statements stay. The statements under each guard get a branch of
// their own, and one test before the first serves them all.
func (w *blockWriter) branch(path *source.FastPath) {
	changes := w.changes
	w.changes = nil
	for start, end := 0, 0; start < len(w.assignments); start = end {
		for end < len(w.assignments) && w.assignments[end].Guard == w.assignments[start].Guard {
			end++
		}
		span := source.Span{Start: w.assignments[start].Statement.Start, End: w.assignments[end-1].Statement.End}
		indent, startsLine := w.indentAt(span.Start)
		if !startsLine {
			indent = ""
		}
		lines := []string{path.If, strings.TrimSpace(string(w.applyWithin(span, changes))), path.Else, ""}
		if start == 0 {
			lines = append([]string{path.Test}, lines...)
		}
		w.changes = append(w.changes, insertion(span.Start, strings.Join(lines, w.lineBreak+indent)), w.lineAfter(span.End, indent+path.End))
	}
}
