package formula

import (
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/syntax"
)

// A word is the same one however it is asked for, while the table grows.
func TestWordsAgreeWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ws, want := newWords(0), map[string]*word{}
	for range 50_000 {
		text := make([]byte, 1+random.IntN(2*maxKeyLength))
		for i := range text {
			text[i] = "a1"[random.IntN(2)]
		}
		length := 1 + random.IntN(len(text))
		name := string(text[:length])
		if ws.has(name) != (want[name] != nil) {
			t.Fatalf("has(%q) = %v", name, ws.has(name))
		}
		got := ws.find(text, syntax.Span{End: int32(length)})
		if want[name] == nil {
			want[name] = got
		}
		if got.text != name || got != want[name] || ws.named(name) != got {
			t.Fatalf("%q was found as %q, or as two words", name, got.text)
		}
	}
	if ws.count != len(want) {
		t.Errorf("counted %d words, want %d", ws.count, len(want))
	}
}
