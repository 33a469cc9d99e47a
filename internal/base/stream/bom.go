package stream

import (
	"bufio"
	"io"
)

// BOM is the byte order mark in UTF-8. Spreadsheets and some compilers need it
// to recognise that encoding, so text that is written back keeps it.
const BOM = "\ufeff"

// TextWithBOM is Text, except that UTF-8 keeps its BOM.
func TextWithBOM(r io.Reader) io.Reader {
	stored := bufio.NewReaderSize(r, bufferSize)
	if start, err := stored.Peek(len(BOM)); err != nil && err != io.EOF {
		return failingReader{err}
	} else if string(start) == BOM {
		return stored
	}
	return Text(stored)
}

// KeepBOM makes the input read as TextWithBOM. Nothing may have been read yet.
func (in *Input) KeepBOM() { in.text = TextWithBOM(in.unpacked) }

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
