package stream

import (
	"bufio"
	"io"
)

// Mark is the byte order mark in UTF-8. Spreadsheets and some compilers need it
// to recognise that encoding, so text that is written back keeps it.
const Mark = "\ufeff"

// MarkedText is Text, except that UTF-8 keeps its Mark.
func MarkedText(r io.Reader) io.Reader {
	stored := bufio.NewReaderSize(r, bufferSize)
	if start, err := stored.Peek(len(Mark)); err != nil && err != io.EOF {
		return failingReader{err}
	} else if string(start) == Mark {
		return stored
	}
	return Text(stored)
}

// KeepMark makes the input read as MarkedText. Nothing may have been read yet.
func (in *Input) KeepMark() { in.text = MarkedText(in.unpacked) }

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
