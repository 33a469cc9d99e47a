// Package records reads puzzles from files as people keep them, and writes a
// choice of the records back as the same kind of file.
//
// A record is a puzzle with the text that belongs to it: its columns, title or
// solution. Every run of text that looks like cells ends in a record or an error.
// The start of a file decides only how its text is split. Which field holds the
// puzzle is decided for each record by itself, in the same way for all formats.
//
// A file is cut into batches, which are parsed on any core if the cut is sure to
// lie between two records, as it is for lines. Otherwise they are parsed as they
// are cut, and an unfinished record is carried over to the next batch.
package records

import (
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf8"

	"example.com/hapax/internal/base/columnar"
	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

const maxRecordBytes = 16 << 20

// Options settle what a file leaves open.
type Options struct {
	Column      string // the name or number of the puzzles' column
	AllGrids    bool   // a grid that solves the one before it is a puzzle too
	SkipInvalid bool
	Size        int // if not 0, puzzles of other sizes are left out
}

// A File is what all the batches of one file share.
type File struct {
	Name   string
	Table  *columnar.Table // nil unless the file is a binary table
	Origin int             // for the caller: which of its inputs this is, or is part of

	options    Options
	format     format
	kind       string      // in words; files of one kind can be joined
	size       int         // of its puzzles; 0 until one has been read
	translator *translator // if not nil, the text is JSON made from the file, and has only its lines in common
	hasBOM     bool
	header     []byte // the text before the records
	footer     []byte // the text after them, known once the file has been read
}

// Size returns the number of rows of the file's puzzles. It is known once a batch has any.
func (f *File) Size() int { return f.size }

// CheckJoin reports whether the file's records can follow those of another, in one file.
func (f *File) CheckJoin(first *File) error {
	if f.kind != first.kind {
		return diag.At(f.Name, 0, 0, "cannot join this (%s) to %s (%s); convert them to one kind first", f.kind, first.Name, first.kind)
	}
	return nil
}

func (f *File) isJSON() bool { return f.kind == jsonListKind || f.kind == jsonValuesKind }

// A format finds the records in a file's text.
type format interface {
	// parse adds the records of b.text to b, and returns the length of text used.
	// That may fall short only if the cut was not sure.
	parse(b *Batch) int
	// fields returns what a record holds besides its field, which may be -1.
	fields(text []byte, r record) []Field
}

// A cutter is a format of text.
type cutter interface {
	// cut says how much of text to parse next, and whether it is sure that no
	// record goes on past that.
	cut(text []byte) (length int, sure bool)
}

// A Reader cuts a file into batches.
type Reader struct {
	file     *File
	source   stream.Chunks
	unparsed []byte
	start    position // of unparsed
	done     bool
}

// NewReader reads enough of source to know its format.
func NewReader(name string, source io.Reader, options Options) (*Reader, error) {
	r := &Reader{file: &File{Name: name, options: options, size: options.Size}, source: stream.Chunks{Source: source}}
	head, err := r.source.Extend(nil)
	head, r.file.hasBOM = bytes.CutPrefix(head, []byte(stream.BOM))
	for err == nil && r.file.format == nil {
		head, err = r.recognize(head)
	}
	if err != nil {
		return nil, err
	}
	r.start, r.unparsed = position{line: 1}.after(r.file.header), head[len(r.file.header):]
	if len(r.unparsed) > stream.ChunkSize {
		r.source, r.unparsed = stream.Chunks{Source: r.rest(r.unparsed)}, nil
	}
	return r, nil
}

// rest returns text that has been read, and then the rest of the source.
func (r *Reader) rest(text []byte) io.Reader {
	source := r.source
	return io.MultiReader(bytes.NewReader(text), &source)
}

// File returns what the batches will share.
func (r *Reader) File() *File { return r.file }

// Fill makes b the next batch, or returns false. The caller must then call b.Parse.
func (r *Reader) Fill(b *Batch) (more bool, err error) {
	if r.done {
		return false, nil
	}
	if r.file.Table != nil {
		return true, r.fillStored(b)
	}
	text := r.unparsed
	if b.text != nil {
		text = append(b.text[:0], text...)
	}
	for enough := stream.ChunkSize / 2; ; enough = len(text) + 1 {
		if len(text) < enough {
			if text, err = r.extend(text); err != nil {
				return false, err
			}
		}
		length, sure := r.file.format.(cutter).cut(text)
		if r.source.Ended {
			length = len(text)
		}
		if b.reset(r, text[:length]); !sure || r.file.size == 0 {
			length = b.parse()
			if len(b.text) > len(text) {
				text = b.text // the format has read on
			}
			b.text = text[:length]
		}
		if r.done = r.source.Ended && length == len(text) || b.err != nil; r.done || length > 0 {
			r.start, r.unparsed, b.Last = r.start.after(text[:length]), bytes.Clone(text[length:]), r.done
			return true, nil
		}
	}
}

func (r *Reader) extend(text []byte) ([]byte, error) {
	if len(text) >= maxRecordBytes {
		return nil, diag.At(r.file.Name, r.start.line, 0, "this record is over the limit of %d MiB", maxRecordBytes>>20)
	}
	return r.source.Extend(text)
}

var newline = []byte("\n")

// A position is a line, from 1, and the number of characters before it there.
type position struct{ line, indent int }

func (p position) after(text []byte) position {
	if lines := bytes.Count(text, newline); lines > 0 {
		p, text = position{line: p.line + lines}, text[stream.WholeLines(text):]
	}
	// A JSON document may be one line, so ASCII is counted eight bytes at a time.
	for ; len(text) >= 8 && binary.LittleEndian.Uint64(text)&highBits == 0; text = text[8:] {
		p.indent += 8
	}
	p.indent += utf8.RuneCount(text)
	return p
}
