package formula

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// memory memoises the parser, on the bracketed texts that it has seen. An
// algebra system prints a shared part in full wherever it occurs, so most of a
// huge formula is such repeats, and comparing bytes is far quicker than parsing.
type memory struct {
	byPrefix map[uint64]*[maxCandidates]parsedGroup // the latest first
	before   []graph.Counts                         // as each open group began
	// wasted bounds the bytes compared in vain. With deep nesting they would
	// otherwise grow as the square of the text.
	wasted int64
}

type parsedGroup struct {
	value syntax.Value
	given graph.Counts
}

const (
	prefixLength  = 24 // shorter groups are as quickly parsed
	maxCandidates = 8
	maxPrefixes   = 1 << 14
	wastePerByte  = 400
)

func (b *builder) prefix(start int) uint64 {
	return xxh3.Hash(b.text[start:min(start+prefixLength, len(b.text))])
}

func (b *builder) Recall(start int) (syntax.Value, bool) {
	m := &b.memory
	if candidates := m.byPrefix[b.prefix(start)]; candidates != nil {
		for i := 0; i < maxCandidates && candidates[i].value.End > 0 && m.wasted <= wastePerByte*int64(start); i++ {
			value := candidates[i].value
			end := start + int(value.End-value.Start)
			if end > len(b.text) || b.text[end-1] != ')' {
				continue
			}
			if bytes.Equal(b.text[start:end], b.source(value.Span)) {
				b.given = b.given.Plus(candidates[i].given)
				value.Span = syntax.Span{Start: int32(start), End: int32(end)}
				return value, true
			}
			m.wasted += int64(end - start)
		}
	}
	m.before = append(m.before, b.given)
	return syntax.Value{}, false
}

func (b *builder) Remember(value syntax.Value) {
	m := &b.memory
	before := m.before[len(m.before)-1]
	m.before = m.before[:len(m.before)-1]
	if value.End-value.Start < prefixLength || isList(value) && b.lastNamedList >= value.Start { // see copyOf
		return
	}
	prefix := b.prefix(int(value.Start))
	candidates := m.byPrefix[prefix]
	if candidates == nil {
		if m.byPrefix == nil || len(m.byPrefix) == maxPrefixes {
			m.byPrefix = map[uint64]*[maxCandidates]parsedGroup{}
		}
		candidates = new([maxCandidates]parsedGroup)
		m.byPrefix[prefix] = candidates
	}
	copy(candidates[1:], candidates[:])
	candidates[0] = parsedGroup{value, b.given.Minus(before)}
}

// forget is for when a name changes its meaning.
func (m *memory) forget() { m.byPrefix = nil }
