package records

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// A space after the first bracket keeps a list off the fast path, and changes nothing else.
func TestPlainListsReadAsOthersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	plain := 0
	for trial := range 20_000 {
		comma := []string{",", ", "}[trial%2]
		list := func(entry string, count int) string { return "[" + strings.Repeat(entry+comma, count-1) + entry + "]" }
		text := []byte([]string{list(list("c", 9), 9), list("c", gridCells)}[trial/2%2])
		for i, char := range text {
			if char == 'c' {
				text[i] = '0' + byte(random.IntN(10))
			}
		}
		if random.IntN(4) > 0 {
			text[1+random.IntN(len(text)-1)] = []byte{byte(random.IntN(256)), `[],"\ /:0`[random.IntN(9)]}[random.IntN(2)]
		}
		if plainListAt(text) != nil {
			plain++
		}
		got, want := readList(nil, text), readList(nil, append([]byte("[ "), text[1:]...))
		if !bytes.Equal(got.cells, want.cells) || got.rows != want.rows || got.ragged != want.ragged || got.length != max(want.length-1, 0) {
			t.Fatalf("%s: got %+v, want %+v", text, got, want)
		}
		for _, around := range []string{`{"a": %}`, `["% and %"]`} {
			document := bytes.ReplaceAll([]byte(around), []byte("%"), text)
			emptied := bytes.Clone(document)
			if emptyPlainLists(emptied); json.Valid(emptied) != json.Valid(document) {
				t.Fatalf("%s became %s", document, emptied)
			}
		}
	}
	if plain < 5000 {
		t.Errorf("only %d lists took the fast path", plain)
	}
}
