package pointfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var errNotAnObject = errors.New("expected one JSON object on the line, with each key once")

// An objectReader reads JSON objects that have the same keys, in any order.
type objectReader struct {
	keys  []string // as in the first object
	cells []string // the latest object's values: a string's text, or else the JSON as written

	line    bytes.Buffer
	decoder jsontext.Decoder
}

func (r *objectReader) read(line []byte) error {
	r.line = *bytes.NewBuffer(line)
	r.decoder.Reset(&r.line)
	if open, _ := r.decoder.ReadToken(); open.Kind() != '{' {
		return errNotAnObject
	}
	first, members := r.keys == nil, 0
	for ; r.decoder.PeekKind() == '"'; members++ {
		key, err := r.decoder.ReadToken()
		if err != nil {
			return errNotAnObject
		}
		if first {
			r.keys, r.cells = append(r.keys, key.String()), append(r.cells, "")
		}
		column := members
		if name := key.String(); column >= len(r.keys) || r.keys[column] != name {
			if column = slices.Index(r.keys, name); column < 0 {
				return r.otherKeys()
			}
		}
		value, err := r.decoder.ReadValue()
		if err != nil {
			return errNotAnObject
		}
		if value.Kind() == '"' {
			value, _ = jsontext.AppendUnquote(nil, value) // the decoder has checked it
		}
		r.cells[column] = string(value)
	}
	_, closeErr := r.decoder.ReadToken()
	if _, err := r.decoder.ReadToken(); closeErr != nil || err != io.EOF {
		return errNotAnObject
	}
	if members != len(r.keys) {
		return r.otherKeys()
	}
	return nil
}

func (r *objectReader) otherKeys() error {
	return fmt.Errorf("expected the same keys as on the first line: %s", strings.Join(r.keys, ", "))
}
