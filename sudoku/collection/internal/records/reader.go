// Package records reads puzzles from files as people keep them, and writes a
// choice of the records back as the same kind of file.
//
// A record is a puzzle with the text that belongs to it: its columns, title or
// solution. The start of a file decides its format. The file is then cut into
// batches, which are parsed on any core if the cut is sure to lie between two
// records, as it is for lines. Otherwise they are parsed as they are cut, and
// an unfinished record is carried over to the next batch.
package records

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

const (
	batchBytes    = 128 << 10
	longestRecord = 16 << 20
	sampleRecords = 64 // how many records decide a file's format
)

// Options settle what a file leaves open.
type Options struct {
	Column      string // the name or number of the puzzles' column
	AllGrids    bool   // a grid that solves the one before it is a puzzle too
	SkipInvalid bool
}

// A File is what all the batches of one file share.
type File struct {
	Name string

	format format
	kind   string // in words; files of one kind can be joined
	marked bool   // it starts with a byte order mark
	header []byte // the text before the records
	joiner string // what goes between two records, if the text there is not to be kept
	footer []byte // the text after them, known once the file has been read
}

// A format finds the records in a file's text.
type format interface {
	// cut says how much of text to parse next, and whether it is sure that no
	// record goes on past that.
	cut(text []byte) (length int, sure bool)
	// parse adds the records of b.text to b. It returns the length of text
	// used, which is all of it unless b.open.
	parse(b *Batch) int
	// fields returns what a record holds besides its puzzle.
	fields(record []byte) []Field
}

// A Reader cuts a file into batches.
type Reader struct {
	file    *File
	source  io.Reader
	options Options

	unparsed []byte
	start    position // of unparsed
	ended    bool     // the source has no more
	done     bool
	bareCR   bool // lines end in a carriage return alone
}

// NewReader reads enough of source to know its format.
func NewReader(name string, source io.Reader, options Options) (*Reader, error) {
	r := &Reader{file: &File{Name: name}, source: source, options: options, start: position{line: 1}}
	head, err := r.extend(nil)
	if err != nil {
		return nil, err
	}
	head, r.file.marked = bytes.CutPrefix(head, []byte(stream.BOM))
	if r.bareCR = !bytes.Contains(head, newline) && bytes.Contains(head, []byte("\r")); r.bareCR {
		endLinesWithLF(head)
	}
	if err := r.file.recognize(head, r.ended, options); err != nil {
		if _, placed := errors.AsType[*diag.Error](err); !placed {
			err = diag.At(name, 0, 0, "%v", err)
		}
		return nil, err
	}
	r.file.header = bytes.Clone(r.file.header)
	r.start = r.start.after(r.file.header)
	r.unparsed = head[len(r.file.header):]
	return r, nil
}

// Fill makes b the next batch, or returns false. Every file has at least one.
// The caller must then call b.Parse.
func (r *Reader) Fill(b *Batch) (bool, error) {
	if r.done {
		return false, nil
	}
	text := r.unparsed
	if b.text != nil {
		text = append(b.text[:0], text...)
	}
	for enough := batchBytes / 2; ; enough = len(text) + 1 {
		if len(text) < enough {
			var err error
			if text, err = r.extend(text); err != nil {
				return false, err
			}
		}
		length, sure := len(text), true
		if !r.ended {
			length, sure = r.file.format.cut(text)
		}
		b.reset(r, text[:length], !sure)
		if !sure {
			length = b.parse()
		}
		if r.done = r.ended; r.done || length > 0 || b.err != nil {
			r.start = r.start.after(text[:length])
			r.unparsed = bytes.Clone(text[length:])
			return true, nil
		}
		if len(text) >= longestRecord {
			return false, diag.At(r.file.Name, r.start.line, 0, "this record is over the limit of %d MiB", longestRecord>>20)
		}
	}
}

// extend reads until text has the size of a batch, or twice its own.
func (r *Reader) extend(text []byte) ([]byte, error) {
	start, size := len(text), max(batchBytes, 2*len(text))
	text = slices.Grow(text, size-start)
	for !r.ended && len(text) < size {
		// Unlike io.ReadFull, this tells a truncated archive from a short file.
		n, err := r.source.Read(text[len(text):size])
		text = text[:len(text)+n]
		if r.ended = err == io.EOF; err != nil && !r.ended {
			return nil, err
		}
	}
	if r.bareCR {
		endLinesWithLF(text[start:])
	}
	return text, nil
}

func endLinesWithLF(text []byte) { copy(text, bytes.ReplaceAll(text, []byte("\r"), newline)) }

var newline = []byte("\n")

// A position is a line, from 1, and the number of characters before it there.
type position struct{ line, indent int }

func (p position) after(text []byte) position {
	if lines := bytes.Count(text, newline); lines > 0 {
		p, text = position{line: p.line + lines}, text[wholeLines(text):]
	}
	p.indent += utf8.RuneCount(text)
	return p
}

// wholeLines is the length of text up to its last line end.
func wholeLines(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

func withoutLineEnd(line []byte) []byte {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}

// lineEnd is the offset past the line that goes on at start.
func lineEnd(text []byte, start int) int {
	if i := bytes.IndexByte(text[start:], '\n'); i >= 0 {
		return start + i + 1
	}
	return len(text)
}
