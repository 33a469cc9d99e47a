package results

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/diag"
)

// longestLine is far above any record, since long output goes to a side file.
const longestLine = 64 << 20

// Read calls visit with each record of the named file; the record is reused.
// It passes over a last line that a crash has torn, and returns the length of
// the file without that.
func Read(name string, r io.Reader, visit func(*Record) error) (whole int64, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 256<<10), longestLine)
	lines.Split(splitAfterNewline)
	var record Record
	first := true
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		if len(bytes.TrimSpace(line)) > 0 {
			record = Record{Point: record.Point[:0], Command: record.Command[:0], Output: record.Output[:0], Line: number}
			if fault := record.decode(name, line); fault != nil && isTorn(line, first) {
				break
			} else if fault != nil {
				return whole, fault
			}
			if err := visit(&record); err != nil {
				return whole, err
			}
			first = false
		}
		whole += int64(len(lines.Bytes()))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return whole, diag.At(name, 0, 0, "not a results file: it has a line of over %d MiB", longestLine>>20)
	}
	return whole, lines.Err()
}

func splitAfterNewline(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// isTorn tells whether a line is the beginning of a record and no more. After a
// power cut, some file systems fill the rest with zeros. A torn line gets cut
// off, so a first one must show that the file is ours.
func isTorn(line []byte, first bool) bool {
	written := bytes.TrimRight(line, "\x00")
	if bytes.HasSuffix(line, []byte("\n")) || first && !strings.HasPrefix(Prefix, string(written[:min(len(written), len(Prefix))])) {
		return false
	}
	_, err := jsontext.NewDecoder(bytes.NewBuffer(written)).ReadValue()
	padded := len(written) < len(line) && (len(written) == 0 || jsontext.Value(written).IsValid())
	return padded || errors.Is(err, io.ErrUnexpectedEOF)
}

func (r *Record) decode(name string, line []byte) error {
	const noStatus = -1 << 31
	r.Status = noStatus
	err := json.Unmarshal(line, r)
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case r.Version > Version:
		return diag.At(name, r.Line, 0, "these results are of version %d, and this hapax reads up to version %d; use a later one", r.Version, Version)
	case r.Version < 1:
		return diag.At(name, r.Line, 0, "not a result of 'hapax tour run', which begins with %s", Prefix)
	case malformed:
		column := utf8.RuneCount(line[:min(int(syntax.ByteOffset), len(line))]) + 1
		return diag.At(name, r.Line, column, "damaged result (%v); mend the line, or delete it to run its point again", syntax.Err)
	case err != nil:
		return diag.At(name, r.Line, 0, "damaged result (%v); mend the line, or delete it to run its point again", err)
	case len(r.Point) == 0 || len(r.Command) == 0 || r.Status == noStatus:
		return diag.At(name, r.Line, 0, "the result lacks its point, status or command; delete the line to run its point again")
	}
	return nil
}
