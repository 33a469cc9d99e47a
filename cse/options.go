package cse

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/internal/base/diag"
)

// Error is a fault in an input or an option. One in a text has its position.
type Error = diag.Error

// A Language is one that can be read, or written, or both.
type Language string

// The languages. Letter case does not matter.
const (
	// These are read as formula text.
	SymPy       Language = "sympy"
	Mathematica Language = "mathematica"
	Maple       Language = "maple"

	// These are read as source files, and written as functions.
	C       Language = "c"
	CPP     Language = "cpp"
	Fortran Language = "fortran" // in the form that the name's extension gives, or else in free form
	MATLAB  Language = "matlab"

	// These are read as Fortran in one form.
	FortranFree  Language = "fortran-free"
	FortranFixed Language = "fortran-fixed" // code ends at column 72
	FortranWide  Language = "fortran-wide"  // fixed form in which code goes on to the end of the line

	// These are only read, as source files.
	CUDA   Language = "cuda"
	OpenCL Language = "opencl"

	// These are written.
	Formula Language = "formula" // formula text, in SymPy's syntax
	Go      Language = "go"
	NumPy   Language = "numpy"
	Python  Language = "python"
	Rust    Language = "rust"

	// These are written as machine code, in an assembly file.
	AVX2   Language = "avx2"
	AVX512 Language = "avx512"
	ARM64  Language = "arm64"
)

func (l Language) lower() Language { return Language(strings.ToLower(string(l))) }

// Math says what optimising may change.
type Math string

// The modes. In all of them, nothing that can trap leaves the branch that guards it.
const (
	Exact Math = "exact" // nothing: only repeats are shared, and results keep every bit
	Safe  Math = "safe"  // the last digits, within the same order of error
	Fast  Math = "fast"  // anything that holds for real numbers where the input is defined
)

// Efforts. The search is as many times longer as the effort is greater.
// As in every option of Hapax's libraries, the zero value stands for the default.
const (
	Greedy        = -1 // no search, only the quick methods
	DefaultEffort = 1
	MaxEffort     = 1000
)

// A Search steers [Program.Optimize]. The zero value is safe, with the default effort.
type Search struct {
	Math   Math // Safe if empty
	Effort int  // Greedy, or up to MaxEffort; DefaultEffort if zero

	Threads int // 0 for every core; it does not affect the result
	// Progress, if not nil, is called as a search goes, by one goroutine at a time.
	Progress func(done, total int64)
}

func (s Search) check() error {
	switch {
	case !slices.Contains([]Math{"", Exact, Safe, Fast}, s.Math):
		return diag.Errorf("unknown math %q; choose from exact, safe, fast", s.Math)
	case s.Effort < Greedy || s.Effort > MaxEffort:
		return diag.Errorf("the effort must be from 0 to %d", MaxEffort)
	}
	return nil
}

// searchLength returns how many times the usual search an effort asks for.
func searchLength(effort int) int { return max(cmp.Or(effort, DefaultEffort), 0) }

// A Target steers [Program.Print]. The zero value is formula text.
type Target struct {
	Language Language
	Name     string // of the function; "evaluate" if empty
	Package  string // for Go; "formulas" if empty
}

func (t Target) withDefaults(single bool) emit.Options {
	return emit.Options{
		Language: string(cmp.Or(t.Language.lower(), Formula)), Name: cmp.Or(t.Name, "evaluate"),
		Package: cmp.Or(t.Package, "formulas"), Single: single,
	}
}

// Options steer [Optimize], which runs every stage, and so they are those of all the stages.
type Options struct {
	Inputs  []string // see [Program.WithInputs]; by default in natural order, q2 before q10
	Float32 bool     // see [Program.WithFloat32]

	// These are as in [Derivatives]. A source file must then be given a language To write.
	Jacobian, Hessian []string
	Sparse            bool

	// These are as in [Search], but for a source file an empty Math means Exact
	// in a short block of assignments, and Safe in a long one.
	Math     Math
	Effort   int
	Threads  int
	Progress func(done, total int64)

	// These are as in [Target]. If To is empty, a source file comes out as the same file, rewritten.
	To      Language
	Name    string
	Package string
}

func (o Options) derivatives() Derivatives { return Derivatives{o.Jacobian, o.Hessian, o.Sparse} }

func (o Options) search() Search { return Search{o.Math, o.Effort, o.Threads, o.Progress} }

func (o Options) target() emit.Options {
	return Target{o.To, o.Name, o.Package}.withDefaults(o.Float32)
}

func (o Options) check() error { return cmp.Or(o.search().check(), checkTarget(o.target())) }
