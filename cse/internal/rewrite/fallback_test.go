package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hapax/cse"
)

func TestLongFallbackMovesIntoAFunction(t *testing.T) {
	t.Parallel()
	var body strings.Builder
	for i := 1; i <= 500; i++ {
		fmt.Fprintf(&body, "t%d = t%d + x.*k.*%d; %% a comment\n", i, i-1, i%3)
	}
	var originals, rewrites []string
	for _, end := range []string{"", "\nend\n"} {
		text := "function [a, b, c] = run(in1)\na = f(in1(1), 2); b = f(int8(3), 0.4); [~, c] = f(1i, 3); b = double(b);" + end +
			"\nfunction [y, z] = f(x, k)\nt0 = x;\n" + body.String() + "y = t500./2; z = t250.*y;" + end
		rewritten := string(optimize(t, cse.Input{Syntax: cse.MATLAB, Text: []byte(text)}, "").Text)
		if !strings.Contains(rewritten, "function [y, z] = cse_original1(x, k)") {
			t.Fatalf("the fallback has no function of its own:\n%.1000s", rewritten)
		}
		originals, rewrites = append(originals, text), append(rewrites, rewritten)
	}
	results := inOctave(t, append(originals, rewrites...))
	for i := range originals {
		if got, want := results[len(originals)+i], results[i]; !agree(got, want, 1e-12, 0) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
