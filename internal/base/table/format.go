package table

import (
	"slices"
	"strings"

	"example.com/hapax/internal/base/stream"
)

// A Format writes a table. It puts quotes around just the fields that a reader
// could otherwise take for something else: several fields, padding, a comment, an
// empty row or the header.
type Format struct {
	Separator byte
	Names     []string
}

// AppendHeader appends the row of names.
func (f Format) AppendHeader(text []byte) []byte {
	for column, name := range f.Names {
		text = f.appendField(text, column, name, f.nameNeedsQuotes(column))
	}
	return text
}

// The header decides the separator, so it must show no other.
func (f Format) nameNeedsQuotes(column int) bool {
	return f.needsQuotes(column, f.Names[column]) || strings.ContainsAny(f.Names[column], separators)
}

// AppendField appends a value, and the separator or line end after it.
func (f Format) AppendField(text []byte, column int, value string) []byte {
	likeHeader := column == 0 && slices.Contains(f.Names, value)
	likeColumns := len(f.Names) == 1 && strings.Contains(f.Names[0], " ") && strings.Contains(value, " ")
	return f.appendField(text, column, value, likeHeader || likeColumns || f.needsQuotes(column, value))
}

func (f Format) needsQuotes(column int, field string) bool {
	switch {
	case field == "":
		return column == 0
	case column == 0 && (field[0] == '#' || strings.HasPrefix(field, stream.BOM)), strings.TrimSpace(field) != field:
		return true
	case len(f.Names) == 1 && strings.ContainsAny(field, separators):
		return true
	}
	return strings.ContainsAny(field, "\"\r\n") || f.Separator != 0 && strings.IndexByte(field, f.Separator) >= 0
}

func (f Format) appendField(text []byte, column int, field string, quote bool) []byte {
	if quote {
		field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
	}
	if text = append(text, field...); column == len(f.Names)-1 {
		return append(text, '\n')
	}
	return append(text, f.Separator)
}
