package records

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/hapax/internal/base/columnar"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/internal/base/table"
)

// An addedColumn is one more value for each record of a batch.
type addedColumn struct {
	name     string
	values   [][]byte
	isNumber bool
}

// AddColumn gives each record one more field, with a line of text for its value.
// The values must need no quotes or escapes.
func (b *Batch) AddColumn(name string, lines []byte, isNumber bool) {
	b.added = addedColumn{name, b.added.values[:0], isNumber}
	for line := range bytes.Lines(lines) {
		b.added.values = append(b.added.values, line[:len(line)-1])
	}
}

// HasAddedColumn reports whether AddColumn was called.
func (b *Batch) HasAddedColumn() bool { return b.added.name != "" }

// Added returns the field that AddColumn gave record i, if any.
func (b *Batch) Added(i int) []Field {
	if !b.HasAddedColumn() {
		return nil
	}
	return []Field{{Name: b.added.name, Value: string(b.added.values[i]), IsJSON: b.added.isNumber}}
}

// Fields returns the columns, keys or attributes of record i, apart from its puzzle.
func (b *Batch) Fields(i int) []Field {
	return append(b.File.format.fields(b.text, b.records[i]), b.Added(i)...)
}

// AllFields returns all that record i holds, with its puzzle as it is written.
// A record that has no fields gives its puzzle, and its whole text if that has more.
func (b *Batch) AllFields(i int) []Field {
	r := b.records[i]
	r.field = -1
	fields := b.File.format.fields(b.text, r)
	if len(fields) == 0 {
		fields = []Field{{Name: "puzzle", Value: b.Puzzles[i].String()}}
		text := bytes.TrimSpace(b.text[r.start:r.end])
		if cells, even := gatherCellsOf(len(fields[0].Value), nil, bytes.ReplaceAll(text, []byte("--"), nil)); !even || len(cells) > len(fields[0].Value) {
			fields = append(fields, Field{Name: "record", Value: string(text)})
		}
	}
	return append(fields, b.Added(i)...)
}

// appendWithColumn appends record i with its added value: as a last field of a row,
// a last member of an object, or a last word of a line.
func (b *Batch) appendWithColumn(out []byte, i int) ([]byte, error) {
	r, value := &b.records[i], b.added.values[i]
	text := b.text[r.start:r.end]
	if format, ok := b.File.format.(*tableFormat); ok {
		return format.appendWithField(out, text, value), nil
	}
	_, isText := b.File.format.(*textFormat)
	switch at := int(r.at - r.start); {
	case b.File.isJSON() && text[at] == '{':
		end, key := bytes.LastIndexByte(text, '}'), b.added.name
		for bytes.Contains(text, []byte(`"`+key+`"`)) {
			key += "_"
		}
		member, body := `,"%s":"%s"%s`, bytes.TrimRight(text[:end], jsonSpace)
		if b.added.isNumber {
			member = `,"%s":%s%s`
		}
		return fmt.Appendf(append(out, body...), member, key, value, text[len(body):]), nil
	case isText && r.sharers == 1:
		line := withoutComment(bytes.TrimRight(text[at:stream.LineEnd(text, at)], jsonSpace))
		if w := nextWord(line, 0); w.isGrid() || isSmallGrid(line[:w.end]) {
			separator, end := byte(' '), at+len(bytes.TrimRight(line, jsonSpace))
			if w.end < len(line) && isOneOf(line[w.end], "\t,;|") {
				separator = line[w.end]
			} else if at > 0 && isOneOf(text[at-1], "\t,;|") {
				separator = text[at-1]
			}
			return append(append(append(append(out, text[:end]...), separator), value...), text[end:]...), nil
		}
	}
	return nil, b.ErrorAt(i, "this record is no row, line or JSON object, so it cannot take a column; convert the file to CSV or JSON Lines first")
}

// withColumnName returns a file's header, or loose text that may repeat it, with the added column's name.
func (b *Batch) withColumnName(text []byte) []byte {
	format, ok := b.File.format.(*tableFormat)
	if !ok || format.Names == nil || !b.HasAddedColumn() {
		return text
	}
	header := b.File.header[stream.WholeLines(b.File.header[:len(b.File.header)-1]):]
	return bytes.ReplaceAll(text, header, format.appendWithField(nil, header, []byte(columnar.FreeName(b.added.name, format.Names))))
}

// appendWithField first brings a row to the table's width, so that the value falls in its column.
func (f *tableFormat) appendWithField(out, row, value []byte) []byte {
	body := bytes.TrimRight(row, "\r\n")
	ending, separator := row[len(body):], []byte{f.Separator}
	missing := f.Width - 1 - bytes.Count(body, separator)
	if f.Separator == ' ' {
		missing = 0
	} else if missing != 0 || slices.Contains(body, '"') {
		var fields table.Scanner
		fields.Reset(&f.Layout, row)
		fields.Next()
		missing = f.Width - len(fields.Fields)
	}
	for ; missing < 0; missing++ {
		body = bytes.TrimSuffix(bytes.TrimRight(body, " "), separator)
	}
	for out = append(out, body...); missing >= 0; missing-- {
		out = append(out, f.Separator)
	}
	return append(append(out, value...), ending...)
}
