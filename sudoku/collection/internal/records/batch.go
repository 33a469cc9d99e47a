package records

import (
	"bytes"
	"fmt"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
)

// A Batch is a run of records from one file. The zero value is ready for
// [Reader.Fill], and keeps its buffers from one use to the next.
type Batch struct {
	File    *File
	Puzzles []sudoku.Grid

	Solutions    int   // grids left out of Puzzles because they solve the one before
	Skipped      int   // bad records left out under SkipInvalid
	Refused      int   // those of them that are in Puzzles all the same
	FirstSkipped error // what was wrong with the first of them

	text    []byte
	records []record // one for each puzzle
	loose   []span   // text that is in no record, such as comments
	covered int      // the end of the last record or loose text

	start       position
	open        bool // the last record may go on past the text
	parsed      bool
	skipInvalid bool
	err         error
}

type span struct{ start, end int32 }

type record struct {
	span
	puzzleAt int32
	sharers  int32 // how many puzzles have this span: grids may stand side by side
}

// A fault is what makes a record bad, and its offset in the text.
type fault struct {
	at    int
	cause string
}

func faultAt(at int, format string, args ...any) *fault {
	return &fault{at, fmt.Sprintf(format, args...)}
}

func (b *Batch) reset(r *Reader, text []byte, open bool) {
	if b.records == nil {
		most := len(text)/len(sudoku.Grid{}) + 1
		b.Puzzles, b.records = make([]sudoku.Grid, most), make([]record, most)
	}
	*b = Batch{
		File: r.file, Puzzles: b.Puzzles[:0],
		text: text, records: b.records[:0], loose: b.loose[:0],
		start: r.start, open: open, skipInvalid: r.options.SkipInvalid,
	}
}

// Parse finds the batch's puzzles. Batches may be parsed at the same time.
func (b *Batch) Parse() error {
	if !b.parsed {
		b.parse()
	}
	return b.err
}

func (b *Batch) parse() int {
	length := b.File.format.parse(b)
	b.cover(length, length)
	b.text, b.parsed = b.text[:length], true
	return length
}

// room returns the place of the next puzzle, for the caller to fill before add.
func (b *Batch) room() *sudoku.Grid {
	n := len(b.Puzzles)
	if n == cap(b.Puzzles) {
		b.Puzzles = append(b.Puzzles, sudoku.Grid{})[:n]
	}
	return &b.Puzzles[:n+1][n]
}

// add makes text[start:end] the record of the puzzle in room.
func (b *Batch) add(start, end, puzzleAt int) {
	b.cover(start, end)
	b.Puzzles = b.Puzzles[:len(b.Puzzles)+1]
	b.records = append(b.records, record{span{int32(start), int32(end)}, int32(puzzleAt), 1})
}

// cover notes that text[start:end] is a record, so the text before it is loose.
func (b *Batch) cover(start, end int) {
	if start > b.covered {
		b.loose = append(b.loose, span{int32(b.covered), int32(start)})
	}
	b.covered = end
}

// reject makes text[start:end] a bad record.
func (b *Batch) reject(start, end int, f *fault) {
	b.cover(start, end)
	b.skip(f)
}

func (b *Batch) skip(f *fault) {
	if !b.skipInvalid {
		b.fail(f)
	} else if b.Skipped++; b.FirstSkipped == nil {
		b.FirstSkipped = b.explain(f)
	}
}

// fail reports a fault that cannot be skipped.
func (b *Batch) fail(f *fault) {
	if b.err == nil {
		b.err = b.explain(f)
	}
}

func (b *Batch) explain(f *fault) error {
	err := diag.InText(b.File.Name, b.text, f.at, "%s", f.cause)
	if err.Line == 1 {
		err.Column += b.start.indent
	}
	err.Line += b.start.line - 1
	return err
}

// Refuse treats puzzle i as a bad record, for a cause that only the caller
// knows. It returns nil if bad records are skipped.
func (b *Batch) Refuse(i int, cause string) error {
	b.Refused++
	b.skip(&fault{int(b.records[i].puzzleAt), cause})
	return b.err
}

// A Field is a named value of a record, such as its rating.
type Field struct {
	Name, Value string
	IsJSON      bool // the value is not a string, and is given as JSON
}

// Fields returns the columns, keys or attributes of record i, apart from its puzzle.
func (b *Batch) Fields(i int) []Field {
	r := b.records[i]
	return b.File.format.fields(b.text[r.start:r.end])
}

// AppendLines appends the number of the line on which each puzzle starts.
func (b *Batch) AppendLines(lines []int64) []int64 {
	line, counted := b.start.line, int32(0)
	for _, r := range b.records {
		line += bytes.Count(b.text[counted:r.puzzleAt], newline)
		lines, counted = append(lines, int64(line)), r.puzzleAt
	}
	return lines
}

// ErrorAt returns an error that points at puzzle i.
func (b *Batch) ErrorAt(i int, cause string) error {
	return b.explain(&fault{int(b.records[i].puzzleAt), cause})
}
