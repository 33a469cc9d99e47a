package records

import (
	"bytes"
	"errors"
	"regexp"
	"sync"
)

// jsonStart tells JSON from a title in brackets, such as "[Puzzle]".
var jsonStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\{\s*["}]|\[\s*(["{\[\]]|(\d|null)\s*,))`)
})

// recognize sets the file's format, kind and header from the start of its
// text, which is all of it if whole is set.
func (f *File) recognize(head []byte, whole bool, options Options) error {
	const signatureBytes = 16
	start := bytes.TrimSpace(head)
	switch {
	case bytes.IndexByte(head[:min(len(head), signatureBytes)], 0) >= 0:
		return errors.New("this is not text: unpack it, or save it as CSV or text in UTF-8")
	case bytes.HasPrefix(start, []byte("<?xml")), bytes.HasPrefix(start, []byte("<opensudoku")):
		return f.recognizeXML(head)
	case len(start) > 0 && (start[0] == '{' || start[0] == '[') && jsonStart().Match(start) && !startsWithRow(start):
		return f.recognizeJSON(head, options)
	}
	if !whole {
		head = head[:wholeLines(head)]
	}
	if found, err := f.recognizeTable(head, options); found || err != nil {
		return err
	}
	return f.recognizeText(head, whole, options)
}

// setEmpty describes a file without puzzles, which can be joined to any other.
func (f *File) setEmpty(text []byte) { f.format, f.kind, f.header = &textFormat{}, "", text }

// startsWithRow reports whether the first line is a row of a grid, as when a
// program prints each row as a list, and does not open a JSON list of them.
func startsWithRow(text []byte) bool {
	first := text[:lineEnd(text, 0)]
	cells, even := gatherCells(nil, first)
	return even && len(cells) == 9 && !(bytes.HasPrefix(first, []byte("[[")) && bytes.Contains(first, []byte(",")))
}
