package records

import (
	"bytes"

	"example.com/hapax/sudoku"
)

// textFormat is puzzles on lines or drawn as grids, in any mixture, among notes.
type textFormat struct {
	style      style
	spacerRows int // the empty rows after each grid of a spreadsheet

	notes           notePlace
	numberedTitles  bool // a bare number is a title
	solutionsFollow bool // each puzzle's solution comes after it
	solutionsBeside bool // each puzzle's line has its solution too
	allGrids        bool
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
	length := wholeLines(text)
	if length == 0 || !f.linesStandAlone() {
		return length, false
	}
	var last line
	last.read(text, wholeLines(text[:length-1]), f.style)
	return length, last.kind == puzzleLine
}

func (f *textFormat) fields([]byte) []Field { return nil }

func (f *textFormat) parse(b *Batch) int {
	s := scanner{textFormat: f, text: b.text}
	var it item
	start, indent := 0, 0
	for b.err == nil {
		if f.linesStandAlone() && !f.solutionsBeside {
			start = addPlainLines(b, start, indent)
		}
		if !s.next(&it, start) {
			break
		}
		if it.kind == puzzleLine {
			if f.notes == notesBefore {
				it.start = b.covered
			}
			solved := s.takeSequel(&it)
			if b.open && s.exhausted {
				return it.start
			}
			s.exhausted = false
			f.addRecord(b, &it)
			b.Solutions += solved
			indent = it.puzzleAt - start
		} else if b.open && s.exhausted {
			break
		}
		start = it.end
	}
	if b.open && f.notes == notesBefore {
		return b.covered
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
			end = lineEnd(text, start)
			if end <= at+gridCells || end-start-gridCells >= nearlyPuzzle || !isSpacer(text[at+gridCells]) || !isPlainPrefix(text[start:at]) {
				break
			}
		}
		if b.room().UnmarshalText(text[at:at+gridCells]) != nil {
			break
		}
		b.add(start, end, at)
		start = end
	}
	return start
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
	for start := it.end; (s.solutionsFollow || s.notes == notesAfter) && s.next(&next, start); start = next.end {
		if next.kind == puzzleLine {
			if !s.solutionsFollow || solutions > 0 || next.fault != nil || !isFull(&next.puzzle) || len(next.beside) != len(it.beside) {
				break
			}
			if !solves(&next.puzzle, &it.puzzle) {
				it.noteFault(faultAt(next.puzzleAt, "this grid does not solve the puzzle before it, as others here do; --all-grids reads each as a puzzle"))
			}
			solutions, it.end = 1+len(next.beside), next.end
		} else if s.notes == notesAfter || next.kind == emptyLine && next.start == it.end {
			it.end = next.end
		}
	}
	return solutions
}

func (f *textFormat) addRecord(b *Batch, it *item) {
	if f.solutionsBeside && it.fault == nil && it.grids == 1 && isFull(&it.puzzle) {
		it.fault = faultAt(it.puzzleAt, "this line has a solution but no puzzle")
	}
	if it.fault != nil {
		for range 1 + len(it.beside) {
			b.reject(it.start, it.end, it.fault)
		}
		return
	}
	first := len(b.records)
	add := func(puzzle *sudoku.Grid) {
		*b.room() = *puzzle
		b.add(it.start, it.end, it.puzzleAt)
	}
	add(&it.puzzle)
	for i := range it.beside {
		if !f.allGrids && isPair(&b.Puzzles[len(b.Puzzles)-1], &it.beside[i]) {
			b.Solutions++
		} else {
			add(&it.beside[i])
		}
	}
	for i := first; i < len(b.records); i++ {
		b.records[i].sharers = int32(len(b.records) - first)
	}
}
