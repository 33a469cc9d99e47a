package cse

import (
	"cmp"
	"context"
	"fmt"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite"
	"example.com/hapax/internal/base/diag"
)

var rewriteModes = map[Math]rewrite.Mode{"": rewrite.ByLength, Exact: rewrite.Exact, Safe: rewrite.Safe, Fast: rewrite.Fast}

// rewriteSource optimises each basic block of a source file, and leaves the rest as it is.
func rewriteSource(ctx context.Context, in Input, options Options) (*Result, error) {
	if options.Name != "" || options.Package != "" || options.Inputs != nil || options.Float32 {
		return nil, diag.Errorf("a rewritten file keeps its own names, arguments and precision; to choose them, name a language to write")
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	file, err := in.parseSource(rewriteModes[options.Math])
	if err != nil {
		return nil, err
	}
	whole := file.Whole()
	result := &Result{Before: Counts(whole.Given), Source: &SourceReport{}}
	file.FindBlocks()
	roots, err := result.improveBlocks(ctx, file, options)
	if err != nil {
		return nil, err
	}
	var changed []*rewrite.Block
	result.Text, changed = file.Render(roots)
	result.Source.describe(file, whole.Given.Total(), changed)
	result.Verified = Verification{Algebra: result.Source.Regrouped > 0, Text: true}
	if len(changed) == 0 {
		result.After, result.ErrorAfter = result.Before, result.ErrorBefore
		return result, nil
	}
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

// improveBlocks returns verified roots for each block, and notes their rounding errors.
func (r *Result) improveBlocks(ctx context.Context, file *rewrite.File, options Options) ([][]graph.ID, error) {
	var finished, total int64
	for _, b := range file.Blocks {
		total += b.Given.Total()
	}
	roots, progress := make([][]graph.ID, len(file.Blocks)), options.Progress
	for i, b := range file.Blocks {
		share := b.Given.Total()
		if options.Float32 = b.Float32; progress != nil {
			options.Progress = func(done, steps int64) { progress(finished+share*done/max(steps, 1), total) }
		}
		var err error
		roots[i], err = file.Improve(b, func(g *graph.Graph, roots, verbatim []graph.ID) ([]graph.ID, error) {
			return search(ctx, g, roots, options, verbatim...)
		})
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		r.noteErrors(b.Graph, b.Roots, roots[i], b.Float32)
		finished += share
	}
	return roots, nil
}
