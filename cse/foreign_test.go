package cse_test

import (
	"strings"
	"testing"

	"example.com/hapax/cse"
)

func TestOtherLanguagesAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ name, text, refusal string }{
		{"f.py", "def f(x):\n    return x*x", "Python source cannot be read, and line 1"},
		{"f.jl", "function f(x)\n  x^2\nend", "Julia source"},
		{"f.rs", "y = 1/2*x", "Rust source cannot be read, and as formula text"},
		{"f.R", "y <- a*b", "R source"},
		{"f.js", "y = a^b", "JavaScript source"},
		{"f.py", "y = 1/2*np.sin(x)^2", ""},
		{"f.go", "y = x1/2 + 1.0/2 # not 1/2", ""},
	} {
		_, err := cse.Count(t.Context(), cse.Input{Name: c.name, Text: []byte(c.text)})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s, %s: got %v, want %q", c.name, c.text, err, c.refusal)
		}
	}
	if _, err := cse.Count(t.Context(), cse.Input{Name: "f.rs", Syntax: cse.SymPy, Text: []byte("y = 1/2*x")}); err != nil {
		t.Errorf("with its syntax given: %v", err)
	}
}
