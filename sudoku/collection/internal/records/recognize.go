package records

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

// PickleAdvice describes a file that only Python can load.
const PickleAdvice = "a pickle or a PyTorch file; load it in Python, and save the digits with numpy.save"

// binaryFormats are known by their first bytes.
var binaryFormats = []struct{ signature, advice string }{
	{"SQLite format 3\x00", `an SQLite database; export it with: sqlite3 -csv -header FILE "SELECT * FROM TABLE" > puzzles.csv, for a TABLE that sqlite3 FILE .tables lists`},
	{"\xfd7zXZ", "packed with xz; unpack it, or end its name in .xz"},
	{"BZh", "packed with bzip2; unpack it, or end its name in .bz2"},
	{"\x89HDF", "an HDF5 file; save it as Parquet or .npy"},
	{"\x80\x02", PickleAdvice}, {"\x80\x03", PickleAdvice}, {"\x80\x04", PickleAdvice}, {"\x80\x05", PickleAdvice},
	{"ARROW1", "an Arrow file; save it as Parquet"},
	{"\xff\xff\xff\xff", "an Arrow stream; save it as Parquet"},
	{"\xd0\xcf\x11\xe0", "an old or encrypted workbook; save it as .xlsx, without a password"},
	{"\x1f\x8b", "packed with gzip; unpack it, or end its name in .gz"},
	{"\x28\xb5\x2f\xfd", "packed with zstd; unpack it, or end its name in .zst"},
}

// jsonStart tells JSON from a title in brackets, such as "[Puzzle]", and from source code.
var jsonStart = pattern(`^((\[\s*)*\{\s*["}]|(\[\s*)+(["\]]|(\d|null)\s*,))`)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// recognize sets the file's format from the start of its text, and returns the
// text to parse. If it cannot tell yet, as in a long preamble, it returns a longer start.
func (r *Reader) recognize(head []byte) ([]byte, error) {
	f := r.file
	for _, format := range binaryFormats {
		if bytes.HasPrefix(head, []byte(format.signature)) {
			return nil, diag.At(f.Name, 0, 0, "this is not text, but %s", strings.ReplaceAll(format.advice, "FILE", shellquote.Join(f.Name)))
		}
	}
	const signatureBytes = 16
	if bytes.IndexByte(head[:min(len(head), signatureBytes)], 0) >= 0 {
		return nil, diag.At(f.Name, 0, 0, "this is not text: unpack it, or save it as CSV or text in UTF-8")
	}
	start := bytes.TrimSpace(head)
	for isComment(start[:stream.LineEnd(start, 0)]) {
		start = bytes.TrimSpace(start[stream.LineEnd(start, 0):])
	}
	isBracketed := len(start) > 0 && (start[0] == '{' || start[0] == '[') && !startsWithRow(start)
	isJSON := isBracketed && jsonStart().Match(start)
	switch {
	case bytes.HasPrefix(start, []byte("<?xml")), bytes.HasPrefix(start, []byte("<"+xmlRoot)):
		return r.recognizeXML(head)
	case isJSON && isJSONLines(start):
		f.format, f.kind = jsonLines{}, jsonValuesKind
		return head, nil
	case isJSON && len(start) == len(bytes.TrimSpace(head)):
		f.format = new(jsonDocument)
		return head, nil
	}
	lines := head
	if !r.source.Ended {
		lines = head[:stream.WholeLines(head)]
	}
	if from := findTranslator(head, start, isJSON); from != nil {
		return r.translate(head, from)
	}
	if isTable, err := f.recognizeTable(lines); isTable || f.recognizeText(lines, r.source.Ended || len(head) >= maxRecordBytes) {
		return head, err
	}
	return r.source.Extend(head)
}

// startsWithRow reports whether the first line is a row of a grid, as when a
// program prints each row as a list, and does not open a JSON list of them.
func startsWithRow(text []byte) bool {
	first := text[:stream.LineEnd(text, 0)]
	cells, even := gatherCells(nil, first)
	return even && len(cells) == 9 && !(bytes.HasPrefix(first, []byte("[[")) && bytes.Contains(first, []byte(",")))
}
