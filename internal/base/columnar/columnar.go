// Package columnar reads and writes the tables that data tools store in binary:
// Parquet files, and NumPy's arrays.
//
// Their rows are given in one packed form, a plain run of bytes, so that a caller
// can keep, spill or edit rows as it does lines of text. See [Column.Cut].
package columnar

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/stream"
)

// The first bytes of each kind of file.
const (
	ParquetSignature = "PAR1"
	NumPySignature   = "\x93NUMPY"
)

// A Table is a file's columns, and a source of its rows.
type Table struct {
	Columns []Column
	// Kind describes the columns and their types. Tables of one kind can be joined.
	Kind string

	appendRow func(text []byte) ([]byte, error) // io.EOF after the last
	parquet   *parquetSource                    // nil unless it is Parquet
	array     *array                            // nil unless it is one NumPy array
}

// A Column holds a value in each row or, if its Depth is above 0, lists of them.
// Each field of a nested Parquet column is a Column, with a name such as "game.start".
type Column struct {
	Name  string
	Depth int

	array   *ArrayType          // of one value, if it comes from NumPy
	isText  bool                // and so needs quotes in JSON
	defined byte                // the definition level of a value that is not null
	show    func([]byte) []byte // turns a stored value into the one that it stands for, or is nil
}

// ReadRows appends about a chunk of packed rows to text, and where each ends to
// ends. It reports whether there may be more.
func (t *Table) ReadRows(text []byte, ends []int32) (_ []byte, _ []int32, more bool, err error) {
	defer recoverDamage(&err)
	for len(text) < stream.ChunkSize {
		longer, err := t.appendRow(text)
		if err == io.EOF {
			return text, ends, false, nil
		} else if err != nil {
			return nil, nil, false, err
		}
		text, ends = longer, append(ends, int32(len(longer)))
	}
	return text, ends, true, nil
}

// recoverDamage is deferred around the libraries, which panic on some damaged files.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the file is damaged: %v", cause)
	}
}

// A packed row is its values, column by column. Each is a byte with its
// repetition and definition levels, as Parquet defines those, then its length, then
// its text. Numbers are written in decimal. All bytes but the text have their high
// bit set, so the only digits in a row are those of its values.
const (
	highBit    = 0x80
	levelBits  = 3
	maxLevel   = 1<<levelBits - 1
	longLength = 0xff // four more bytes follow, with seven bits each
	maxValue   = 1<<28 - 1
)

func appendValue(text []byte, repetition, definition int, value []byte) []byte {
	levels, n := byte(highBit|repetition<<levelBits|definition), len(value)
	if highBit+n < longLength {
		return append(append(text, levels, byte(highBit+n)), value...)
	}
	return append(append(text, levels, longLength, byte(n)|highBit, byte(n>>7)|highBit, byte(n>>14)|highBit, byte(n>>21)|highBit), value...)
}

// NextValue returns the text of the first packed value, and the values after it.
func NextValue(packed []byte) (value, rest []byte) {
	start, length := 2, int(packed[1]-highBit)
	if packed[1] == longLength {
		start, length = 6, 0
		for i, part := range packed[2:6] {
			length |= int(part-highBit) << (7 * i)
		}
	}
	return packed[start : start+length], packed[start+length:]
}

func repetitionOf(packed []byte) int { return int(packed[0] >> levelBits & maxLevel) }

func (c *Column) isNull(packed []byte) bool { return packed[0]&maxLevel < c.defined }

// Cut parts the column's packed values, which must start row, from those of later columns.
func (c *Column) Cut(row []byte) (packed, rest []byte) {
	for _, rest = NextValue(row); len(rest) > 0 && repetitionOf(rest) > 0; {
		_, rest = NextValue(rest)
	}
	return row[:len(row)-len(rest)], rest
}

// Text returns the column's packed values as a CSV file would have them: lists
// are in JSON, and null is empty. It reports whether the text is JSON.
func (c *Column) Text(packed []byte) (text []byte, isJSON bool) {
	value, rest := NextValue(packed)
	if level := packed[0] & maxLevel; c.Depth > 0 && len(rest) == 0 && level > 0 && level < c.defined-1 {
		return []byte("[]"), true
	} else if c.isNull(packed) && len(rest) == 0 {
		return nil, false
	} else if c.Depth == 0 {
		text = c.shown(value)
		return text, !c.isText && jsontext.Value(text).IsValid()
	}
	for len(packed) > 0 {
		repetition := repetitionOf(packed)
		if repetition > 0 {
			text = append(append(text, "]]]]]]]"[:c.Depth-repetition]...), ',')
		}
		text = append(text, "[[[[[[["[:c.Depth-repetition]...)
		value, rest := NextValue(packed)
		switch {
		case c.isNull(packed):
			text = append(text, "null"...)
		case c.isText || len(value) > 1 && !jsontext.Value(value).IsValid():
			text, _ = jsontext.AppendQuote(text, c.shown(value)) // it mends invalid UTF-8, which is its only error
		default:
			text = append(text, c.shown(value)...)
		}
		packed = rest
	}
	return append(text, "]]]]]]]"[:c.Depth]...), true
}

func (c *Column) shown(value []byte) []byte {
	if c.show != nil {
		return c.show(value)
	}
	return value
}

// A Field is a named value of a row.
type Field struct {
	Name, Value string
	IsJSON      bool // the value is not a string, and is given as JSON
}

// Fields returns the values of a packed row. Null is JSON's.
func (t *Table) Fields(row []byte) (fields []Field) {
	for i := range t.Columns {
		c := &t.Columns[i]
		var packed []byte
		packed, row = c.Cut(row)
		text, isJSON := c.Text(packed)
		if text == nil {
			text, isJSON = []byte(Null), true
		}
		fields = append(fields, Field{c.Name, string(text), isJSON})
	}
	return fields
}

// Null is the value of a Field that has none.
const Null = "null"

// IsNull reports whether the field has no value.
func (f Field) IsNull() bool { return f.IsJSON && f.Value == Null }

// FreeName returns name, with underscores added if that is needed to set it apart from those taken.
func FreeName(name string, taken []string) string {
	for name = cmp.Or(name, "_"); slices.Contains(taken, name); {
		name += "_"
	}
	return name
}
