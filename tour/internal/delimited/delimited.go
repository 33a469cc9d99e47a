// Package delimited reads a table with a header as people and spreadsheets save it:
// with any usual separator, padding, empty rows, and titles above the header.
package delimited

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/exact"
)

// SampleSize is how much of a file decides its layout. Read's reader must buffer that much.
const SampleSize = 64 << 10

// sampleRows is how many rows of the sample are looked at.
const sampleRows = 40

// Read passes the header and then each row to add, all of one length unless a
// row is at fault. It returns the separator.
func Read(name string, text *bufio.Reader, add func(line int, cells []string) error) (separator byte, err error) {
	sample, _ := text.Peek(SampleSize)
	if bytes.Contains(sample, []byte("\r")) && !bytes.Contains(sample, []byte("\n")) {
		return Read(name, bufio.NewReaderSize(macLines{text}, SampleSize), add)
	}
	separator, headerLine := layout(sample)
	reader, width := newReader(text, separator), 0
	for {
		cells, err := reader.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok && syntax.Line < headerLine {
			continue
		} else if ok {
			return 0, diag.At(name, syntax.Line, syntax.Column, "%v", syntax.Err)
		} else if err == io.EOF && width == 0 {
			return 0, diag.At(name, 0, 0, "the file is empty; it needs a header that names the columns")
		} else if err == io.EOF {
			return separator, nil
		} else if err != nil {
			return 0, err
		}
		line, _ := reader.FieldPos(0)
		filled := extent(cells)
		if line < headerLine || filled == 0 {
			continue
		}
		if width == 0 {
			if width = filled; !isHeader(cells[:width]) {
				return 0, diag.At(name, line, 0, "the first row must name the columns, but it holds numbers")
			}
		}
		// Spreadsheets pad every row to the widest.
		if err := add(line, cells[:min(max(filled, width), len(cells))]); err != nil {
			return 0, err
		}
	}
}

// macLines reads a file whose lines end in a carriage return, as Excel's "CSV (Macintosh)" has them.
type macLines struct{ io.Reader }

func (r macLines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n"))), err
}

func newReader(r io.Reader, separator byte) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord = rune(separator), -1
	reader.TrimLeadingSpace, reader.ReuseRecord = separator != '\t', true
	return reader
}

// extent returns the number of cells up to the last that is not blank.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

// isNumber also accepts a decimal comma.
func isNumber(cell string) bool {
	return exact.IsNumber(strings.Replace(strings.TrimSpace(cell), ",", ".", 1))
}

func isHeader(cells []string) bool { return !slices.ContainsFunc(cells, isNumber) }

type row struct {
	line   int
	cells  []string // up to the last that is not blank
	filled int      // how many are not blank
}

// layout returns the separator that gives the most regular rows, and the line
// of the header. A file with one column gets a semicolon, so that decimal commas stay whole.
func layout(sample []byte) (separator byte, headerLine int) {
	best := 0
	for _, candidate := range []byte("\t;,| ") {
		rows := fromHeader(split(sample, candidate))
		if len(rows) == 0 || candidate == ' ' && (len(rows) < 2 || slices.ContainsFunc(rows[1].cells, isWord)) {
			continue
		}
		regular := 0
		for _, r := range rows {
			if len(r.cells) == len(rows[0].cells) {
				regular++
			}
		}
		if regular > best && (isHeader(rows[0].cells) || rows[0].line == 1) {
			separator, headerLine, best = candidate, rows[0].line, regular
		}
	}
	if best == 0 {
		return ';', 0
	}
	return separator, headerLine
}

func isWord(cell string) bool { return !isNumber(cell) }

func split(sample []byte, separator byte) (rows []row) {
	reader := newReader(bytes.NewReader(sample), separator)
	for range sampleRows {
		cells, err := reader.Read()
		if err != nil || extent(cells) == 0 {
			continue
		}
		line, _ := reader.FieldPos(0)
		r := row{line: line, cells: slices.Clone(cells[:extent(cells)])}
		for _, cell := range r.cells {
			if strings.TrimSpace(cell) != "" {
				r.filled++
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// mostTitles is how many rows may come before the header.
const mostTitles = 10

// fromHeader drops the titles above a header of two or more columns. A title
// has a single cell, or is a # comment, or is set off from rows of names below
// it by an empty line. It returns nil if no header is left.
func fromHeader(rows []row) []row {
	for i, r := range rows[:min(len(rows), mostTitles)] {
		aboveHeader := i+1 < len(rows) && rows[i+1].filled > 1 && isHeader(rows[i+1].cells)
		setOff := aboveHeader && rows[i+1].line > r.line+1 && len(rows[i+1].cells) != len(r.cells)
		comment := aboveHeader && strings.HasPrefix(r.cells[0], "# ")
		switch {
		case r.filled > 1 && !setOff && !comment, len(r.cells) > 1 && !aboveHeader:
			return rows[i:]
		case r.filled == 1 && isNumber(r.cells[len(r.cells)-1]):
			return nil
		}
	}
	return nil
}
