package cse

import (
	"path"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/internal/base/diag"
)

// promises returns what the user says of a source file.
func (in Input) promises() (source.Promises, error) {
	for _, pattern := range slices.Concat(in.Real, in.Pure) {
		if _, err := path.Match(pattern, ""); err != nil {
			return source.Promises{}, diag.Errorf("the name %q: %v", pattern, err)
		}
	}
	return source.Promises{Real: in.Real, Pure: in.Pure, Temps: in.Temps, NoOverlap: in.NoOverlap}, nil
}

// Promises are values for the fields of [Input] that have the same names.
type Promises struct {
	Real, Pure, Temps []string
	NoOverlap         bool
}

// A SourceReport says how a source file was rewritten, and what stayed.
type SourceReport struct {
	// A block is a series of assignments that is optimised as a whole. These are
	// the numbers of blocks that were regrouped, and of those in which only
	// repeats were shared, so that every bit is kept.
	Regrouped, Shared int

	Left []Left // the largest first
	// Suggested would let more of the file change. Only the user knows if they hold.
	Suggested Promises
}

// Left is the arithmetic that stays as it is for one cause.
type Left struct {
	Cause      string
	Names      []string // of the variables, types or functions at fault
	Lines      []int    // where each statement or block starts
	Operations int      // roughly
}

// withSuggestion adds to an error the promises that would get past it.
func withSuggestion(name string, err error, suggested source.Promises) error {
	format, args := "%s: %v", []any{name, err}
	for _, option := range []diag.Option{
		{Field: "Real", Value: strings.Join(suggested.Real, ",")},
		{Field: "Pure", Value: strings.Join(suggested.Pure, ",")},
	} {
		if option.Value == "" {
			continue
		}
		if len(args) == 2 {
			format += "; if it is true of your code, add"
		}
		format, args = format+" %v", append(args, option)
	}
	return diag.Errorf(format, args...)
}
