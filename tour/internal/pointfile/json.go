package pointfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/diag"
)

const (
	maxLineBytes  = 16 << 20
	maxArrayBytes = 1 << 30
)

var errNotAnObject = errors.New("expected one JSON object on the line, with each key once")

// readJSON reads an object a line, or one array of objects.
func (t *Table) readJSON(r io.Reader) error {
	text := bufio.NewReaderSize(r, sniffSize)
	if sample, _ := text.Peek(sniffSize); bytes.HasPrefix(bytes.TrimSpace(sample), []byte("[")) {
		return t.readJSONArray(text)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLineBytes)
	var objects objectReader
	for line := 1; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := t.addObject(line, &objects, lines.Bytes()); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return diag.At(t.name, 0, 0, "%v", err)
	}
	return nil
}

func (t *Table) readJSONArray(r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(r, maxArrayBytes+1))
	if err != nil {
		return err
	} else if len(text) > maxArrayBytes {
		return diag.At(t.name, 0, 0, "the array is over the limit of %d MiB; write an object a line", maxArrayBytes>>20)
	}
	items, line, counted := jsontext.NewDecoder(bytes.NewBuffer(text)), 1, int64(0)
	var objects objectReader
	for _, err = items.ReadToken(); err == nil && items.PeekKind() == '{'; {
		var object jsontext.Value
		if object, err = items.ReadValue(); err == nil {
			start := items.InputOffset() - int64(len(object))
			line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
			if err := t.addObject(line, &objects, object); err != nil {
				return err
			}
		}
	}
	end, _ := items.ReadToken()
	closed := end.Kind() == ']'
	if _, after := items.ReadToken(); err != nil || !closed || after != io.EOF {
		return diag.At(t.name, line, 0, "expected one array of JSON objects, each with each key once; the fault is here or below")
	}
	return nil
}

// addObject takes a row. A key that it lacks, or that the rows before it lack, is an empty cell.
func (t *Table) addObject(line int, objects *objectReader, object []byte) error {
	known := len(objects.keys)
	members, err := objects.read(object)
	if err != nil {
		return diag.At(t.name, line, 0, "%v", err)
	}
	if t.Header != nil && t.ragged == nil && (members != known || len(objects.keys) != known) {
		t.ragged = diag.At(t.name, line, 0, "expected the same keys as on the first line: %s", strings.Join(t.Header, ", "))
	}
	if len(objects.keys) > maxColumns {
		return diag.At(t.name, line, 0, "a table has at most %d columns", maxColumns)
	}
	for t.Header != nil && len(t.Header) < len(objects.keys) {
		t.addColumn(strings.TrimSpace(objects.keys[len(t.Header)]))
	}
	return t.addWithNames(line, objects.keys, objects.cells)
}

// An objectReader reads JSON objects that mostly have the same keys, in any order.
type objectReader struct {
	keys  []string // as first met
	cells []string // the latest object's values: a string's text, or else the JSON as written

	object  bytes.Buffer
	decoder jsontext.Decoder
}

func (r *objectReader) read(object []byte) (members int, err error) {
	r.object = *bytes.NewBuffer(object)
	r.decoder.Reset(&r.object)
	if open, _ := r.decoder.ReadToken(); open.Kind() != '{' {
		return 0, errNotAnObject
	}
	clear(r.cells)
	for ; r.decoder.PeekKind() == '"' && len(r.keys) <= maxColumns; members++ {
		key, err := r.decoder.ReadToken()
		if err != nil {
			return 0, errNotAnObject
		}
		column := members
		if name := key.String(); column >= len(r.keys) || r.keys[column] != name {
			if column = slices.Index(r.keys, name); column < 0 {
				column, r.keys, r.cells = len(r.keys), append(r.keys, name), append(r.cells, "")
			}
		}
		value, err := r.decoder.ReadValue()
		if err != nil {
			return 0, errNotAnObject
		}
		if value.Kind() == '"' {
			value, _ = jsontext.AppendUnquote(nil, value) // the decoder has checked it
		}
		r.cells[column] = string(value)
	}
	_, closeErr := r.decoder.ReadToken()
	if _, err := r.decoder.ReadToken(); len(r.keys) <= maxColumns && (closeErr != nil || err != io.EOF) {
		return 0, errNotAnObject
	}
	return members, nil
}
