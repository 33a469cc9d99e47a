package formula

import (
	"encoding/binary"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A word is a name or a literal, with what is known of it.
type word struct {
	text     string
	value    syntax.Value // its ID is 0 until the word is read or assigned
	function *function    // nil until it is called

	input  graph.ID // if it was read before anything was assigned to it
	isList bool     // a list was assigned to it
	unread bool     // nothing has used what was last assigned to it
	result int      // its place among the results, from 1; 0 if it is not one
}

// words finds each word by its text. Generated formulas repeat a few short words
// millions of times, so a cache keyed by their bytes stands before the map.
type words struct {
	byText map[string]*word
	all    []*word // in order of appearance
	recent [1 << recentBits]struct {
		key  uint64
		word *word
	}
}

const recentBits = 11

func (ws *words) find(text []byte, at syntax.Span) *word {
	length := at.End - at.Start
	if length > 8 || int(at.Start)+8 > len(text) {
		return ws.spelled(text[at.Start:at.End])
	}
	key := binary.LittleEndian.Uint64(text[at.Start:]) << (64 - 8*length)
	slot := &ws.recent[(key^key>>32)*0x9e3779b97f4a7c15>>(64-recentBits)]
	if slot.key != key {
		slot.key, slot.word = key, ws.spelled(text[at.Start:at.End])
	}
	return slot.word
}

func (ws *words) spelled(text []byte) *word {
	if w := ws.byText[string(text)]; w != nil {
		return w
	}
	return ws.named(string(text))
}

func (ws *words) named(text string) *word {
	w := ws.byText[text]
	if w == nil {
		w = &word{text: text}
		ws.byText[text], ws.all = w, append(ws.all, w)
	}
	return w
}
