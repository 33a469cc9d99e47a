package cse

import (
	"fmt"
	"strings"
	"testing"
)

func TestMachineCodeKeepsRegularFormulasAsWritten(t *testing.T) {
	var text strings.Builder
	for i := range 33 {
		fmt.Fprintf(&text, "_f%d = 0.5*(u%[1]d**2 + u%[2]d**2) - 0.3*(u%[2]d - u%[1]d)*(1 + u%[1]d*u%[2]d)\n", i, i+1)
		if i > 0 {
			fmt.Fprintf(&text, "v%d = u%[1]d - 0.01*(_f%[1]d - _f%[2]d)\n", i, i-1)
		}
	}
	optimize := func(options Options) *Result {
		result, err := Optimize(t.Context(), Input{Text: []byte(text.String())}, options)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	shared := optimize(Options{To: C, Math: Exact}).After.Total()
	if inC := optimize(Options{To: C, Math: Fast, Effort: Greedy}).After.Total(); inC >= shared {
		t.Errorf("C has %d operations, and had %d", inC, shared)
	}
	if code := optimize(Options{To: ARM64, Math: Fast, Effort: Greedy}); code.After.Total() != shared || len(code.Notes) != 1 {
		t.Errorf("machine code has %d operations of %d, with the notes %q", code.After.Total(), shared, code.Notes)
	}
}
