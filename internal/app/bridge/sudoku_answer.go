package bridge

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"strconv"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

// This file has the requests that answer each puzzle with a line. The lines come back in
// one buffer, in step with the items: one that was left out gets an empty line.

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
	q := question{encode: asGrids, copies: 1, write: func(w io.Writer, in collection.Input) error {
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
	asked, encode := collection.Solution(), asGrids
	if args.Count != nil {
		asked, encode = collection.SolutionCount(*args.Count), asCounts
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
	return args.answer(r, question{encode: asGrids, copies: args.Copies, byPlace: true, write: func(w io.Writer, in collection.Input) error {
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
	if q.byPlace && len(list.lines) > 0 {
		list.fillGaps()
	}
	lines := bytes.NewBuffer(make([]byte, 0, len(list.lines)*max(q.copies, 1)))
	if err := q.write(lines, list.input()); err != nil {
		return result, list.locate(err)
	}
	r.out = [][]byte{q.encode(list.align(lines.Bytes(), q), a.Puzzles.Cells)}
	return answerResult{warnings(list)}, nil
}

// taken yields, for each item, whether its puzzle was taken.
func (l *puzzleList) taken() iter.Seq[bool] {
	return func(yield func(bool) bool) {
		for item, next := 0, 0; item < l.items; item++ {
			isTaken := next < len(l.indexes) && l.indexes[next] == item
			if isTaken {
				next++
			}
			if !yield(isTaken) {
				return
			}
		}
	}
}

// fillGaps puts a blank puzzle in the place of each item that was left out.
func (l *puzzleList) fillGaps() {
	blank := append(bytes.Repeat([]byte("."), l.size*l.size), '\n')
	filled, rest := make([]byte, 0, l.items*len(blank)), l.lines
	for isTaken := range l.taken() {
		if isTaken {
			filled, rest = append(filled, rest[:len(blank)]...), rest[len(blank):]
		} else {
			filled = append(filled, blank...)
		}
	}
	l.lines = filled
}

// align gives the items that were left out empty lines for their answers.
func (l *puzzleList) align(lines []byte, q question) []byte {
	if len(l.indexes) == l.items {
		return lines
	}
	var aligned, line []byte
	for isTaken := range l.taken() {
		for range q.copies {
			if isTaken || q.byPlace {
				line, lines, _ = bytes.Cut(lines, []byte("\n"))
			}
			if isTaken {
				aligned = append(aligned, line...)
			}
			aligned = append(aligned, '\n')
		}
	}
	return aligned
}

// An encoder turns lines of answers into what Python gets. It is told how many cells Python's arrays have.
type encoder func(lines []byte, cells int) []byte

// asGrids leaves the lines for strings. For an array it gives a byte a cell, and zeros where there is no grid.
func asGrids(lines []byte, cells int) []byte {
	if cells == 0 {
		return lines
	}
	grids := make([]byte, bytes.Count(lines, []byte("\n"))*cells)
	rest := grids
	for line := range bytes.Lines(lines) {
		if len(line) == cells+1 {
			for i, char := range line[:cells] {
				rest[i] = max(char, '0') - '0' // '.' comes before '0'
			}
		}
		rest = rest[cells:]
	}
	return grids
}

// asCounts gives 64-bit numbers, with -1 where there is none.
func asCounts(lines []byte, _ int) (counts []byte) {
	for line := range bytes.Lines(lines) {
		count, err := strconv.Atoi(string(line[:len(line)-1]))
		if err != nil {
			count = -1
		}
		counts = appendNumber(counts, count)
	}
	return counts
}

func appendNumber(numbers []byte, n int) []byte {
	return binary.LittleEndian.AppendUint64(numbers, uint64(n))
}
