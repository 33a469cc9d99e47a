// Package diag describes a fault in a user's input: where it is, and why.
package diag

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a fault at a place in the input.
type Error struct {
	File    string // empty if the input has no name
	Line    int    // from 1; 0 if the fault has no line
	Column  int    // in characters, from 1; 0 if the fault has no column
	Cause   string
	Excerpt string // the text around the fault above a line that points at it, or empty

	format string // with args, what Cause was made from
	args   []any
}

// Error returns "file:line:column: cause", without the parts that are unknown,
// and then the excerpt.
func (e *Error) Error() string {
	place := e.File
	switch {
	case e.Line > 0 && e.File == "":
		place = fmt.Sprintf("line %d", e.Line)
	case e.Line > 0:
		place += fmt.Sprintf(":%d", e.Line)
	}
	if e.Line > 0 && e.Column > 0 {
		place += fmt.Sprintf(":%d", e.Column)
	}
	text := e.Cause
	if place != "" {
		text = place + ": " + text
	}
	if e.Excerpt != "" {
		text += "\n" + e.Excerpt
	}
	return text
}

// At reports a fault at a known line and column.
func At(file string, line, column int, format string, args ...any) *Error {
	return &Error{File: file, Line: line, Column: column, Cause: fmt.Sprintf(format, args...), format: format, args: args}
}

// InText reports a fault at a byte offset of a file's text, with an excerpt.
// Parsers need not count lines: the cost of doing so is paid here, on failure.
func InText(file string, text []byte, offset int, format string, args ...any) *Error {
	offset = min(offset, len(text))
	before := text[bytes.LastIndexByte(text[:offset], '\n')+1 : offset]
	after, _, _ := bytes.Cut(text[offset:], []byte("\n"))
	line := bytes.Count(text[:offset], []byte("\n")) + 1
	err := At(file, line, utf8.RuneCount(before)+1, format, args...)
	err.Excerpt = excerpt(before, bytes.TrimRight(after, "\r"))
	return err
}

// excerptReach is how many bytes are shown each side of a fault. Generated
// files have lines of many megabytes.
const excerptReach = 36

func excerpt(before, after []byte) string {
	left := printable(before[max(0, len(before)-excerptReach):])
	if len(before) > excerptReach {
		left = "..." + left
	}
	right := printable(after[:min(len(after), excerptReach)])
	if len(after) > excerptReach {
		right += "..."
	}
	return "  " + left + right + "\n  " + strings.Repeat(" ", utf8.RuneCountInString(left)) + "^"
}

// printable drops characters cut in half, and blanks those that a terminal would obey.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(string(text), ""))
}
