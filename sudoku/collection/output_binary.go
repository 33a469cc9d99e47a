package collection

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/hapax/internal/base/columnar"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// A parquetWriter copies the rows of binary tables. For other records, the first batch decides the columns.
type parquetWriter struct {
	w        io.Writer
	keepsAll bool // the puzzle's column keeps its name, place and type

	first *records.File
	out   *columnar.ParquetWriter
}

func (p *parquetWriter) Write(b *records.Batch, keep []bool) error {
	if len(keep) == 0 {
		return nil
	}
	p.first = cmp.Or(p.first, b.File)
	var like *columnar.Table
	row := func(i int) ([]byte, []records.Field) { return nil, puzzleAndFields(b, i) }
	if p.keepsAll {
		row = func(i int) ([]byte, []records.Field) { return nil, distinctNames(b.AllFields(i)) }
	}
	if p.first.Table.IsParquet() || p.first.Table != nil && p.keepsAll {
		if err := b.File.CheckJoin(p.first); err != nil {
			return err
		}
		like, row = b.File.Table, func(i int) ([]byte, []records.Field) { return b.PackedRow(i), b.Added(i) }
	}
	if p.out == nil {
		samples := make([][]records.Field, len(keep))
		for i := range samples {
			_, samples[i] = row(i)
		}
		p.out = columnar.NewParquetWriter(p.w, like, samples)
	}
	for i, kept := range keep {
		if !kept {
			continue
		} else if err := p.out.Write(row(i)); err != nil {
			return fmt.Errorf("%s: %w", b.File.Name, err)
		}
	}
	return nil
}

func (p *parquetWriter) Close() error {
	if p.out == nil {
		return nil
	}
	return p.out.Close()
}

// An arrayWriter writes a .npy file. That starts with its number of rows, so they wait in the store.
type arrayWriter struct {
	w        io.Writer
	store    *spill.Store
	keepsAll bool // it refuses a record that holds more than the array can

	first   *records.File
	kind    columnar.ArrayType
	copies  bool // the files are arrays of that kind
	rows    int64
	data    *spill.Log[byte]
	scratch []byte
}

func (a *arrayWriter) Write(b *records.Batch, keep []bool) (err error) {
	if len(keep) == 0 {
		return nil
	}
	size := b.File.Size()
	if a.first == nil {
		a.first, a.data = b.File, spill.NewLog[byte](a.store)
		if a.kind, a.copies = b.File.Table.ArrayType(); !a.copies {
			a.kind = columnar.BytesOfShape(size, size)
		}
		if b.HasAddedColumn() {
			a.kind = a.kind.Paired()
		}
	}
	if size != a.first.Size() {
		return b.ErrorAt(0, "one array cannot hold puzzles of two sizes")
	} else if err := b.File.CheckJoin(a.first); err != nil && a.copies {
		return err
	}
	a.scratch = a.scratch[:0]
	for i, kept := range keep {
		added := b.Added(i)
		switch {
		case !kept:
			continue
		case added != nil && (added[0].Name != solutionField || len(added[0].Value) != size*size):
			return b.ErrorAt(i, fmt.Sprintf("a .npy file can hold a solved grid beside a puzzle, but not the %s %q; write Parquet", added[0].Name, added[0].Value))
		case a.keepsAll && (!a.copies || added != nil) && len(b.AllFields(i)) > 1+len(added):
			return b.ErrorAt(i, "this record holds more than its puzzle, which is all that a .npy file can; write Parquet, or convert it to drop the rest")
		case a.copies:
			if a.scratch, err = a.kind.AppendRow(a.scratch, b.PackedRow(i)); err != nil {
				return b.ErrorAt(i, err.Error())
			}
		default:
			for row := range slices.Chunk(b.Puzzles[i][:9*size], 9) {
				a.scratch = append(a.scratch, row[:size]...)
			}
		}
		if a.rows++; added != nil {
			a.scratch = a.kind.AppendDigits(a.scratch, added[0].Value)
		}
	}
	a.data.Append(a.scratch)
	return a.store.Err()
}

func (a *arrayWriter) Close() error {
	if a.first == nil {
		return nil
	}
	rest := a.data.Cursor()
	for part := a.kind.Header(a.rows); len(part) > 0; part = rest.Take(part[:0], stream.ChunkSize) {
		if _, err := a.w.Write(part); err != nil {
			return err
		}
	}
	return a.store.Err()
}
