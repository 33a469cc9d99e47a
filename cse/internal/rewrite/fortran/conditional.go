package fortran

import (
	"example.com/hapax/cse/internal/rewrite/source"
)

// A statement such as IF (x > 0) y = log(x) stays as it is, since a formula that
// left its test might fault, or cost time that the original saves. But if it has
// no effect besides that store, the basic block goes on through it.

// conditionalStore records such a statement, and reports whether s is one.
func (r *reader) conditionalStore(s *statement) bool {
	keyword, rest := cutKeyword(s.code, " if ")
	test, action, _ := cutBrackets(rest)
	if keyword == "" || !isAssignment(action) || r.obstacle(s) != nil {
		return false
	}
	store, b := *s, r.formulas
	store.code, store.offset = action, s.offset+len(s.code)-len(action)
	a, err := b.assignment(&store)
	if err != nil {
		return false
	}
	if id, err := b.parse(span(store.offset-1-len(test), store.offset-1)); err != nil || b.nodes[id].class != logical {
		return false
	}
	nothing, _ := r.program.Number("0")
	a.Store, a.IsUnread = source.Conditional, true
	a.Unpin()
	a.Terms, a.Slots = []source.Term{{}, nothing}, []source.Slot{{Term: 1, IsLiteral: true}}
	for _, place := range readsIn(b.nodes) {
		a.Terms = append(a.Terms, r.program.Read(place, source.Operand{}))
	}
	r.program.Unread = append(r.program.Unread, s.Span)
	r.add(s, a)
	return true
}
