package table

import (
	"bytes"
	"slices"

	"example.com/hapax/internal/base/stream"
)

// A Kind is the part that a row plays in a table.
type Kind uint8

const (
	Data            Kind = iota
	Empty                // it has only separators and padding, or is Markdown's rule
	Comment              // see [Scanner.Next]
	RepeatedHeader       // as where two files were joined
	ReorderedHeader      // the header's names in another order, so the rows below do not fit it
)

// A Scanner splits a text in memory into rows, without copying it. Several may
// share one Layout. A row is valid until the next is read.
type Scanner struct {
	Kind       Kind
	Fields     [][]byte // without their quotes, or the padding outside those
	Start, End int      // of the row in the text, with its line end

	// StrayQuote is the offset in the row of a quote that starts a field but
	// does not enclose it, and so was taken as text. It is -1 if there is none.
	StrayQuote int
	// Unclosed reports that the text ended before such a quote might have closed.
	Unclosed bool

	layout    *Layout
	text      []byte
	hasQuotes bool   // anywhere in the text
	quoted    int    // how many fields were in quotes
	unescaped []byte // holds the fields that had doubled quotes
}

// maxQuoted bounds how far past its line a quote can reach.
const maxQuoted = 1 << 20

// Scan returns a Scanner for text, which must start with a row.
func (l *Layout) Scan(text []byte) (s Scanner) {
	s.Reset(l, text)
	return s
}

// Reset starts on another text, and keeps the Scanner's buffers.
func (s *Scanner) Reset(layout *Layout, text []byte) {
	s.layout, s.text, s.End, s.hasQuotes = layout, text, 0, bytes.IndexByte(text, '"') >= 0
}

// Next reads the next row, if there is one.
//
// A row is a comment if it starts with "# ". So is one that starts with '#', '%'
// or "//" and has not the table's width. That leaves "#2" and "#ff0000" as data.
func (s *Scanner) Next() bool {
	if s.End == len(s.text) {
		return false
	}
	s.Start, s.End = s.End, stream.LineEnd(s.text, s.End)
	s.Fields, s.quoted, s.StrayQuote, s.Unclosed = s.Fields[:0], 0, -1, false
	line := s.text[s.Start:s.End]
	if line[0] == stream.BOM[0] {
		line = bytes.TrimPrefix(line, []byte(stream.BOM))
	}
	separator := s.layout.Separator
	note := isNote(line)
	if separator != ' ' && separator != 0 && (!s.hasQuotes || note || bytes.IndexByte(line, '"') < 0) {
		s.splitPlain(line)
	} else {
		s.splitQuoted(s.End-len(line), !note)
	}
	switch {
	case note, hasCommentMark(line) && !s.Fits():
		s.Kind = Comment
	case len(s.Fields[0]) > 0 && !s.layout.hasName(s.Fields[0]):
		s.Kind = Data
	case s.quoted > 0 && !s.layout.quotesAll: // the writer took care to mark it as data
		s.Kind = Data
	default:
		s.Kind = s.layout.kindOf(s.Fields)
	}
	return true
}

// Fits reports whether the row has a field for each column, and only empty ones after those.
func (s *Scanner) Fits() bool {
	width := s.layout.Width
	return len(s.Fields) == width || len(s.Fields) > width && extent(s.Fields) <= width
}

func (s *Scanner) splitPlain(line []byte) {
	if n := len(line); n > 0 && line[n-1] == '\n' {
		line = line[:n-1]
	}
	fields, separator := s.Fields, s.layout.Separator
	for {
		end := 0
		for end < len(line) && end < shortField && line[end] != separator {
			end++
		}
		if end == shortField {
			if end = bytes.IndexByte(line, separator); end < 0 {
				end = len(line)
			}
		}
		field := line[:end]
		if end > 0 && !(isVisible(field[0]) && isVisible(field[end-1])) {
			field = bytes.TrimSpace(field)
		}
		if fields = append(fields, field); end == len(line) {
			s.Fields = fields
			return
		}
		line = line[end+1:]
	}
}

// shortField is the length from which a vector search beats a loop.
const shortField = 2

