package bridge

import (
	"fmt"
	"io"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

// This file has the requests that answer each puzzle. The answers come back in one buffer.

// maxAnswers is the most lines that one request may give. They take 8 GB.
const maxAnswers = 100_000_000

type answerResult struct {
	Warnings []string `json:"warnings"`
}

// A question is what to ask of each puzzle.
type question struct {
	write   func(io.Writer, collection.Input) error
	encode  encoder
	copies  int                     // the lines that write gives for each puzzle
	check   func(sudoku.Grid) error // if not nil, it refuses the puzzles that write would
	byPlace bool                    // an answer depends on how many items come before the puzzle
}

type canonArgs struct {
	readingArgs
	Form sudoku.Form
}

func sudokuCanon(r *request, args canonArgs) (answerResult, error) {
	q := question{encode: asGrid, copies: 1, write: func(w io.Writer, in collection.Input) error {
		_, err := collection.Canon(r.ctx, w, in, args.Form)
		return err
	}}
	if args.Form == sudoku.SolutionForm && args.SkipInvalid {
		q.check = func(puzzle sudoku.Grid) error {
			_, _, err := sudoku.Canonical(puzzle, args.Form)
			return err
		}
	}
	return args.answer(r, q)
}

type solveArgs struct {
	readingArgs
	Count *int
}

func sudokuSolve(r *request, args solveArgs) (answerResult, error) {
	asked, encode := collection.Solution(), asGrid
	if args.Count != nil {
		asked, encode = collection.SolutionCount(*args.Count), asCount
	}
	var report collection.SolveReport
	result, err := args.answer(r, question{encode: encode, copies: 1, write: func(w io.Writer, in collection.Input) (err error) {
		report, err = collection.Answer(r.ctx, w, in, asked, collection.Output{})
		return err
	}})
	if args.Count == nil && args.Puzzles.Cells > 0 && report.Improper != (collection.Improper{}) {
		result.Warnings = append(result.Warnings, fmt.Sprintf("left %s blank: %d unsolvable, %d ambiguous; count=2 tells which",
			phrase.Counted(report.Unsolvable+report.Ambiguous, "solution"), report.Unsolvable, report.Ambiguous))
	}
	return result, err
}

type shuffleArgs struct {
	readingArgs
	Seed   uint64
	Copies int
}

func sudokuShuffle(r *request, args shuffleArgs) (answerResult, error) {
	return args.answer(r, question{encode: asGrid, copies: args.Copies, byPlace: true, write: func(w io.Writer, in collection.Input) error {
		_, err := collection.Augment(r.ctx, w, in, collection.AugmentOptions{Seed: args.Seed, Copies: args.Copies})
		return err
	}})
}

func (a readingArgs) answer(r *request, q question) (result answerResult, err error) {
	list, err := a.read(r.ctx, a.Puzzles, r.in[0], q.check)
	if err != nil {
		return result, err
	}
	if q.copies > maxAnswers/max(1, list.items) {
		return result, fmt.Errorf("that would be over the limit of %s; take fewer at a time", phrase.Counted(maxAnswers, "puzzle"))
	}
	if q.byPlace {
		list.fillGaps()
	}
	w := &answerWriter{question: q, list: list, cells: a.Puzzles.Cells}
	if q.copies == 1 {
		w.answers = r.in[0][:0] // each puzzle is read before its answer is written
	}
	if err := q.write(w, list.input()); err != nil {
		return result, list.locate(err)
	}
	w.skipTo(list.items * q.copies)
	r.out = [][]byte{w.answers}
	return answerResult{warnings(list)}, nil
}
