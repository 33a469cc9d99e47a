package rewrite

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/internal/base/stream"
)

// An edit replaces a span of the file.
type edit struct {
	source.Span
	text string
}

func insertion(at int32, text string) edit { return edit{source.Span{Start: at, End: at}, text} }

// An editor changes spans of a file, and keeps its comments and its layout.
type editor struct {
	text      string
	comments  []source.Comment
	lineBreak string // the file's first
	edits     []edit
}

func newEditor(p *source.Program) *editor {
	end := source.LineEnd(p.Text, 0)
	return &editor{text: p.Text, comments: p.Comments, lineBreak: cmp.Or(p.Text[end:source.NextLine(p.Text, end)], "\n")}
}

// commentsIn returns the comments within a span, as text that code may follow.
func (e *editor) commentsIn(s source.Span) string {
	i := sort.Search(len(e.comments), func(i int) bool { return e.comments[i].Start >= s.Start })
	var text strings.Builder
	for ; i < len(e.comments) && e.comments[i].End <= s.End; i++ {
		c := e.comments[i]
		if text.WriteString(c.Marker + e.text[c.Start:c.End]); c.EndsLine {
			text.WriteString(e.lineBreak)
		}
	}
	return text.String()
}

// indentAt returns the blanks before an offset, and whether they start a line.
func (e *editor) indentAt(offset int32) (indent string, startsLine bool) {
	before := strings.TrimRight(e.text[:offset], " \t")
	startsLine = before == "" || before == stream.BOM || strings.ContainsAny(before[len(before)-1:], "\r\n")
	return e.text[len(before):offset], startsLine
}

func (e *editor) remove(s source.Span) { e.edits = append(e.edits, edit{s, e.commentsIn(s)}) }

func (e *editor) removeStatement(s source.Span) { e.edits = append(e.edits, e.statementRemoval(s)) }

// statementRemoval takes the blanks after a statement with it, and its line if nothing else is there.
func (e *editor) statementRemoval(s source.Span) edit {
	comments := e.commentsIn(s)
	indent, startsLine := e.indentAt(s.Start)
	end := len(e.text) - len(strings.TrimLeft(e.text[s.End:], " \t"))
	if endsLine := end == len(e.text) || e.text[end] == '\n' || e.text[end] == '\r'; startsLine && endsLine && comments == "" {
		s.Start, end = s.Start-int32(len(indent)), source.NextLine(e.text, end)
	}
	return edit{source.Span{Start: s.Start, End: int32(end)}, comments}
}

// lineAfter puts a line of its own after an offset, and after any comment that ends the line there.
func (e *editor) lineAfter(offset int32, line string) edit {
	end := int32(source.LineEnd(e.text, int(offset)))
	rest := strings.TrimSpace(e.text[offset:end])
	if rest == strings.TrimSpace(e.commentsIn(source.Span{Start: offset, End: end})) {
		return insertion(end, e.lineBreak+line)
	}
	return insertion(offset, e.lineBreak+line+e.lineBreak)
}

// apply returns the edited text.
func (e *editor) apply() []byte { return e.applyWithin(source.Span{End: int32(len(e.text))}, e.edits) }

// applyWithin returns a span of the text with the edits that touch it. An edit within a larger one is void.
func (e *editor) applyWithin(span source.Span, edits []edit) []byte {
	sortEdits(edits)
	size := int(span.End - span.Start)
	for _, change := range edits {
		size += len(change.text) - int(change.End-change.Start)
	}
	text, done := make([]byte, 0, max(size, 0)), span.Start
	for _, change := range edits {
		if start := max(change.Start, span.Start); start >= done && start <= span.End && change.End >= span.Start {
			text, done = append(append(text, e.text[done:start]...), change.text...), min(change.End, span.End)
		}
	}
	return append(text, e.text[done:span.End]...)
}

// sortEdits puts edits in the order of the text.
func sortEdits(edits []edit) {
	// At one offset, insertions come first, and then the longest edit.
	rank := func(change edit) int32 {
		if change.Start == change.End {
			return math.MinInt32
		}
		return -change.End
	}
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(rank(a), rank(b)))
	})
}
