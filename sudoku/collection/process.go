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
}

func (s stages[Scratch]) run(ctx context.Context, in Input) (Tally, error) {
	type job struct {
		batch   records.Batch
		scratch Scratch
	}
	files := fileSequence{ctx: ctx, Input: in}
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
			if ofFile.Records == 0 {
				return cmp.Or[error](ofFile.FirstSkipped, in.noPuzzles(j.batch.File.Name))
			}
			ofFile = Tally{}
		}
		return s.drain(&j.batch, &j.scratch)
	})
	return tally, err
}

func (in Input) noPuzzles(file string) error {
	if in.Column != "" {
		return diag.At(file, 0, 0, "found no puzzles with %v", diag.Option{Field: "Column", Value: in.Column})
	}
	return diag.At(file, 0, 0, "found no puzzles: expected lines of 81 cells, 9×9 grids, a table, JSON, YAML, lists in source code, or OpenSudoku's XML")
}

// resize returns a slice of length n, in the same array if that has room.
func resize[T any](slice []T, n int) []T {
	if n > cap(slice) {
		return make([]T, n, n+n/16)
	}
	return slice[:n]
}

// A fileSequence reads one file after another.
type fileSequence struct {
	ctx context.Context
	Input
	reader   *records.Reader
	opened   *stream.Input // nil if the caller gave the text
	reported int64
}

func (s *fileSequence) fill(b *records.Batch) (bool, error) {
	for {
		if s.reader != nil {
			if more, err := s.reader.Fill(b); more || err != nil {
				s.reportProgress()
				return more, err
			}
		}
		if s.close(); len(s.Files) == 0 {
			return false, nil
		}
		if err := s.open(s.Files[0]); err != nil {
			return false, err
		}
		s.Files = s.Files[1:]
	}
}

func (s *fileSequence) open(file File) (err error) {
	if file.Text != nil {
		file.Text = stream.TextWithBOM(file.Text)
	} else if s.opened, err = stream.Open(s.ctx, file.Name); err == nil {
		s.opened.KeepBOM()
		file = File{s.opened.Name, s.opened}
	} else {
		return err
	}
	s.reader, err = records.NewReader(file.Name, file.Text, records.Options{Column: s.Column, AllGrids: s.AllGrids, SkipInvalid: s.SkipInvalid})
	return err
}

func (s *fileSequence) close() {
	if s.opened != nil {
		s.opened.Close()
	}
	s.reader, s.opened, s.reported = nil, nil, 0
}

func (s *fileSequence) reportProgress() {
	if s.Progress != nil && s.opened != nil {
		position := s.opened.Position()
		s.Progress.Add(position - s.reported)
		s.reported = position
	}
}
