package records

import (
	"bytes"

	"example.com/hapax/internal/base/columnar"
	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// A Batch is a run of records from one file. The zero value is ready for
// [Reader.Fill], and keeps its buffers from one use to the next.
type Batch struct {
	File    *File
	Puzzles []sudoku.Grid
	Last    bool // of its file

	Solutions    int   // grids left out of Puzzles because they solve one before
	Skipped      int   // bad records left out under SkipInvalid
	Refused      int   // those of them that are in Puzzles all the same
	FirstSkipped error // what was wrong with the first of them
	OtherSizes   int   // records left out under Size

	text    []byte
	records []record      // one for each puzzle
	stated  []sudoku.Grid // the solutions that records state
	loose   []span        // text that is in no record, such as comments
	covered int           // the end of the last record or loose text
	rowEnds []int32       // in a binary table
	added   addedColumn
	values  values // of the record being read
	scratch []byte // for the format

	sawCells bool // some bad record had any
	keyed    bool // its records are members of a JSON object

	reader    *Reader
	start     position
	open      bool // the file goes on past the text
	parsed    bool
	err       error
	uncertain error // why records cannot be taken out of this text, if they cannot
}

type span struct{ start, end int32 }

type record struct {
	span
	at       int32 // where messages about it point
	field    int32 // which field holds the puzzle, in its format's terms
	solution int32 // its place in stated, from 1; 0 if there is none
	sharers  int32 // how many puzzles have this span: grids may stand side by side
}

// A fault is what makes a record bad, and its offset in the text.
type fault struct {
	at     int
	format string
	args   []any

	isOtherSize bool
}

func faultAt(at int, format string, args ...any) *fault {
	return &fault{at: at, format: format, args: args}
}

func (b *Batch) reset(r *Reader, text []byte) {
	if b.records == nil {
		room := len(text)/gridCells + 1
		b.Puzzles, b.records = make([]sudoku.Grid, room), make([]record, room)
	}
	*b = Batch{
		File: r.file, Puzzles: b.Puzzles[:0],
		text: text, records: b.records[:0], stated: b.stated[:0], loose: b.loose[:0], values: b.values[:0],
		rowEnds: b.rowEnds[:0], scratch: b.scratch, added: addedColumn{values: b.added.values[:0]},
		reader: r, start: r.start, open: !r.source.Ended,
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
	b.checkSolvedGrids()
	b.parsed = true
	return length
}

// next extends a slice by one element, which keeps whatever it held.
func next[T any](slice *[]T) *T {
	n := len(*slice)
	if n == cap(*slice) {
		*slice = append(*slice, *new(T))
	}
	*slice = (*slice)[:n+1]
	return &(*slice)[n]
}

// add makes text[start:end] the record of the last puzzle.
func (b *Batch) add(start, end, at, field int) {
	b.cover(start, end)
	b.records = append(b.records, record{span{int32(start), int32(end)}, int32(at), int32(field), 0, 1})
}

// addPlain is the fast paths' way to add a record: 81 plain cells with blanks, and
// as many of their solution unless that is nil. It reports whether they were that.
func (b *Batch) addPlain(start, end, field int, puzzle, solution []byte) bool {
	g, stated := next(&b.Puzzles), 0
	ok := readCells(g, puzzle) && !isFull(g)
	if ok && solution != nil {
		ok = cells.DecodeSolution((*[gridCells]uint8)(next(&b.stated)), (*[gridCells]byte)(solution), (*[gridCells]uint8)(g))
		if stated = len(b.stated); !ok {
			b.stated = b.stated[:stated-1]
		}
	}
	if !ok {
		b.Puzzles = b.Puzzles[:len(b.Puzzles)-1]
		return false
	}
	b.cover(start, end)
	*next(&b.records) = record{span{int32(start), int32(end)}, int32(start), int32(field), int32(stated), 1}
	return true
}

// plainColumns returns the fields in which a fast path can expect the next puzzle and solution, or -1.
func plainColumns(chosen, solution *value) (puzzleColumn, solutionColumn int) {
	switch {
	case chosen == nil || chosen.isSmall:
		return -1, -1
	case solution == nil:
		return chosen.field, -1
	}
	return chosen.field, solution.field
}

// state gives the last record a solution.
func (b *Batch) state(solution *sudoku.Grid) {
	*next(&b.stated) = *solution
	b.records[len(b.records)-1].solution = int32(len(b.stated))
}

// Stated returns the solution that record i states, or nil. It does solve the puzzle.
func (b *Batch) Stated(i int) *sudoku.Grid {
	if n := b.records[i].solution; n > 0 {
		return &b.stated[n-1]
	}
	return nil
}

// StatesAny reports whether any record states a solution.
func (b *Batch) StatesAny() bool { return len(b.stated) > 0 }

// cover notes that text[start:end] is a record, so the text before it is loose.
func (b *Batch) cover(start, end int) {
	if start > b.covered {
		b.loose = append(b.loose, span{int32(b.covered), int32(start)})
	}
	b.covered = max(b.covered, end)
}

// reject makes text[start:end] a bad record.
func (b *Batch) reject(start, end int, f *fault) {
	b.sawCells = b.sawCells || f.format != noPuzzleCause
	if b.cover(start, end); f.isOtherSize && b.File.options.Size != 0 {
		b.OtherSizes++
	} else if !b.File.options.SkipInvalid {
		b.fail(f)
	} else if b.Skipped++; b.FirstSkipped == nil {
		b.FirstSkipped = b.explain(f)
	}
}

// fail reports a fault that cannot be skipped.
func (b *Batch) fail(f *fault) {
	if b.err == nil {
		b.err, b.sawCells = b.explain(f), b.sawCells || f.format != noPuzzleCause
	}
}

// IsBarren reports whether the batch is a whole file with nothing like a puzzle in it.
func (b *Batch) IsBarren() bool {
	if !b.Last || b.start.line > 1+bytes.Count(b.File.header, newline) || b.start.indent > 0 {
		return false
	}
	b.Parse()
	return len(b.records)+b.OtherSizes == 0 && !b.sawCells && (b.err == nil || !new(value).findInProse(b.text))
}

// doubt notes that the bounds of the records are not certain, so that they can be read but not rewritten.
func (b *Batch) doubt(at int, cause string) {
	if b.uncertain == nil {
		b.uncertain = b.explain(faultAt(at, "%s, so records cannot safely be taken out of this file; convert it to CSV or JSON Lines first", cause))
	}
}

func (b *Batch) explain(f *fault) error {
	if b.File.Table != nil {
		return diag.At(b.File.Name, b.rowAt(f.at), 0, f.format, f.args...)
	}
	err := diag.InText(b.File.Name, b.text, f.at, f.format, f.args...)
	if err.Line == 1 {
		err.Column += b.start.indent
	}
	if err.Line += b.start.line - 1; b.File.translated {
		err.Column, err.Excerpt = 0, ""
	}
	return err
}

// Refuse treats puzzle i as a bad record, for a cause that only the caller
// knows. It returns nil if bad records are skipped.
func (b *Batch) Refuse(i int, cause string) error {
	b.Refused++
	b.reject(0, 0, faultAt(int(b.records[i].at), "%s", cause))
	return b.err
}

// ErrorAt returns an error that points at puzzle i.
func (b *Batch) ErrorAt(i int, cause string) error {
	return b.explain(faultAt(int(b.records[i].at), "%s", cause))
}

// A Field is a named value of a record, such as its rating.
type Field = columnar.Field

// AppendLines appends the number of the line on which each puzzle starts.
func (b *Batch) AppendLines(lines []int64) []int64 {
	line, counted := b.start.line, int32(0)
	for _, r := range b.records {
		if b.File.Table != nil {
			lines = append(lines, int64(b.rowAt(int(r.at))))
			continue
		}
		line += bytes.Count(b.text[counted:r.at], newline)
		lines, counted = append(lines, int64(line)), r.at
	}
	return lines
}
