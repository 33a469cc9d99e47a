package table

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

const maxRowBytes = 16 << 20

// A Reader streams the data rows of a table, all of one width. Its callers see
// only names and values, and so need not know how the table was stored.
type Reader struct {
	Layout
	Line   int      // of the row last read; at first, of the header
	Fields [][]byte // of that row; valid until the next is read
	Quoted bool     // some of them were in quotes, and so are text

	name     string
	chunks   stream.Chunks
	text     []byte // what has been read and not yet dropped
	rows     Scanner
	nextLine int
	err      error
}

// NewReader reads enough of text to know its layout. The name is for messages.
// It also takes the bytes of a Parquet file, or of a workbook with one sheet.
func NewReader(name string, text io.Reader, hints Hints) (*Reader, error) {
	text, err := asText(text)
	if err != nil {
		return nil, stream.InFile(name, err)
	}
	r := &Reader{name: name, chunks: stream.Chunks{Source: text}}
	for r.err == nil && r.Width == 0 && !r.chunks.Ended {
		if r.extend(); r.err == nil {
			r.Layout, r.err = Detect(name, r.rows.text, hints)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	r.rows.End = r.Body
	r.Line = bytes.Count(r.text[:max(r.Body-1, 0)], []byte("\n")) + 1
	r.nextLine = bytes.Count(r.text[:r.Body], []byte("\n")) + 1
	return r, nil
}

// extend drops the rows that have been read, and scans the whole lines after them.
func (r *Reader) extend() {
	r.text = r.text[:copy(r.text, r.text[r.rows.End:])]
	if len(r.text) >= maxRowBytes {
		r.err = diag.At(r.name, r.nextLine, 0, "this row is over the limit of %d MiB", maxRowBytes>>20)
		return
	}
	r.text, r.err = r.chunks.Extend(r.text)
	whole := r.text
	if !r.chunks.Ended {
		whole = whole[:stream.WholeLines(whole)]
	}
	r.rows = r.Scan(whole)
}

// Next reads the next row of data. It returns false at the end, or on an error.
func (r *Reader) Next() bool {
	for row := &r.rows; r.err == nil; {
		more := row.Next()
		if !more && r.chunks.Ended {
			break
		}
		if !more || row.Unclosed && !r.chunks.Ended {
			if more {
				row.End = row.Start
			}
			r.extend()
			continue
		}
		text := row.text[row.Start:row.End]
		r.Line, r.nextLine = r.nextLine, r.nextLine+bytes.Count(text, []byte("\n"))
		switch {
		case row.Kind == ReorderedHeader:
			r.err = diag.At(r.name, r.Line, 0, "this header has the columns in another order than the first (%s)", strings.Join(r.Names, ", "))
		case row.Kind != Data, r.Width == 0:
		case row.StrayQuote >= 0 && r.Separator != '\t':
			r.err = diag.At(r.name, r.Line, utf8.RuneCount(text[:row.StrayQuote])+1, "this quote is not closed at the end of its value")
		case !row.Fits() && r.Names == nil:
			r.err = diag.At(r.name, r.Line, 0, "the row has %d values, but the first has %d", len(row.Fields), r.Width)
		case !row.Fits():
			r.err = diag.At(r.name, r.Line, 0, "the row has %d values, but the header names %d", len(row.Fields), r.Width)
		default:
			r.Fields, r.Quoted = row.Fields[:r.Width], row.quoted > 0
			return true
		}
	}
	return false
}

// Err returns the error that stopped Next, if any.
func (r *Reader) Err() error { return r.err }
