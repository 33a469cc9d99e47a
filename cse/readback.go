package cse

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/verify"
)

// readBack checks the printer, by parsing what it wrote if a reader can.
func (r *Result) readBack(ctx context.Context, printed emit.Program, target emit.Options) error {
	in := Input{Name: "the result", Text: r.Text, Syntax: target.Language}
	switch target.Language {
	case "formula":
		in.Syntax = "sympy"
	case "c", "cpp":
		in.Text = joinParts(r.Text)
	case "matlab":
		if bytes.Contains(r.Text, []byte("\n    if ")) { // the reader does not follow branches
			return nil
		}
	default:
		return nil
	}
	read, err := in.read(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %v", ErrInternal, err))
	}
	if read.source == nil {
		r.After = Counts(read.Given) // with any guards
	} else if read = read.portable(read.text); !isSubset(read.Inputs, printed.Inputs) || !isSubset(printed.Names, read.Names) {
		return nil // it has what the source reader leaves alone, such as unknown functions
	}
	roots, lacking := read.rootsNamed(printed.Names)
	if lacking != "" || read.source == nil && !slices.Equal(read.Names, printed.Names) {
		return fmt.Errorf("%w: the text has other results", ErrInternal)
	}
	comparison, err := verify.Compare(ctx, printed.Graph, printed.Roots, printed.Graph.Import(read.Graph, roots), target.Single)
	if comparison.Verdict == verify.Different {
		return fmt.Errorf("%w: the text has another value for %s", ErrInternal, printed.Names[comparison.Root])
	}
	return err
}

func isSubset(part, whole []string) bool {
	whole = slices.Sorted(slices.Values(whole))
	return !slices.ContainsFunc(part, func(name string) bool {
		_, found := slices.BinarySearch(whole, name)
		return !found
	})
}

// joinParts returns a C function that is cut into parts as one run of
// assignments, under the same heading.
func joinParts(code []byte) []byte {
	if !bytes.Contains(code, []byte("\nstatic void ")) {
		return code
	}
	var joined []byte
	for line := range bytes.Lines(code) {
		if bytes.HasPrefix(line, []byte("//")) || bytes.Contains(line, []byte(" = ")) {
			joined = append(joined, line...)
		}
	}
	return joined
}
