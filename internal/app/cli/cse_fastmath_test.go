package cli

import (
	"fmt"
	"testing"

	"github.com/spf13/cobra"

	"example.com/hapax/cse"
)

func TestFastMathIsMeasuredOnlyWhereItGains(t *testing.T) {
	sum := "x[0]*c*d*e"
	for i := 1; i < 100; i++ {
		sum += fmt.Sprintf(" + x[%d]*c*d*e", i)
	}
	cmd, options := &cobra.Command{}, cse.Options{Effort: cse.Greedy}
	cmd.SetContext(t.Context())
	for ending, gains := range map[string]bool{"floor(y)": true, "y": false} {
		in := cse.Input{Syntax: cse.C, Text: []byte("double f(double *x, double c, double d, double e) { double y = " + sum + "; return " + ending + "; }")}
		safe, err := cse.Optimize(t.Context(), in, options)
		if err != nil {
			t.Fatal(err)
		}
		// The sum, three products and the call.
		if fast, err := tryFastMath(cmd, in, options, safe); err != nil || (fast != nil) != gains || gains && fast.Operations != 99+3+1 {
			t.Errorf("with %s: got %+v, %v", ending, fast, err)
		}
	}
}
