package columnar

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"example.com/hapax/internal/base/stream"
)

// An array gives a row for each step along its first axis. A row of digits, as a
// grid is, becomes one string of them, and any other row of numbers a JSON list.
type array struct {
	element
	shape   []int // of a row
	rows    int
	columns int // the equal parts of a row that are columns of their own

	data     *bufio.Reader
	rowBytes int
	left     int
	scratch  []byte
}

// maxRowElements is far above any grid, and keeps a row within the buffer.
const maxRowElements = 1 << 12

// OpenNumPy reads the header of a .npy file, and gives its column a name.
// IsValue reports whether a shape is that of one value. A file of that shape is a
// single row, and a row that holds a few such values has a column for each.
func OpenNumPy(name string, stored io.Reader, isValue func(shape []int) bool) (t *Table, err error) {
	defer recoverDamage(&err)
	a := &array{data: bufio.NewReaderSize(stored, stream.ChunkSize), rows: 1, columns: 1}
	header, err := npy.NewReader(a.data)
	if err != nil {
		return nil, fmt.Errorf("cannot read as a NumPy array: %w", err)
	}
	described := header.Header.Descr
	if a.element, err = parseElement(strings.Trim(described.Type, "'")); err != nil {
		return nil, err
	}
	if a.shape = described.Shape; len(a.shape) > 0 && (a.isWord() || !isValue(a.shape)) {
		a.rows, a.shape = a.shape[0], a.shape[1:]
	}
	const maxParts = 3
	if len(a.shape) > 0 && a.shape[0] <= maxParts && (isValue(a.shape[1:]) || a.isWord() && len(a.shape) == 1) {
		a.columns = a.shape[0]
	}
	if count := elementsOf(a.shape); count < 1 || count > maxRowElements || count*a.size > stream.ChunkSize || a.isWord() && count > a.columns {
		return nil, fmt.Errorf("an array of the shape %s is not a table", FormatShape(described.Shape))
	}
	if described.Fortran && len(described.Shape) > 1 {
		if err := a.reorder(described.Shape); err != nil {
			return nil, err
		}
	}
	a.left, a.rowBytes = a.rows, elementsOf(a.shape)*a.size
	t = &Table{array: a, appendRow: a.appendRow, Kind: fmt.Sprintf("NumPy's %s with rows of the shape %s", a.descr, FormatShape(a.shape))}
	for i := range a.columns {
		c := Column{Name: name, isText: a.isString() || len(a.shape) > 0, array: &ArrayType{a.element, a.shape}}
		if a.columns > 1 {
			c.Name, c.array.shape = fmt.Sprint(name, i+1), a.shape[1:]
		}
		t.Columns = append(t.Columns, c)
	}
	return t, nil
}

// FormatShape writes a shape as Python does.
func FormatShape(shape []int) string {
	lengths := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		lengths += ","
	}
	return "(" + lengths + ")"
}

// elementsOf stops multiplying before it could overflow.
func elementsOf(shape []int) int {
	count := 1
	for _, length := range shape {
		count = min(count, maxRowElements+1) * max(min(length, maxRowElements+1), 0)
	}
	return count
}

var errShortArray = errors.New("the NumPy array ends too soon")

// reorder loads an array that is stored column by column, and puts it row by row.
func (a *array) reorder(shape []int) error {
	stored, err := stream.Load(a.data)
	if err != nil {
		return err
	} else if int64(a.rows) > stored.Size()/int64(elementsOf(a.shape)*a.size) {
		return errShortArray
	}
	ordered, index := make([]byte, max(a.rows, 0)*elementsOf(a.shape)*a.size), make([]int, len(shape))
	for element := range slices.Chunk(ordered, a.size) {
		at := 0
		for axis, length := range slices.Backward(shape) {
			at = at*length + index[axis]
		}
		stored.ReadAt(element, int64(at*a.size)) // it is in memory, and long enough
		for axis, length := range slices.Backward(shape) {
			if index[axis] = (index[axis] + 1) % length; index[axis] > 0 {
				break
			}
		}
	}
	a.data = bufio.NewReaderSize(bytes.NewReader(ordered), stream.ChunkSize)
	return nil
}

func (a *array) appendRow(text []byte) ([]byte, error) {
	if a.left <= 0 {
		if _, err := a.data.ReadByte(); err != nil {
			return nil, err // at the end, an archive checks its sum
		}
		return nil, errors.New("the file goes on after its NumPy array; save several arrays with numpy.savez")
	}
	row, err := a.data.Peek(a.rowBytes)
	if err == io.EOF {
		return nil, errShortArray
	} else if err != nil {
		return nil, err
	}
	for start, length := 0, len(row)/a.columns; start < len(row); start += length {
		a.scratch = a.appendText(a.scratch[:0], row[start:][:length])
		text = appendValue(text, 0, 0, a.scratch)
	}
	a.left--
	a.data.Discard(len(row))
	return text, nil
}

// Rows returns the number of rows of a table from [OpenNumPy].
func (t *Table) Rows() int { return t.array.rows }

// SideBySide joins arrays that have equally many rows into one table.
func SideBySide(arrays []*Table) *Table {
	if len(arrays) == 1 {
		return arrays[0]
	}
	joined := &Table{Kind: "arrays"}
	for _, t := range arrays {
		joined.Columns, joined.Kind = append(joined.Columns, t.Columns...), fmt.Sprintf("%s; %q of %s", joined.Kind, t.Columns[0].Name, t.Kind)
	}
	joined.appendRow = func(text []byte) (_ []byte, err error) {
		for _, t := range arrays {
			if text, err = t.appendRow(text); err != nil && err != io.EOF {
				break
			}
		}
		return text, err
	}
	return joined
}
