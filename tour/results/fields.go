package results

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	format "example.com/hapax/tour/internal/results"
)

// This file turns a record into the cells of a row, and names their columns.

// The fields for output that is not a JSON object.
const (
	textField = "output"
	fileField = "output_file"
)

// maxFields keeps output whose keys are data from making a table of mostly empty cells.
const maxFields = 10_000

func (t *Table) newRow(record *format.Record) (*row, error) {
	if t.axes == nil {
		for _, setting := range record.Point {
			t.axes = append(t.axes, setting.Name)
		}
	}
	r := &row{values: make([]string, len(t.axes)), status: record.Status, seconds: record.Seconds, started: record.StartedAt}
	for _, setting := range record.Point {
		i := slices.Index(t.axes, setting.Name)
		if i < 0 || len(record.Point) != len(t.axes) {
			return nil, fmt.Errorf("expected the same axes as in the first result: %s", strings.Join(t.axes, ", "))
		}
		r.values[i] = setting.Value
	}
	switch text := strings.TrimSpace(record.Text); {
	case record.Output.Kind() == '{':
		t.flatten(r, jsontext.NewDecoder(bytes.NewBuffer(record.Output)), "")
	case record.File != "":
		t.set(r, fileField, quoted(record.File))
	case jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid():
		t.set(r, textField, jsontext.Value(text))
	case text != "":
		t.set(r, textField, quoted(text))
	}
	if len(t.fields) > maxFields {
		return nil, fmt.Errorf("the outputs have more than the limit of %d different fields", maxFields)
	}
	return r, nil
}

// restoreObject puts back in a record the object that was too large for it, or had
// too large a number. If its side file cannot be read, the row names that file instead.
func restoreObject(record *format.Record, resultsFile string) {
	output := jsontext.Value(record.Text)
	if path, err := filepath.EvalSymlinks(resultsFile); err == nil && filepath.IsLocal(record.File) {
		output, _ = os.ReadFile(filepath.Join(filepath.Dir(path), record.File))
	}
	if output.Kind() == '{' && output.IsValid() {
		record.Output = output
	}
}

// flatten gives a row the members of an object, which has been checked. Those of an
// object within it are named "outer.inner".
func (t *Table) flatten(r *row, object *jsontext.Decoder, prefix string) {
	for object.ReadToken(); object.PeekKind() == '"'; {
		key, _ := object.ReadToken()
		if name := prefix + key.String(); object.PeekKind() == '{' {
			t.flatten(r, object, name+".")
		} else {
			value, _ := object.ReadValue()
			value = value.Clone()
			value.Compact()
			t.set(r, name, value)
		}
	}
	object.ReadToken()
}

func (t *Table) set(r *row, field string, value jsontext.Value) {
	i, known := t.fieldNumbers[field]
	if !known {
		i, t.fieldNumbers[field], t.fields = len(t.fields), len(t.fields), append(t.fields, field)
	}
	if i < len(r.output) && r.output[i] != nil {
		t.set(r, field+"_", value) // "a.b" is both a key and a path
		return
	}
	r.output = append(r.output, make([]jsontext.Value, max(0, i+1-len(r.output)))...)
	r.output[i] = value
}

func quoted(text string) jsontext.Value {
	value, _ := jsontext.AppendQuote(nil, text) // it mends invalid UTF-8, which is its only error
	return value
}

// Header returns the names of the columns. A field that is named like another column
// gets "output." before its name.
func (t *Table) Header() []string {
	header, last := slices.Clone(t.axes), []string{"status", "seconds"}
	for i, name := range last {
		for slices.Contains(t.axes, name) {
			name = "run." + name
		}
		last[i] = name
	}
	for _, i := range t.usedFields() {
		name := t.fields[i]
		for slices.Contains(header, name) || slices.Contains(last, name) {
			name = "output." + name
		}
		header = append(header, name)
	}
	return append(header, last...)
}

// usedFields leaves out the fields that only superseded results had.
func (t *Table) usedFields() (used []int) {
	for i := range t.fields {
		if slices.ContainsFunc(t.rows, func(r *row) bool { return i < len(r.output) && r.output[i] != nil }) {
			used = append(used, i)
		}
	}
	return used
}

// measured returns the cells of a row that follow the axes, as JSON.
func (r *row) measured(fields []int) (cells []jsontext.Value) {
	for _, i := range fields {
		if i < len(r.output) && r.output[i] != nil {
			cells = append(cells, r.output[i])
		} else {
			cells = append(cells, jsontext.Value("null"))
		}
	}
	return append(cells, strconv.AppendInt(nil, int64(r.status), 10), strconv.AppendFloat(nil, r.seconds, 'f', -1, 64))
}
