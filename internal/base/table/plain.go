package table

import (
	"bytes"

	"example.com/hapax/internal/base/stream"
)

// A caller that knows the length of the fields it wants can take them from a
// plain row without splitting the rest.

// PeekPlain returns the next line if it can be neither a comment nor quoted, and
// otherwise nil. To take it, add its length to End.
func (s *Scanner) PeekPlain() []byte {
	if s.hasQuotes || s.End == len(s.text) || hasCommentMark(s.text[s.End:]) {
		return nil
	}
	return s.text[s.End:stream.LineEnd(s.text, s.End)]
}

// PlainField returns so many bytes from the start of a column of a plain line, if
// a field ends after them, and otherwise nil. The caller must check that they are
// one value, and no name.
func (l *Layout) PlainField(line []byte, column, length int) []byte {
	for ; column > 0; column-- {
		end := bytes.IndexByte(line, l.Separator)
		if end < 0 {
			return nil
		}
		line = line[end+1:]
	}
	if len(line) <= length || line[length] != l.Separator && line[length] != '\n' && line[length] != '\r' {
		return nil
	}
	return line[:length]
}
