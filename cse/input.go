package cse

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/formula"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite"
	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

// MaxText is the size of the largest input, in bytes.
const MaxText = 1 << 30

// maxSource is lower, because a source file keeps its tokens and typed statements
// as well as the graph: up to 300 bytes of memory for each of its own.
const maxSource = 64 << 20

// An Input is formula text or a source file.
type Input struct {
	Name string // for messages, and to choose the syntax
	Text []byte // in UTF-8

	// Syntax is "sympy", "mathematica", "maple", "c", "cpp" or "matlab". If it is
	// empty the name's extension decides, and an unknown one means "sympy".
	Syntax string

	// Temps are patterns, as for [path.Match], of assigned names that are not
	// results. In formula text, names that start with _ need none.
	Temps []string
}

var extensions = map[string][]string{
	"sympy":       {},
	"mathematica": {".wl", ".wls", ".mma"},
	"maple":       {".mpl", ".maple"},
	"c":           {".c"},
	"cpp":         {".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".cu"},
	"matlab":      {".m"},
}

// checked returns the input with its syntax filled in and no byte order mark.
func (in Input) checked() (Input, error) {
	for syntax, known := range extensions {
		if in.Syntax == "" && slices.Contains(known, stream.Extension(in.Name)) {
			in.Syntax = syntax
		}
	}
	in.Syntax = cmp.Or(strings.ToLower(in.Syntax), "sympy")
	if extensions[in.Syntax] == nil {
		return in, fmt.Errorf("unknown syntax %q; choose from %s", in.Syntax, strings.Join(slices.Sorted(maps.Keys(extensions)), ", "))
	}
	for _, pattern := range in.Temps {
		if _, err := path.Match(pattern, ""); err != nil {
			return in, fmt.Errorf("temporaries %q: %w", pattern, err)
		}
	}
	if len(in.Text) > MaxText {
		return in, diag.At(in.Name, 0, 0, "larger than the limit of 1 GiB")
	}
	if !in.isSource() {
		in.Text = bytes.TrimPrefix(in.Text, []byte(stream.BOM))
	} else if len(in.Text) > maxSource {
		return in, diag.At(in.Name, 0, 0, "larger than the limit of 64 MiB for a source file")
	}
	return in, nil
}

// isSource reports whether a checked input is a program, not formula text.
func (in Input) isSource() bool { return formula.Notations()[in.Syntax] == nil }

func (in Input) isTemporary(name string) bool {
	return slices.ContainsFunc(in.Temps, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// A program is all that an input computes.
type program struct {
	formula.Formulas
	text   []byte        // of a source file
	single bool          // it computes in 32 bits
	source *rewrite.File // nil for formula text
}

func (in Input) read(ctx context.Context) (*program, error) {
	in, err := in.checked()
	if err != nil {
		return nil, err
	}
	if in.isSource() {
		return in.readSource()
	}
	formulas, err := formula.Read(ctx, in.Text, formula.Options{
		File: in.Name, Notation: formula.Notations()[in.Syntax](), IsTemporary: in.isTemporary,
	})
	if err != nil {
		return nil, err
	}
	return &program{Formulas: *formulas}, nil
}

// Counts is a number of operations, by kind. Each + - * / is one. An integer
// power is its binary chain of multiplications, and a negative one adds a
// division. A call or any other power is one. A sign is free, and the numbers
// in one product fold to one.
type Counts struct {
	Additions       int64 `json:"additions"` // and subtractions
	Multiplications int64 `json:"multiplications"`
	Divisions       int64 `json:"divisions"`
	Calls           int64 `json:"calls"` // and other powers, comparisons and conditionals
}

// Total returns the number of operations of all kinds.
func (c Counts) Total() int64 { return graph.Counts(c).Total() }

// Count returns the operations of an input as it is written.
func Count(ctx context.Context, in Input) (Counts, error) {
	p, err := in.read(ctx)
	if err != nil {
		return Counts{}, err
	}
	return Counts(p.Given), nil
}
