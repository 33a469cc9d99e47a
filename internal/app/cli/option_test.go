package cli

import (
	"fmt"
	"testing"

	"example.com/hapax/internal/base/diag"
)

func TestOptionsAreFieldsInGoAndFlagsInTheCommand(t *testing.T) {
	inner := diag.Errorf("give %v", diag.Option{Field: "Real", Value: "q*"})
	err := fmt.Errorf("a.c: %w", diag.Errorf("%v, or %v", inner, diag.Option{Field: "NoOverlap"}))
	if got, want := err.Error(), `a.c: give Real "q*", or NoOverlap`; got != want {
		t.Errorf("in Go: got %s, want %s", got, want)
	}
	if got, want := diag.Spell(err, asFlag), `a.c: give --real q\*, or --no-overlap`; got != want {
		t.Errorf("in the command: got %s, want %s", got, want)
	}
}
