package cse

import (
	"errors"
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
