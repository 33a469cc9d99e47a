package cse

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/emit"
)

// Formula text is read back into the graph that it came from, which must not hide a fault.
func TestReadBackJudgesFormulaText(t *testing.T) {
	p, err := Input{Text: []byte("y = a*b + a*b*c")}.read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	printed := emit.Program{Graph: p.Graph, Inputs: p.Inputs, Names: p.Names, Roots: p.Roots}
	for text, wrong := range map[string]bool{
		"_t = a*b\ny = _t + _t*c": false,
		"y = a*b*(1 + c)":         false,
		"_t = a*b\ny = _t - _t*c": true,
		"y = _t + _t*c":           true,
		"y = a*b*c":               true,
		"z = a*b + a*b*c":         true,
	} {
		err := (&Result{Text: []byte(text)}).readBack(t.Context(), printed, emit.Options{Language: "formula"})
		if errors.Is(err, ErrInternal) != wrong {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestReadBackCatchesAWrongPart(t *testing.T) {
	p := read(t, text(strings.Split(largeProgram(2500), "\n")[2]+" + "+strings.Repeat("a*b - ", 3000)+"b"))
	function := emit.Program{Graph: p.Graph, Inputs: p.Inputs, Names: p.Names, Roots: p.Roots}
	for _, language := range []Language{C, Formula} {
		target := Options{To: language}.target()
		code, _ := emit.Function(function, target)
		wrong := Result{Text: bytes.Replace(code, []byte(" + 1234"), []byte(" - 1234"), 1)}
		if err := wrong.readBack(t.Context(), function, target); !errors.Is(err, ErrInternal) {
			t.Errorf("%s: got %v", language, err)
		}
	}
}
