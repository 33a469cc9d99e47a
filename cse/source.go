package cse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/formula"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite"
	"example.com/hapax/cse/internal/verify"
	"example.com/hapax/internal/base/diag"
)

// parseSource reads a checked input that is a source file.
func (in Input) parseSource() (*rewrite.File, error) {
	language := rewrite.CPP
	switch in.Syntax {
	case "c":
		language = rewrite.C
	case "matlab":
		language = rewrite.MATLAB
	}
	file, err := rewrite.Parse(in.Name, in.Text, language, in.isTemporary)
	if language == rewrite.MATLAB && (err != nil || len(file.Runs) == 0) && mathematicaCall().Match(in.Text) {
		return nil, diag.At(in.Name, 0, 0, "this was read as MATLAB, but has calls in square brackets; for Mathematica, use %v", diag.Option{Field: "Syntax", Value: "mathematica"})
	}
	return file, err
}

var mathematicaCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^%#'"\n]*\b(Sin|Cos|Tan|Sqrt|Exp|Log|Abs|Power)\[`)
})

// readSource returns all that the assignments of a source file compute.
func (in Input) readSource() (*program, error) {
	file, err := in.parseSource()
	if err != nil {
		return nil, err
	}
	p := sourceProgram(file, file.Whole())
	p.text = in.Text
	return p, nil
}

func sourceProgram(file *rewrite.File, f rewrite.Formulas) *program {
	return &program{
		Formulas: formula.Formulas{Graph: f.Graph, Names: f.Names, Roots: f.Roots, Inputs: f.Inputs(), Given: f.Given},
		single:   f.Float32, source: file,
	}
}

// standalone returns the formulas of a program as they can be written in
// another language, or the reason why those of a source file cannot.
func (p *program) standalone(name string) (*program, error) {
	if p.source == nil {
		return p, nil
	}
	formulas, err := p.source.Standalone()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return sourceProgram(p.source, formulas).portable(p.text), nil
}

// forComparison returns two programs in the forms in which they can be compared.
// Two source files are compared whole, and otherwise each as plain formulas.
func forComparison(a, b *program, nameA, nameB string) (*program, *program, error) {
	if a.source != nil && b.source != nil {
		if len(a.Roots) == 0 {
			return nil, nil, fmt.Errorf("%w: %s has no formulas that can be read", ErrCannotTell, nameA)
		}
		return a, b, nil
	}
	a, errA := a.standalone(nameA)
	b, errB := b.standalone(nameB)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrCannotTell, err)
	}
	return a, b, nil
}

// otherDifference returns the line at which two source files differ outside their formulas, or else 0.
func otherDifference(a, b *program) int {
	if a.source == nil || b.source == nil {
		return 0
	}
	return a.source.FirstOtherDifference(b.source)
}

// rewriteSource optimises each run of a source file, and leaves the rest as it is.
func rewriteSource(ctx context.Context, in Input, options Options) (*Result, error) {
	if options.Name != "" || options.Package != "" || options.Inputs != nil || options.Float32 {
		return nil, errors.New("a rewritten file keeps its own names, arguments and precision; to choose them, name a language to write")
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	file, err := in.parseSource()
	if err != nil {
		return nil, err
	}
	whole := file.Whole()
	result := &Result{Before: Counts(whole.Given), Notes: sourceNotes(file)}
	roots := make([][]graph.ID, len(file.Runs))
	finished, progress := int64(0), options.Progress
	for i, run := range file.Runs {
		share := run.Given.Total()
		if options.Float32 = run.Float32; progress != nil {
			options.Progress = func(done, total int64) { progress(finished+share*done/max(total, 1), whole.Given.Total()) }
		}
		if roots[i], err = result.improve(ctx, run.Graph, run.Roots, options); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		finished += share
	}
	result.Text = file.Render(roots)
	reread, err := file.Reread(result.Text)
	if err != nil {
		return nil, fmt.Errorf("%w: %v", ErrInternal, err)
	}
	rewritten := sourceProgram(reread, reread.Whole())
	result.After = Counts(rewritten.Given)
	if err := compareRewritten(ctx, sourceProgram(file, whole), rewritten); err != nil {
		return nil, err
	}
	return result, nil
}

// compareRewritten checks the text of a rewrite. A result may be gone only
// because nothing reads it any more.
func compareRewritten(ctx context.Context, before, after *program) error {
	if line := otherDifference(before, after); line > 0 {
		return fmt.Errorf("%w: the code at line %d changed", ErrInternal, line)
	}
	old, lacking := before.rootsNamed(after.Names)
	if lacking != "" {
		return fmt.Errorf("%w: the text has another result, %s", ErrInternal, lacking)
	}
	comparison, err := verify.Compare(ctx, before.Graph, old, before.Graph.Import(after.Graph, after.Roots), verify.Options{Single: before.single})
	if comparison.Verdict == verify.Different {
		return fmt.Errorf("%w: the text has another value for %s", ErrInternal, after.Names[comparison.Root])
	}
	return err
}

// sourceNotes says which lines stay as they are, a sentence for each reason.
func sourceNotes(file *rewrite.File) []string {
	var reasons, notes []string
	lines := map[string][]string{}
	for _, n := range file.Notes {
		if lines[n.Reason] == nil {
			reasons = append(reasons, n.Reason)
		}
		span := fmt.Sprint(n.FirstLine)
		if n.LastLine > n.FirstLine {
			span += fmt.Sprint("-", n.LastLine)
		}
		lines[n.Reason] = append(lines[n.Reason], span)
	}
	for _, reason := range reasons {
		label, spans := "lines", slices.Compact(lines[reason])
		if len(spans) == 1 && !strings.Contains(spans[0], "-") {
			label = "line"
		}
		notes = append(notes, fmt.Sprintf("Left %s %s: %s.", label, strings.Join(spans, ", "), reason))
	}
	if len(file.Runs) == 0 {
		return append(notes, "Found no floating-point arithmetic that can be changed.")
	}
	return append(notes, "Assumed: "+strings.Join(file.Assumptions(), "; ")+".")
}
