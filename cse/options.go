package cse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"example.com/hapax/cse/internal/emit"
)

// Math says what Optimize may change.
type Math string

// The modes. In all of them, nothing that can trap leaves the branch that guards it.
const (
	Exact Math = "exact" // nothing: only repeats are shared, and results keep every bit
	Safe  Math = "safe"  // the last digits, within the same order of error
	Fast  Math = "fast"  // anything that holds for real numbers where the input is defined
)

// Efforts with a meaning of their own.
const (
	Greedy    = -1 // no search
	MaxEffort = 1000
)

// Options steer Optimize. The zero value asks for what the command does by default.
type Options struct {
	Math   Math // Safe if empty
	Effort int  // multiplies the length of the search; 0 means 1

	// To is "formula", "c", "cpp", "go", "python", "numpy", "fortran", "rust" or
	// "matlab". If it is empty, formula text comes out as formula text, and a
	// source file as the same file, rewritten.
	To      string
	Name    string   // of the function; "evaluate" if empty
	Package string   // for Go; "formulas" if empty
	Inputs  []string // the arguments, in order; by default in natural order, q2 before q10
	Float32 bool

	Threads int // 0 for every core; it does not affect the result
	// Progress, if not nil, is called as a search goes, by one goroutine at a time.
	Progress func(done, total int64)
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]Math{"", Exact, Safe, Fast}, o.Math):
		return fmt.Errorf("unknown math %q; choose from exact, safe, fast", o.Math)
	case o.Effort < Greedy || o.Effort > MaxEffort:
		return fmt.Errorf("the effort must be from 0 to %d", MaxEffort)
	}
	return o.target().Check()
}

func (o Options) target() emit.Options {
	return emit.Options{
		Language: cmp.Or(strings.ToLower(o.To), "formula"), Name: cmp.Or(o.Name, "evaluate"),
		Package: cmp.Or(o.Package, "formulas"), Single: o.Float32,
	}
}

// arguments returns the inputs in their order. One that is asked for and never
// read is kept, so that a family of functions can share a signature.
func (o Options) arguments(read []string) ([]string, error) {
	natural := slices.SortedFunc(slices.Values(read), compareNaturally)
	if o.Inputs == nil {
		return natural, nil
	}
	listed := map[string]bool{}
	for _, name := range o.Inputs {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(` \?`, r) }) {
			return nil, fmt.Errorf("the list of inputs has %q, which is not a name", name)
		}
		if listed[name] {
			return nil, fmt.Errorf("the list of inputs has %s twice", name)
		}
		listed[name] = true
	}
	if missing := slices.DeleteFunc(natural, func(name string) bool { return listed[name] }); len(missing) > 0 {
		return nil, fmt.Errorf("the list of inputs lacks %s", someOf(missing))
	}
	return o.Inputs, nil
}

// someOf lists names, or the first few if there are many.
func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return english.WordSeries(names, "and")
}

// compareNaturally orders runs of digits by their value, and all else by bytes.
func compareNaturally(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		m, n := leadingDigits(x), leadingDigits(y)
		if m == "" || n == "" {
			m, n = x[:1], y[:1]
		}
		x, y = x[len(m):], y[len(n):]
		if len(m) > 1 || len(n) > 1 {
			m, n = strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
		}
		if order := cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n)); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return text[:end]
}
