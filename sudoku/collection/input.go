// Package collection reads, checks and cleans whole files of Sudoku puzzles.
//
// It reads puzzles on lines, drawn as grids, in CSV, JSON, YAML, source code,
// OpenSudoku's XML, Parquet, NumPy's arrays and workbooks, among titles, comments,
// ratings and solutions. A file with no puzzles is an error, and a fault in a file
// is a [*sudoku.Error]. Work is spread over cores, and
// results come in input order. [Dedupe], [Audit] and [Split] take collections
// larger than memory, and give the same results whatever memory they have.
package collection

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/records"
)

// A File is a source of puzzles.
type File struct {
	// Name is used in messages. If Text is nil it is also the file or folder to open,
	// or "-" for standard input. A name that ends in .gz, .zst, .xz or .bz2 is unpacked.
	// A folder or zip archive stands for the puzzle files in it, in order of name.
	Name string
	Text io.Reader
}

// An Input is a collection of puzzles, and how to read it.
type Input struct {
	Files []File

	// Column is the name, or number from 1, of the column or JSON key that holds
	// the puzzles. It is needed only where several could. With it, a stated solution
	// that does not fit its puzzle is ignored, and is no error.
	Column string
	// AllGrids takes every grid for a puzzle, even in a file where each puzzle
	// is followed by its solution, or in a file that is named as the solutions of another.
	AllGrids bool
	// SkipInvalid counts bad records and leaves them out. Otherwise the first is an error.
	SkipInvalid bool
	// Size, if it is 4, 6 or 9, leaves out the puzzles of other sizes. If it is 0,
	// each file may have any one size.
	Size int

	Threads  int           // 0 means every core
	Progress *atomic.Int64 // if not nil, it grows by the bytes read from opened files
}

// Files returns the Input that reads the named files.
func Files(names ...string) Input {
	var in Input
	for _, name := range names {
		in.Files = append(in.Files, File{Name: name})
	}
	return in
}

// A Tally counts what was read.
type Tally struct {
	Records      int64 `json:"records"`
	Solutions    int64 `json:"-"`                 // grids passed over as the solution of the puzzle before
	Skipped      int64 `json:"skipped,omitempty"` // bad records, which Records leaves out
	FirstSkipped error `json:"-"`                 // what was wrong with the first
	OtherSizes   int64 `json:"-"`                 // puzzles left out under Size

	PassedOver      int64  `json:"-"` // the files in folders and archives that hold no puzzles
	FirstPassedOver string `json:"-"`

	SolutionFiles     int64  `json:"-"` // those that hold only the solutions of another, and are left out
	FirstSolutionFile string `json:"-"`
}

func (t *Tally) count(b *records.Batch) {
	t.Records += int64(len(b.Puzzles) - b.Refused)
	t.Solutions += int64(b.Solutions)
	t.OtherSizes += int64(b.OtherSizes)
	t.Skipped += int64(b.Skipped)
	if t.FirstSkipped == nil {
		t.FirstSkipped = b.FirstSkipped
	}
}

// A Record is a puzzle and its place.
type Record struct {
	Puzzle   sudoku.Grid
	Solution sudoku.Grid // the one that the record states, which does solve it; otherwise all blank
	File     string
	Line     int64 // in a binary table, the row
}

// Read calls visit for each puzzle in turn, and stops if that returns an error.
func Read(ctx context.Context, in Input, visit func(Record) error) (Tally, error) {
	return stages[[]int64]{
		work: func(b *records.Batch, lines *[]int64) error {
			*lines = b.AppendLines((*lines)[:0])
			return nil
		},
		drain: func(b *records.Batch, lines *[]int64) error {
			for i, line := range *lines {
				r := Record{Puzzle: b.Puzzles[i], File: b.File.Name, Line: line}
				if stated := b.Stated(i); stated != nil {
					r.Solution = *stated
				}
				if err := visit(r); err != nil {
					return err
				}
			}
			return nil
		},
	}.run(ctx, in)
}

// ReadOne returns the puzzle of an input that must have exactly one.
func ReadOne(ctx context.Context, in Input) (sudoku.Grid, error) {
	r, err := readOne(ctx, in)
	return r.Puzzle, err
}

// Compare relates the one puzzle of a to the one of b, also through the solutions that they state.
func Compare(ctx context.Context, a, b Input) (sudoku.Comparison, error) {
	first, err := readOne(ctx, a)
	if err != nil {
		return sudoku.Comparison{}, err
	}
	second, err := readOne(ctx, b)
	if err != nil {
		return sudoku.Comparison{}, err
	}
	return sudoku.CompareStated(first.Puzzle, second.Puzzle, first.Solution, second.Solution)
}

func readOne(ctx context.Context, in Input) (Record, error) {
	var first *Record
	_, err := Read(ctx, in, func(r Record) error {
		if first != nil {
			return diag.At(r.File, int(r.Line), 0, "found a second puzzle, expected only one")
		}
		first = &r
		return nil
	})
	if err != nil || first == nil {
		return Record{}, cmp.Or(err, errors.New("the input has no files"))
	}
	return *first, nil
}
