package stream

import (
	"bufio"
	"bytes"
)

// ReadAllMarked is ReadAll for a file that will be written back. UTF-8 text keeps
// its byte order mark and every other byte. Nothing may have been read yet.
func (in *Input) ReadAllMarked(limit int64) ([]byte, error) {
	const mark = "\ufeff"
	stored := bufio.NewReader(in.unpacked)
	if start, _ := stored.Peek(len(mark)); bytes.Equal(start, []byte(mark)) {
		in.text = stored
	} else {
		in.text = Text(stored)
	}
	return in.ReadAll(limit)
}