// splitQuoted reads the fields from the given offset on, by RFC 4180. A quote
// within a field is text, as in 3" wafer.
func (s *Scanner) splitQuoted(at int, heedQuotes bool) {
	separator := s.layout.Separator
	s.unescaped = s.unescaped[:0]
	for {
		at = s.skipPadding(at)
		end := -1
		if heedQuotes && at < s.End && s.text[at] == '"' {
			end = s.readQuoted(at)
		}
		if end < 0 {
			for end = at; !s.endsField(end); end++ {
			}
			s.Fields = append(s.Fields, bytes.TrimSpace(s.text[at:end]))
		}
		if end == len(s.text) || s.text[end] == '\n' {
			break
		}
		at = end + 1
	}
	if separator == ' ' {
		s.Fields = s.Fields[:max(extent(s.Fields), 1)]
	}
}

// readQuoted adds the field whose quote is at open, and returns where it ends.
// It returns -1 if the quote is a stray one.
func (s *Scanner) readQuoted(open int) int {
	text := s.text[:min(len(s.text), s.End+maxQuoted)]
	for at, doubled := open+1, false; ; at, doubled = at+1, true {
		length := bytes.IndexByte(text[at:], '"')
		if length < 0 {
			s.Unclosed = s.Unclosed || len(text) == len(s.text)
			break
		}
		if at += length + 1; at < len(text) && text[at] == '"' {
			continue
		}
		field, end := text[open+1:at-1], at
		if !s.endsField(end) {
			end = s.skipPadding(end)
		}
		if !s.endsField(end) {
			break
		}
		if doubled {
			start := len(s.unescaped)
			s.unescaped = append(s.unescaped, bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))...)
			field = s.unescaped[start:]
		}
		if s.Fields, s.quoted = append(s.Fields, field), s.quoted+1; end >= s.End {
			s.End = stream.LineEnd(s.text, end)
		}
		return end
	}
	if s.StrayQuote < 0 {
		s.StrayQuote = open - s.Start
	}
	return -1
}

func (s *Scanner) endsField(at int) bool {
	if at == len(s.text) {
		return true
	}
	char, separator := s.text[at], s.layout.Separator
	return char == '\n' || char == separator && separator != 0 || char == '\t' && separator == ' '
}

func (s *Scanner) skipPadding(at int) int {
	for at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '\r' || s.text[at] == '\t' && s.layout.Separator != '\t') {
		at++
	}
	return at
}

// OffsetOf finds field i in the text. For one with doubled quotes it gives the row's start.
func (s *Scanner) OffsetOf(i int) int {
	field := s.Fields[i]
	if at := cap(s.text) - cap(field); len(field) > 0 && at >= s.Start && at < s.End && &s.text[at] == &field[0] {
		return at
	}
	return s.Start
}

// kindOf looks at values alone, whatever format they were stored in.
func (l *Layout) kindOf(fields [][]byte) Kind {
	fields = fields[:extent(fields)]
	if len(fields) == 0 || l.Separator == '|' && len(fields[0]) == 0 && !slices.ContainsFunc(fields, isNotRule) {
		return Empty
	}
	if len(fields) != len(l.Names) {
		return Data
	}
	kind := RepeatedHeader
	for i, field := range fields {
		if string(field) == l.Names[i] {
			continue
		}
		if !l.hasName(field) || slices.ContainsFunc(fields[:i], func(f []byte) bool { return bytes.Equal(f, field) }) {
			return Data
		}
		kind = ReorderedHeader
	}
	return kind
}

func (l *Layout) hasName(field []byte) bool {
	for _, name := range l.Names {
		if name == string(field) {
			return true
		}
	}
	return false
}

func isNotRule(field []byte) bool { return len(bytes.Trim(field, "-:")) > 0 || len(field) == 1 }

// isNote reports whether a line is a comment whatever its width.
func isNote(line []byte) bool {
	i := 0
	for i < len(line) && line[i] == '#' {
		i++
	}
	return i > 0 && (i == len(line) || line[i] == ' ' || line[i] == '\r' || line[i] == '\n')
}

func hasCommentMark(line []byte) bool {
	return len(line) > 1 && (line[0] == '#' || line[0] == '%' || line[0] == '/' && line[1] == '/')
}

// extent returns the number of fields up to the last that is not empty.
func extent(fields [][]byte) int {
	n := len(fields)
	for n > 0 && len(fields[n-1]) == 0 {
		n--
	}
	return n
}

func isVisible(char byte) bool { return char-'!' <= '~'-'!' }
