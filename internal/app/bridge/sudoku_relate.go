package bridge

import (
	"fmt"
	"io"

	"example.com/hapax/sudoku/collection"
)

// This file has the requests that relate puzzles to each other. They give indexes as buffers of 64-bit numbers.

type relatingArgs struct {
	readingArgs
	Against *puzzlesArg // in the second buffer
	Memory  string
	TempDir string
}

// readBoth returns the puzzles, and those that they are related to. Without Against, that list is empty.
func (a relatingArgs) readBoth(r *request) (puzzles, against *puzzleList, budget collection.Budget, err error) {
	if budget.TempDir = a.TempDir; a.Memory != "" {
		if budget.Memory, err = collection.ParseMemory(a.Memory); err != nil {
			return nil, nil, budget, fmt.Errorf("memory: %w", err)
		}
	}
	puzzles, err = a.read(r.ctx, a.Puzzles, r.in[0], nil)
	if against = new(puzzleList); err == nil && a.Against != nil {
		against, err = a.read(r.ctx, *a.Against, r.in[1], nil)
	}
	return puzzles, against, budget, err
}

type dedupeArgs struct {
	relatingArgs
	By string
}

// sudokuDedupe gives the indexes of the puzzles to keep.
func sudokuDedupe(r *request, args dedupeArgs) (result answerResult, err error) {
	if args.By != "puzzle" && args.By != "solution" {
		return result, fmt.Errorf(`by must be "puzzle" or "solution", not %q`, args.By)
	}
	puzzles, against, budget, err := args.readBoth(r)
	if err != nil {
		return result, err
	}
	var kept []byte
	_, err = collection.Dedupe(r.ctx, io.Discard, puzzles.input(), collection.DedupeOptions{
		BySolution: args.By == "solution", Against: against.input(), Budget: budget,
		Kept: func(record int64) { kept = appendNumber(kept, puzzles.indexes[record]) },
	})
	r.out = [][]byte{kept}
	return answerResult{warnings(puzzles, against)}, err
}

type auditResult struct {
	Counts     collection.AuditReport `json:"counts"`
	Relations  []string               `json:"relations"`
	Transforms []string               `json:"transforms"`
	Warnings   []string               `json:"warnings"`
}

// sudokuAudit gives, for each related puzzle, the index of the one that it is related to, and then its own.
func sudokuAudit(r *request, args relatingArgs) (result auditResult, err error) {
	puzzles, against, budget, err := args.readBoth(r)
	if err != nil {
		return result, err
	}
	known, options := puzzles, collection.AuditOptions{Against: against.input(), Budget: budget}
	if args.Against != nil {
		known = against
	}
	r.out = make([][]byte, 2)
	options.Pairs = func(p collection.Pair) error {
		if len(known.indexes) == 0 {
			return nil
		}
		r.out[0], r.out[1] = appendNumber(r.out[0], known.indexes[p.A.Record-1]), appendNumber(r.out[1], puzzles.indexes[p.B.Record-1])
		result.Relations = append(result.Relations, p.Relation.String())
		result.Transforms = append(result.Transforms, p.Transform.StringOfSize(p.Size))
		return nil
	}
	report, err := collection.Audit(r.ctx, puzzles.input(), options)
	// Given nothing to look for, Audit has related the puzzles to each other.
	if result.Counts = report; len(known.indexes) == 0 {
		result.Counts = collection.AuditReport{Tally: report.Tally, Improper: report.Improper}
	}
	result.Counts.Skipped, result.Warnings = int64(puzzles.skipped), warnings(puzzles, against)
	return result, err
}
