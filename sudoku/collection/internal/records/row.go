package records

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
)

// A rowReader splits the rows of a table into fields. A row is valid until the
// next is read.
type rowReader struct {
	text      []byte
	separator byte // a space stands for any run of white space

	start, end int
	fields     [][]byte
	unclosed   bool // a quoted field may go on past the text

	// Rows with quotes go through the standard library.
	quoted   *csv.Reader
	buffer   *bufio.Reader
	source   bytes.Reader
	unquoted []byte
}

// longestQuoted bounds how far past its line a stray quote can reach.
const longestQuoted = 64 << 10

// read reads the row at start, if there is one.
func (r *rowReader) read(start int) bool {
	if start == len(r.text) {
		return false
	}
	r.start, r.end, r.fields, r.unclosed = start, lineEnd(r.text, start), r.fields[:0], false
	row := withoutLineEnd(r.text[start:r.end])
	switch {
	case r.separator == ' ':
		for field := range bytes.FieldsSeq(row) {
			r.fields = append(r.fields, field)
		}
	case bytes.IndexByte(row, '"') < 0 || !r.readQuoted():
		for i := bytes.IndexByte(row, r.separator); i >= 0; i = bytes.IndexByte(row, r.separator) {
			r.fields, row = append(r.fields, row[:i]), row[i+1:]
		}
		r.fields = append(r.fields, row)
	}
	return true
}

// readQuoted returns false if the row's quotes are not CSV's, but part of its text.
func (r *rowReader) readQuoted() bool {
	if r.quoted == nil {
		r.buffer = bufio.NewReader(nil) // the csv.Reader adopts it, so it can be reset
		r.quoted = csv.NewReader(r.buffer)
		r.quoted.Comma, r.quoted.FieldsPerRecord, r.quoted.ReuseRecord = rune(r.separator), -1, true
		r.quoted.TrimLeadingSpace = r.separator != '\t'
	}
	rest := r.text[r.start:min(len(r.text), r.end+longestQuoted)]
	r.source.Reset(rest)
	r.buffer.Reset(&r.source)
	before := r.quoted.InputOffset()
	fields, err := r.quoted.Read()
	length := int(r.quoted.InputOffset() - before)
	if err != nil || r.start+length == r.end+longestQuoted {
		r.unclosed = errors.Is(err, csv.ErrQuote) && r.start+length == len(r.text)
		return false
	}
	r.end, r.unquoted = r.start+length, r.unquoted[:0]
	for _, field := range fields {
		start := len(r.unquoted)
		r.unquoted = append(r.unquoted, field...)
		r.fields = append(r.fields, r.unquoted[start:])
	}
	return true
}

// offsetOf finds a field in the text, as well as its quotes allow.
func (r *rowReader) offsetOf(field []byte) int {
	return r.start + max(bytes.Index(r.text[r.start:r.end], field), 0)
}
