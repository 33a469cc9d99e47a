// Package table reads and writes delimited tables: CSV and its kin, as people and
// spreadsheets save them. The separator, quoting, titles, headers, comments and
// empty rows are decided here for every tool.
//
// A [Reader] streams the rows of a file. A caller that parses in parallel finds
// the [Layout] once with [Detect], and gives each batch of text a [Scanner].
// Whatever a [Format] writes is read back the same.
package table

import (
	"bytes"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
)

// Hints are what the caller knows of a table's content. All are optional.
type Hints struct {
	// IsValue reports whether a field can only be data, as a number can. The
	// header, if there is one, is above the first row with such a field.
	IsValue func(field []byte) bool
	// IsName reports whether a field is an expected name for a column.
	IsName func(field []byte) bool
	// Spaced lets spaces part columns of words, and not only columns of values.
	Spaced bool
}

// A Layout is how one file writes its table.
type Layout struct {
	Separator byte     // a space stands for any run of white space; 0 if there is one column
	Names     []string // nil if there is no header
	Width     int      // the number of columns; 0 if the text has no rows
	Body      int      // the offset past the titles and header

	quotesAll bool // the header has needless quotes, so quotes do not mark a row as data
}

const (
	separators = "\t;,|" // of two that fit equally well, the earlier is taken
	sampleRows = 40      // how many rows from the header on decide the separator
	maxTitles  = 1000
)

// Detect finds the layout from the first whole lines of a file. The separator is
// the one that puts the most text in rows as wide as the header.
func Detect(name string, sample []byte, hints Hints) (Layout, error) {
	var best candidate
	for _, separator := range []byte(separators + " ") {
		if bytes.IndexByte(sample, separator) < 0 {
			continue
		}
		if c := hints.try(sample, separator); c.Width > 1 && c.regular > best.regular {
			best = c
		}
	}
	// Bare words above rows of words may be titles, or the start of one column
	// whose values hold the separator. A comma or tab in a value would be in quotes.
	switch {
	case best.Width == 0, best.doubtfulTitle && (best.Separator == '|' || best.hasLoneFields):
		best = hints.try(sample, 0)
	case best.doubtfulTitle && best.Separator == ';':
		return Layout{}, diag.At(name, 1, 0, "this may be a title, or the name of the only column; put an empty line after a title, or quotes around values with a semicolon")
	}
	return best.Layout, nil
}

// A candidate is a sample as one separator splits it.
type candidate struct {
	Layout
	regular       int  // bytes in rows of the header's width
	doubtfulTitle bool // nothing but its width says that the first line is a title
	hasLoneFields bool // some row below the header lacks the separator
}

type sampleRow struct {
	fields     [][]byte // up to the last that is not empty
	width      int      // with the empty ones
	filled     int
	quoted     int
	start, end int

	hasValue, hasName, afterGap, hasStrayQuote bool
}

func (h Hints) try(sample []byte, separator byte) candidate {
	c := candidate{Layout: Layout{Separator: separator}}
	rows, lastComment := h.split(sample, separator)
	if len(rows) == 0 {
		return c
	}
	first := 0
	if separator != 0 {
		first = findHeader(rows)
	}
	titles, rows := rows[:first], rows[first:]
	header := rows[0]
	if header.hasValue && len(lastComment.fields) == len(header.fields) && lastComment.end == header.start && separator != 0 {
		// NumPy writes its header as a comment.
		header, lastComment.fields[0] = lastComment, bytes.TrimLeft(lastComment.fields[0], "# ")
	}
	c.Width, c.Body = len(header.fields), header.start
	if !header.hasValue {
		c.setHeader(header)
	}
	for _, r := range rows[:min(len(rows), sampleRows)] {
		if len(r.fields) <= c.Width && r.width >= c.Width && (!r.hasStrayQuote || separator == '\t') {
			c.regular += r.end - r.start
		}
		c.hasLoneFields = c.hasLoneFields || r.width == 1
	}
	if slices.ContainsFunc(c.Names, func(name string) bool { return strings.Contains(name, `"`) }) {
		c.regular-- // another separator may make sense of the quote
	}
	hasValues := slices.ContainsFunc(rows, func(r sampleRow) bool { return r.hasValue })
	c.doubtfulTitle = len(titles) > 0 && !header.afterGap && !hasValues && !header.hasName &&
		!slices.ContainsFunc(titles, func(r sampleRow) bool { return r.width > 1 || bytes.ContainsAny(sample[r.start:r.end], " :") })

	body := rows[min(1, len(rows)-1)]
	// Spaces part only columns of values, and a table under a title needs a header.
	isWord := func(field []byte) bool { return !h.Spaced && (h.IsValue == nil || !h.IsValue(field)) }
	if separator == ' ' && (body.width == 1 || slices.ContainsFunc(body.fields, isWord)) || c.Names == nil && len(titles) > 0 {
		c.regular = 0
	}
	return c
}

func (l *Layout) setHeader(header sampleRow) {
	for _, field := range header.fields {
		l.Names = append(l.Names, string(field))
	}
	needless := header.quoted
	for column := range l.Names {
		if (Format{l.Separator, l.Names}).nameNeedsQuotes(column) {
			needless--
		}
	}
	l.Body, l.quotesAll = header.end, needless > 0
}

// split returns the first rows that are neither empty nor comments, and the last comment above them.
func (h Hints) split(sample []byte, separator byte) (rows []sampleRow, lastComment sampleRow) {
	has := func(test func([]byte) bool, fields [][]byte) bool {
		return test != nil && slices.ContainsFunc(fields, test)
	}
	s := (&Layout{Separator: separator, Width: 1}).Scan(sample)
	for left, afterGap := maxTitles, false; left > 0 && s.Next(); {
		r := sampleRow{
			width: len(s.Fields), start: s.Start, end: s.End, afterGap: afterGap,
			quoted: s.quoted, hasStrayQuote: s.StrayQuote >= 0,
		}
		for _, field := range s.Fields[:extent(s.Fields)] {
			r.fields, r.filled = append(r.fields, bytes.Clone(field)), r.filled+min(len(field), 1)
		}
		r.hasValue, r.hasName = has(h.IsValue, r.fields), has(h.IsName, r.fields)
		// The width is not known yet, so other comments count as rows, and are titles if they are narrow.
		switch {
		case isNote(sample[s.Start:s.End]):
			if len(rows) == 0 {
				lastComment = r
			}
		case s.Kind == Empty, len(rows) == 0 && len(r.fields) == 0:
			afterGap = true
		default:
			if rows, afterGap, left = append(rows, r), false, left-1; r.hasValue {
				left = min(left, sampleRows)
			}
		}
	}
	return rows, lastComment
}

// findHeader returns the index of the first row that is no title.
func findHeader(rows []sampleRow) int {
	values := slices.IndexFunc(rows, func(r sampleRow) bool { return r.hasValue })
	for i := values - 1; i >= 0; i-- {
		if rows[i].hasName && rows[i].filled > 1 && len(rows[i].fields) >= len(rows[values].fields) {
			return i
		}
	}
	for i, r := range rows[:len(rows)-1] {
		next := rows[i+1]
		switch {
		case r.hasValue && (r.filled == 1 || !next.afterGap || next.hasValue):
			return i
		case r.width == 1, r.filled == 1 && !next.hasValue:
		case next.hasValue || next.filled < 2:
			return i
		case next.afterGap && (next.width != r.width || len(next.fields) > len(r.fields)):
		case i+2 == values && next.width != r.width && next.width == rows[values].width:
		default:
			return i
		}
	}
	return len(rows) - 1
}
