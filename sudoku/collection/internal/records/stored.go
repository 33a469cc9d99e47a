package records

import (
	"slices"
	"strings"

	"example.com/hapax/internal/base/columnar"
	"example.com/hapax/internal/base/diag"
)

// storedFormat is a Parquet file or NumPy's arrays. A batch's text is packed rows,
// and the number of a row takes the place of a line's.
type storedFormat struct {
	*columnar.Table
	columns []column
}

// NewStoredReader returns a Reader for a binary table.
func NewStoredReader(name string, table *columnar.Table, options Options) (*Reader, error) {
	format := &storedFormat{Table: table}
	var names []string
	for _, c := range table.Columns {
		names = append(names, c.Name)
	}
	if _, isArray := table.ArrayType(); isArray && len(names) == 1 {
		options.Column = "" // there is no choice to make
	}
	var err error
	if format.columns, err = nameColumns(name, names, len(names), options.Column); err != nil {
		return nil, err
	}
	file := &File{Name: name, Table: table, options: options, format: format, kind: table.Kind, size: options.Size}
	return &Reader{file: file, start: position{line: 1}}, nil
}

// IsGridShape reports whether an array of a shape is one grid, of any size.
func IsGridShape(shape []int) bool {
	return len(shape) == 2 && shape[0] == shape[1] && shape[0] > 3 && shape[0] < minGridBytes ||
		len(shape) == 1 && slices.Contains([]int{4 * 4, 6 * 6, 9 * 9}, shape[0])
}

// fillStored is [Reader.Fill] for a binary table.
func (r *Reader) fillStored(b *Batch) error {
	text, ends, more, err := r.file.Table.ReadRows(b.text[:0], b.rowEnds[:0])
	if err != nil {
		return diag.At(r.file.Name, 0, 0, "%s", strings.TrimPrefix(err.Error(), r.file.Name+": "))
	}
	b.reset(r, text)
	if b.rowEnds = ends; r.file.size == 0 {
		b.parse()
	}
	r.start.line += len(ends)
	r.done, b.Last = !more, !more
	return nil
}

func (f *storedFormat) parse(b *Batch) int {
	start, puzzleColumn, solutionColumn := 0, -1, -1
	for _, rowEnd := range b.rowEnds {
		if end := int(rowEnd); b.err == nil && (puzzleColumn < 0 || !f.addPlainRow(b, start, end, puzzleColumn, solutionColumn)) {
			puzzleColumn, solutionColumn = plainColumns(f.addRow(b, start, end))
		}
		start = int(rowEnd)
	}
	return len(b.text)
}

// addPlainRow is the fast path, as [tableFormat.addPlainRows] is for text.
func (f *storedFormat) addPlainRow(b *Batch, start, end, puzzleColumn, solutionColumn int) bool {
	var puzzle, solution, value []byte
	rest, others := b.text[start:end], 0
	for column := range f.columns {
		switch value, rest = columnar.NextValue(rest); column {
		case puzzleColumn:
			puzzle = value
		case solutionColumn:
			solution = value
		default:
			others = max(others, len(value))
		}
	}
	return len(rest) == 0 && others < nearlyPuzzle && len(puzzle) == gridCells && (solutionColumn < 0 || len(solution) == gridCells) &&
		b.addPlain(start, end, puzzleColumn, puzzle, solution)
}

func (f *storedFormat) addRow(b *Batch, start, end int) (chosen, solution *value) {
	b.values = b.values[:0]
	rest := b.text[start:end]
	for i, c := range f.columns {
		var packed []byte
		packed, rest = f.Columns[i].Cut(rest)
		text, _ := f.Columns[i].Text(packed)
		if f.Columns[i].Depth == 0 || len(readList(nil, text).cells) >= minGridBytes {
			b.values.add(text, start, i, c.name, c.role)
			continue
		}
		for len(packed) > 0 { // such as the messages of a chat
			if text, packed = columnar.NextValue(packed); len(text) >= minGridBytes {
				b.values.add(text, start, i, c.name, c.role)
			}
		}
	}
	for i := range b.values {
		if v := &b.values[i]; v.fault != nil {
			v.fault.at = start
		}
	}
	return b.addRecord(start, end, start, b.values)
}

func (f *storedFormat) fields(text []byte, r record) []Field {
	fields := f.Fields(text[r.start:r.end])
	if r.field >= 0 {
		fields = slices.Delete(fields, int(r.field), int(r.field)+1)
	}
	return fields
}

// rowAt returns the number of the row that holds an offset.
func (b *Batch) rowAt(offset int) int {
	before, _ := slices.BinarySearch(b.rowEnds, int32(offset)+1)
	return b.start.line + before
}

// PackedRow returns record i of a binary table.
func (b *Batch) PackedRow(i int) []byte { return b.text[b.records[i].start:b.records[i].end] }
