package collection

import (
	"slices"
	"strconv"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/minlex"
)

// A textScratch is what one core needs to make a line of text for each puzzle of a batch.
type textScratch struct {
	solveScratch
	search    minlex.Search // for forms without their transforms
	text      []byte
	keep      []bool
	isKeeping bool
}

const lineBytes = len(sudoku.Grid{}) + 1

func (s *textScratch) begin(b *records.Batch) {
	s.text, s.keep = slices.Grow(s.text[:0], len(b.Puzzles)*lineBytes), keepAll(s.keep, len(b.Puzzles))
}

func keepAll(keep []bool, n int) []bool {
	keep = resize(keep, n)
	for i := range keep {
		keep[i] = true
	}
	return keep
}

// disposable returns the puzzles in a slice that may be overwritten. Working in place touches less memory.
func (s *textScratch) disposable(b *records.Batch) []sudoku.Grid {
	if !s.isKeeping {
		return b.Puzzles
	}
	s.solutions = append(s.solutions[:0], b.Puzzles...)
	return s.solutions
}

func isSmall(g *sudoku.Grid) bool { return g[len(g)-1] == sudoku.Outside }

// addLine spares a 9×9 grid the copy that its AppendText would make.
func (s *textScratch) addLine(g *sudoku.Grid) {
	if isSmall(g) {
		s.text, _ = g.AppendText(s.text)
		s.text = append(s.text, '\n')
		return
	}
	start := len(s.text)
	s.text = slices.Grow(s.text, lineBytes)[:start+lineBytes]
	cells.Encode((*[81]byte)(s.text[start:]), (*[81]uint8)(g))
	s.text[start+lineBytes-1] = '\n'
}

func (s *textScratch) addNumber(n int) {
	s.text = append(strconv.AppendInt(s.text, int64(n), 10), '\n')
}
