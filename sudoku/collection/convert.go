package collection

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/hapax/internal/base/sheet"
	"example.com/hapax/internal/base/table"
	"example.com/hapax/sudoku/collection/internal/records"
)

// A Format is a kind of file that [Convert] writes.
type Format string

const (
	Lines Format = "line"  // 81 cells a line
	Grids Format = "grid"  // each puzzle drawn in a frame
	CSV   Format = "csv"   // a "puzzle" column, then the record's other fields
	JSONL Format = "jsonl" // an object a line: "puzzle", then the record's other fields
)

// Convert writes the puzzles in another format. CSV and JSONL keep the other
// columns, keys or attributes of records that have them.
func Convert(ctx context.Context, w io.Writer, in Input, to Format) (Tally, error) {
	var add func(b *records.Batch, i int, s *textScratch)
	switch to {
	case Lines:
		add = func(b *records.Batch, i int, s *textScratch) { s.addLine(&b.Puzzles[i]) }
	case Grids:
		add = func(b *records.Batch, i int, s *textScratch) { s.text = records.AppendGrid(s.text, &b.Puzzles[i]) }
	case JSONL:
		add = addObject
	case CSV:
		return convertToCSV(ctx, w, in)
	default:
		return Tally{}, fmt.Errorf("unknown format %q: expected line, grid, csv or jsonl", to)
	}
	return toText(w, func(b *records.Batch, s *textScratch) error {
		for i := range b.Puzzles {
			add(b, i, s)
		}
		return nil
	}).run(ctx, in)
}

const puzzleField = "puzzle"

// otherFields returns a record's fields under names that differ from each
// other's and the puzzle's.
func otherFields(b *records.Batch, i int) []records.Field {
	fields := b.Fields(i)
	for i := range fields {
		taken := func(earlier records.Field) bool { return earlier.Name == fields[i].Name }
		for strings.EqualFold(fields[i].Name, puzzleField) || slices.ContainsFunc(fields[:i], taken) {
			fields[i].Name += "_"
		}
	}
	return fields
}

func addObject(b *records.Batch, i int, s *textScratch) {
	s.text, _ = b.Puzzles[i].AppendText(append(s.text, `{"`+puzzleField+`":"`...))
	s.text = append(s.text, '"')
	for _, field := range otherFields(b, i) {
		var value any = field.Value
		if field.IsJSON {
			value = json.RawMessage(field.Value)
		}
		// Neither can fail: the reader has checked the JSON.
		name, _ := json.Marshal(field.Name)
		encoded, _ := json.Marshal(value)
		s.text = fmt.Appendf(s.text, ",%s:%s", name, encoded)
	}
	s.text = append(s.text, "}\n"...)
}

// convertToCSV takes the columns from the first record.
func convertToCSV(ctx context.Context, w io.Writer, in Input) (Tally, error) {
	out := csvTable{format: table.Format{Separator: ','}}
	return stages[[][]records.Field]{
		work: func(b *records.Batch, fields *[][]records.Field) error {
			*fields = resize(*fields, len(b.Puzzles))
			for i := range b.Puzzles {
				(*fields)[i] = otherFields(b, i)
			}
			return nil
		},
		drain: func(b *records.Batch, fields *[][]records.Field) error {
			for i, puzzle := range b.Puzzles {
				if extra := out.add(puzzle.String(), (*fields)[i]); extra != nil {
					return b.ErrorAt(i, fmt.Sprintf("the first record has no %q, so the CSV has no column for it; convert to jsonl, or to line first", extra.Name))
				}
			}
			_, err := w.Write(out.text)
			out.text = out.text[:0]
			return err
		},
	}.run(ctx, in)
}

type csvTable struct {
	format     table.Format
	names, row []string // the format's names are these, defused
	text       []byte
}

// add appends a row, unless it returns a field for which there is no column.
func (t *csvTable) add(puzzle string, fields []records.Field) *records.Field {
	if t.names == nil {
		t.names, t.format.Names = []string{puzzleField}, []string{puzzleField}
		for _, field := range fields {
			t.names, t.format.Names = append(t.names, field.Name), append(t.format.Names, sheet.Defuse(field.Name))
		}
		t.text, t.row = t.format.AppendHeader(t.text), make([]string, len(t.names))
	}
	clear(t.row)
	t.row[0] = puzzle
	for i, field := range fields {
		column := slices.Index(t.names, field.Name)
		if column < 0 {
			return &fields[i]
		}
		t.row[column] = sheet.Defuse(field.Value)
	}
	for column, value := range t.row {
		t.text = t.format.AppendField(t.text, column, value)
	}
	return nil
}
