package collection

import (
	"cmp"
	"context"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection/internal/records"
)

// Stages are what is done with each batch of an input. Only work is given
// several batches at once. A Scratch is used again for later batches.
type stages[Scratch any] struct {
	prepare     func(*records.Batch, *Scratch) // optional; it takes parsing off the other cores
	work, drain func(*records.Batch, *Scratch) error
	output      destination // if whole records are written
}

// A destination is what a reader must know of the file that its records go to:
// a row from pandas needs its label with it, unless it is sure to keep its place.
type destination struct {
	to        Format
	movesRows bool // by dropping or copying some
}

func (s stages[Scratch]) run(ctx context.Context, in Input) (Tally, error) {
	type job struct {
		batch   records.Batch
		scratch Scratch
	}
	if in.Size != 0 && in.Size != 4 && in.Size != 6 && in.Size != 9 {
		return Tally{}, diag.Errorf("%v must be 4, 6 or 9", diag.Option{Field: "Size"})
	}
	files := newFileSequence(ctx, in, s.output)
	defer files.close()
	fill := func(j *job) (bool, error) {
		more, err := files.fill(&j.batch)
		if more && s.prepare != nil && j.batch.Parse() == nil {
			s.prepare(&j.batch, &j.scratch)
		}
		return more, err
	}
	work := func(j *job) error {
		if err := j.batch.Parse(); err != nil {
			return err
		}
		return s.work(&j.batch, &j.scratch)
	}
	var tally, ofFile Tally
	err := stream.Ordered(ctx, in.Threads, fill, work, func(j *job) error {
		tally.count(&j.batch)
		if ofFile.count(&j.batch); j.batch.Last {
			if ofFile == (Tally{}) && j.batch.File.Table != nil {
				return diag.At(j.batch.File.Name, 0, 0, "found no puzzles: this table has no rows")
			} else if ofFile.Records+ofFile.OtherSizes == 0 {
				return cmp.Or[error](ofFile.FirstSkipped, in.noPuzzles(j.batch.File.Name))
			}
			ofFile = Tally{}
		}
		return s.drain(&j.batch, &j.scratch)
	})
	tally.PassedOver, tally.FirstPassedOver = files.passedOver.count, files.passedOver.first
	tally.SolutionFiles, tally.FirstSolutionFile = files.solutionFiles.count, files.solutionFiles.first
	if err == nil && tally.Records == 0 && tally.OtherSizes > 0 {
		err = diag.At(in.Files[0].Name, 0, 0, "found no %d×%[1]d puzzles, but only other sizes", in.Size)
	}
	return tally, err
}

func (in Input) noPuzzles(file string) error {
	if in.Column != "" {
		return diag.At(file, 0, 0, "found no puzzles with %v", diag.Option{Field: "Column", Value: in.Column})
	}
	return diag.At(file, 0, 0, "found no puzzles: expected lines of cells, drawn grids, a table, JSON, YAML, lists in source code, or OpenSudoku's XML")
}

// resize returns a slice of length n, in the same array if that has room.
func resize[T any](slice []T, n int) []T {
	if n > cap(slice) {
		return make([]T, n, n+n/16)
	}
	return slice[:n]
}
