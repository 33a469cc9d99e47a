package records

import (
	"bytes"

	"example.com/hapax/internal/base/stream"
)

// textFormat is puzzles on lines or drawn as grids, in any mixture, among notes.
type textFormat struct {
	style      style
	spacerRows int // the empty rows after each grid of a spreadsheet

	notes           notePlace
	numberedTitles  bool // a bare number is a title
	solutionsFollow bool // each puzzle's solution comes after it
}

// A notePlace says to which record the notes between two puzzles belong.
type notePlace uint8

const (
	notesLoose  notePlace = iota // to none
	notesBefore                  // they are titles
	notesAfter                   // they are statistics
)

func (f *textFormat) linesStandAlone() bool { return f.notes == notesLoose && !f.solutionsFollow }

func (f *textFormat) cut(text []byte) (int, bool) {
	length := stream.WholeLines(text)
	if length == 0 || !f.linesStandAlone() {
		return length, false
	}
	var last line
	last.read(text, stream.WholeLines(text[:length-1]), &f.style)
	return length, last.kind == puzzleLine
}

func (f *textFormat) fields([]byte, record) []Field { return nil }

// syntax matches what comes before a puzzle on a line that is no record by itself.
var syntax = pattern(`^\s*- |^\s+[\w ]+: |(^\s+|[(\[{<=:].*)["'>]$`)

func (f *textFormat) parse(b *Batch) int {
	s := scanner{textFormat: f, text: b.text}
	var it item
	start, indent := 0, 0
	for b.err == nil {
		if f.linesStandAlone() && len(b.records) > 0 && b.File.size == 9 {
			start = addPlainLines(b, start, indent)
		}
		if !s.next(&it, start) {
			break
		}
		if it.kind == puzzleLine {
			prefix := b.text[start:max(start, it.puzzleAt)]
			if f.notes == notesBefore {
				it.start = b.covered
			}
			solved := s.takeSequel(&it)
			if b.open && s.exhausted {
				return it.start
			}
			s.exhausted = false
			if len(prefix) > 0 && bytes.ContainsAny(prefix, `"'>-:`) && syntax().Match(prefix) {
				b.doubt(it.puzzleAt, "this puzzle is within code or markup")
			} else if f.notes == notesBefore && it.start == start {
				b.doubt(start, "this puzzle has no title, as those before it have")
			}
			f.addRecord(b, &it)
			b.Solutions, indent = b.Solutions+solved, len(prefix)
		} else if b.open && s.exhausted {
			break
		}
		start = it.end
	}
	if b.open && f.notes == notesBefore {
		return b.covered
	} else if f.notes == notesBefore && len(bytes.TrimSpace(b.text[b.covered:])) > 0 {
		b.doubt(b.covered, "with a note after the last puzzle, each note could belong to the puzzle above it or below")
	}
	return start
}

// addPlainLines is the fast path. It adds the lines from start on that have a
// puzzle at the given indent and little else, and returns where they end.
func addPlainLines(b *Batch, start, indent int) int {
	text := b.text
	for indent < nearlyPuzzle && start+indent+gridCells < len(text) {
		at := start + indent
		end := at + gridCells + 1
		if indent > 0 || text[end-1] != '\n' {
			end = stream.LineEnd(text, start)
			if end <= at+gridCells || !isSpacer(text[at+gridCells]) || !isPlainPrefix(text[start:at]) {
				break
			} else if end-start-gridCells >= nearlyPuzzle {
				if !addSolvedLine(b, start, at, end) {
					break
				}
				start = end
				continue
			}
		}
		if !readCells(next(&b.Puzzles), text[at:]) {
			b.Puzzles = b.Puzzles[:len(b.Puzzles)-1]
			break
		}
		b.add(start, end, at, 0)
		start = end
	}
	return start
}

// addSolvedLine is the fast path for a line that has its solution too: next to the puzzle, or last.
func addSolvedLine(b *Batch, start, at, end int) bool {
	rest := bytes.TrimRight(b.text[at+gridCells:end], "\r\n")
	if len(rest) <= gridCells || end-start-2*gridCells >= nearlyPuzzle || bytes.IndexByte(rest[:len(rest)-gridCells], '#') >= 0 {
		return false
	}
	for _, from := range [...]int{len(rest) - gridCells, 1} {
		isWord := isSpacer(rest[from-1]) && (from+gridCells == len(rest) || isSpacer(rest[from+gridCells]))
		if isWord && b.addPlain(start, end, 0, b.text[at:], rest[from:]) {
			b.records[len(b.records)-1].at = int32(at)
			return true
		}
	}
	return false
}

func isSpacer(char byte) bool {
	return char == ' ' || char == '\n' || char == '\r' || char == '\t' || char == ',' || char == ';'
}

// isPlainPrefix reports whether the text before a puzzle is sure not to make it a comment.
func isPlainPrefix(prefix []byte) bool {
	return len(prefix) == 0 || prefix[0] >= '0' && isSpacer(prefix[len(prefix)-1]) && bytes.IndexByte(prefix, '#') < 0
}

// takeSequel extends a puzzle's item over its solution and statistics, and
// returns the number of solutions that it took.
func (s *scanner) takeSequel(it *item) (solutions int) {
	var next item
	// A saved game shows its puzzle again, as the player left it.
	if bytes.HasPrefix(s.text[it.end:], []byte("[State]")) && s.next(&next, stream.LineEnd(s.text, it.end)) && extends(&next.puzzle, &it.puzzle) && next.kind == puzzleLine {
		it.end = next.end
	}
	for start := it.end; (s.solutionsFollow || s.notes == notesAfter) && s.next(&next, start); start = next.end {
		if next.kind == puzzleLine {
			if !s.solutionsFollow || solutions > 0 || next.fault != nil || !isFull(&next.puzzle) || len(next.beside) != len(it.beside) {
				break
			}
			if !solves(&next.puzzle, &it.puzzle) {
				it.noteFault(faultAt(next.puzzleAt, "this grid does not solve the puzzle before it, as others here do; %v reads each as a puzzle", allGridsOption))
			}
			solutions, it.end, it.solution = 1+len(next.beside), next.end, new(next.puzzle)
		} else if s.notes == notesAfter || next.kind == emptyLine && next.start == it.end {
			it.end = next.end
		}
	}
	return solutions
}

func (f *textFormat) addRecord(b *Batch, it *item) {
	if it.fault != nil {
		for range 1 + len(it.beside) {
			b.reject(it.start, it.end, it.fault)
		}
		return
	}
	if !b.admit(it.start, it.end, it.puzzleAt, it.puzzle.Size()) {
		return
	}
	first := len(b.records)
	b.addPuzzle(it.start, it.end, it.puzzleAt, 0, &it.puzzle, it.solution)
	for i := range it.beside {
		if !b.File.options.AllGrids && isPair(&b.Puzzles[len(b.Puzzles)-1], &it.beside[i]) {
			b.state(&it.beside[i])
			b.Solutions++
		} else {
			b.addPuzzle(it.start, it.end, it.puzzleAt, 0, &it.beside[i], nil)
		}
	}
	for i := first; i < len(b.records); i++ {
		b.records[i].sharers = int32(len(b.records) - first)
	}
}
