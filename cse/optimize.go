package cse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize"
	"example.com/hapax/cse/internal/verify"
	"example.com/hapax/internal/base/stream"
)

// A Result is optimised code, and a report on it.
type Result struct {
	Text            []byte
	Inputs, Results []string // in the order of the function's arguments; nil for a rewritten file

	Before, After Counts
	// ErrorBefore and ErrorAfter are the largest rounding errors seen at sample
	// points, each relative to the size of its result.
	ErrorBefore, ErrorAfter float64

	Notes []string // what a user should know of how the input was read, a sentence each
}

// ErrInternal means that a result failed verification, and so was withheld.
var ErrInternal = errors.New("internal error: the result failed verification, so nothing was written")

// Optimize returns code that computes what the input does in fewer operations.
// The same input and options always give the same bytes.
func Optimize(ctx context.Context, in Input, options Options) (*Result, error) {
	in, err := in.checked()
	if err != nil {
		return nil, err
	}
	if in.isSource() && options.To == "" {
		return rewriteSource(ctx, in, options)
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	p, err := in.read(ctx)
	if err == nil {
		p, err = p.standalone(in.Name)
	}
	if err != nil {
		return nil, err
	}
	result := &Result{Results: p.Names, Before: Counts(p.Given), Notes: p.notes()}
	if result.Inputs, err = options.arguments(p.Inputs); err != nil {
		return nil, err
	}
	roots, err := search(ctx, p.Graph, p.Roots, options)
	if err != nil {
		return nil, err
	}
	var measuring sync.WaitGroup
	snapshot := p.Graph.Snapshot() // writing adds nodes
	measuring.Go(func() { result.noteErrors(snapshot, p.Roots, roots, options) })
	if stream.Threads(options.Threads) == 1 {
		measuring.Wait()
	}
	err = result.write(ctx, p, roots, options.target())
	if measuring.Wait(); err != nil {
		return nil, err
	}
	if options.target().Language == "formula" {
		return result.shortest(ctx, in, p, roots, options.target())
	}
	return result, nil
}

// write sets the text to the checked code for the roots.
func (r *Result) write(ctx context.Context, p *program, roots []graph.ID, target emit.Options) (err error) {
	r.After = Counts(p.Graph.Count(roots))
	function := emit.Program{Graph: p.Graph, Inputs: r.Inputs, Names: p.Names, Roots: roots}
	if r.Text, err = emit.Function(function, target); err != nil {
		return err
	}
	return r.readBack(ctx, function, target)
}

// shortest returns the formula text with the fewest operations: the result, that
// of exact, or the input. Guards, and functions such as sec that are written out,
// can cost more than a small formula gains.
func (r *Result) shortest(ctx context.Context, in Input, p *program, roots []graph.ID, target emit.Options) (*Result, error) {
	other := *r
	other.ErrorAfter = r.ErrorBefore
	if !slices.Equal(roots, p.Roots) && r.After.Total() > p.Graph.Count(p.Roots).Total() {
		if err := other.write(ctx, p, p.Roots, target); err != nil {
			return nil, err
		}
		if other.After.Total() < r.After.Total() {
			*r = other
		}
	}
	if r.After.Total() > r.Before.Total() && in.Syntax == "sympy" && !p.Renames {
		other.Text, other.After = bytes.Clone(in.Text), r.Before
		other.Notes = append(other.Notes, "Found nothing shorter, so the formulas stay as they are.")
		*r = other
	}
	return r, nil
}

// improve returns verified roots that take fewer operations, and notes their rounding errors.
func (r *Result) improve(ctx context.Context, g *graph.Graph, roots []graph.ID, o Options) ([]graph.ID, error) {
	improved, err := search(ctx, g, roots, o)
	if err == nil {
		r.noteErrors(g, roots, improved, o)
	}
	return improved, err
}

func (r *Result) noteErrors(g *graph.Graph, roots, improved []graph.ID, o Options) {
	before, after := verify.RoundingErrors(g, roots, improved, o.Float32)
	r.ErrorBefore, r.ErrorAfter = max(r.ErrorBefore, before), max(r.ErrorAfter, after)
}

// search returns verified roots that take fewer operations.
func search(ctx context.Context, g *graph.Graph, roots []graph.ID, o Options) ([]graph.ID, error) {
	improved := optimize.Result{Roots: roots}
	if o.Math != Exact {
		var err error
		improved, err = optimize.Run(ctx, g, roots, optimize.Options{
			Fast: o.Math == Fast, Effort: max(cmp.Or(o.Effort, 1), 0), Threads: o.Threads, Float32: o.Float32, Progress: o.Progress,
		})
		if err != nil {
			return nil, err
		}
		if err := verify.Optimized(g, roots, improved.Roots, improved.Literals); errors.Is(err, verify.ErrDivisionByZero) {
			improved.Roots = roots
		} else if err != nil {
			return nil, fmt.Errorf("%w: %v", ErrInternal, err)
		}
	}
	return improved.Roots, nil
}

// constantsElsewhere are names that an algebra system may have meant as constants.
var constantsElsewhere = []string{
	"E", "I", "Pi", "PI", "oo", "zoo", "nan", "inf", "Infinity", "infinity", "EulerGamma", "GoldenRatio", "Catalan", "Degree",
}

// notes tells of names that may not mean what their author thought.
func (p *program) notes() (notes []string) {
	var lookConstant, assigned []string
	isInput := map[string]bool{}
	for _, name := range p.Inputs {
		isInput[name] = true
		if slices.Contains(constantsElsewhere, name) {
			lookConstant = append(lookConstant, name)
		}
	}
	for _, name := range p.Names {
		if isInput[name] {
			assigned = append(assigned, name)
		}
	}
	note := func(label string, names []string) {
		if len(names) > 0 {
			notes = append(notes, label+": "+someOf(names)+".")
		}
	}
	note("Taken as inputs, not constants", lookConstant)
	note("Read before they are assigned, and so inputs as well as results", assigned)
	note("Unknown functions, taken to have no effects", unknownFunctions(p.Graph, p.Roots))
	return notes
}

func unknownFunctions(g *graph.Graph, roots []graph.ID) (names []string) {
	for id, uses := range g.Uses(roots) {
		if uses > 0 && g.Op(graph.ID(id)) == graph.Function {
			names = append(names, g.Name(graph.ID(id)))
		}
	}
	return names
}
