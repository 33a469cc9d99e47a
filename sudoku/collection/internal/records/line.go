package records

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"example.com/hapax/sudoku"
)

// A lineKind is what one line of text is, taken by itself.
type lineKind uint8

const (
	emptyLine  lineKind = iota
	ruleLine            // a border, or any other line without letters or cells
	noteLine            // a title, comment or statistic
	labelLine           // a bare number or date: a title, or the stump of a puzzle
	rowLine             // a row of a grid, or of several side by side
	brokenLine          // cells, but too few or too many for a row
	puzzleLine          // a whole puzzle, or what is left of one
)

// A style is how a file writes its blanks.
type style struct {
	blank       byte // if it is an otherBlank, "---|---|---" may be a row
	spreadsheet bool // an empty field is a blank
}

// A line is valid until the next one is read into it.
type line struct {
	kind       lineKind
	start, end int
	cells      []byte // of a row
	puzzle     sudoku.Grid
	puzzleAt   int
	grids      int    // on a puzzle's line, with the puzzle's own
	fault      *fault // of a broken line or bad puzzle
}

const (
	mostSideBySide = 8
	// A word of this length is a whole puzzle if it has cells enough, and no
	// shorter text has room for one.
	nearlyPuzzle = 60
)

// read makes l the line of text at start.
func (l *line) read(text []byte, start int, style style) {
	l.start, l.end, l.puzzleAt, l.grids, l.fault = start, lineEnd(text, start), start, 1, nil
	content := bytes.TrimRight(text[start:l.end], "\r\n")
	if style.spreadsheet && l.readFields(content) {
		return
	}
	trimmed := bytes.TrimSpace(content)
	switch {
	case len(trimmed) == 0:
		l.kind = emptyLine
		return
	case isComment(trimmed):
		l.kind = noteLine
		return
	}
	content = withoutComment(content)
	var even bool
	l.cells, even = gatherCells(l.cells[:0], content)
	if !even || !l.readCells(text, content, style) {
		l.readWords(text, content)
	}
}

// isComment does not mistake a puzzle whose first cell has become a mark.
func isComment(text []byte) bool {
	if text[0] != '#' && text[0] != '%' && !bytes.HasPrefix(text, []byte("//")) {
		return false
	}
	first := nextWord(text, 1)
	return first.start != 1 || first.longestRun != gridCells-1
}

func withoutComment(content []byte) []byte {
	for i := max(bytes.IndexByte(content, '#'), 0); i > 0 && i < len(content); i++ {
		if content[i] == '#' && cellClasses[content[i-1]] == separator {
			return content[:i]
		}
	}
	return content
}

// readFields reads a row, or a puzzle, that has a cell in each field.
func (l *line) readFields(content []byte) bool {
	i := bytes.IndexAny(content, ",;\t")
	if i < 0 {
		return false
	}
	l.cells = l.cells[:0]
	for field := range bytes.SplitSeq(content, content[i:i+1]) {
		switch field = bytes.Trim(field, ` "`); {
		case len(field) == 0:
			l.cells = append(l.cells, emptyField)
		case len(field) == 1 && cellClasses[field[0]] != separator:
			l.cells = append(l.cells, field[0])
		default:
			return false
		}
	}
	// A spreadsheet pads each row to the width of the longest.
	used := len(bytes.TrimRight(l.cells, string(emptyField)))
	switch {
	case len(l.cells) >= gridCells && used <= gridCells && used > 0:
		l.kind = puzzleLine
		if _, cause := decodeCells(&l.puzzle, l.cells[:gridCells]); cause != "" {
			l.fault = &fault{l.start, cause}
		}
	case len(l.cells) >= 9 && len(l.cells) < nearlyPuzzle && used <= 9:
		l.kind, l.cells = rowLine, l.cells[:9]
	case used == 0:
		l.kind = emptyLine
	default:
		l.kind, l.fault = brokenLine, faultAt(l.start, "found %d fields, expected a row of 9 or a puzzle of 81", len(l.cells))
	}
	return true
}

const emptyField = '.'

// readCells takes a line of evenly spaced cells for a row or puzzle, if it can be one.
func (l *line) readCells(text, content []byte, style style) bool {
	count := len(l.cells)
	if count == 0 || count%9 != 0 {
		return false
	}
	if mark := l.cells[0]; cellClasses[mark] == otherBlank && !hasClue(l.cells) {
		if mark != style.blank || bytes.Count(l.cells, l.cells[:1]) != count || bytes.IndexByte(content, '+') >= 0 {
			return false
		}
	}
	switch {
	case count == gridCells:
		l.kind, l.puzzleAt = puzzleLine, l.start+cellOffset(content, 0)
		l.fault = decode(&l.puzzle, text, l.start, l.start+len(content))
	case count == 9, count <= 9*mostSideBySide && nextWord(content, 0).size() <= 9:
		l.kind = rowLine
	default:
		return false
	}
	return true
}

func hasClue(text []byte) bool {
	for _, char := range text {
		if cellClasses[char] == clue {
			return true
		}
	}
	return false
}

var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\W*(\d{1,7}|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T]\d\d:[\d:]+)?\.?[^\w.]*$`)
})

// readWords tells a puzzle with notes around it, a note, and a damaged puzzle
// apart. In doubt it is a damaged puzzle, since that is never passed in silence.
func (l *line) readWords(text, content []byte) {
	var room [4]word
	grids := room[:0]
	var all, scrap word
	hasWord := false
	text = text[:l.start+len(content)]
	for w := nextWord(text, l.start); w.size() > 0; w = nextWord(text, w.end) {
		switch {
		case w.isGrid():
			grids = append(grids, w)
		case w.isScrap(text):
			scrap = w
		}
		hasWord = hasWord || w.letters >= 2 && w.letters*3 >= w.size()*2
		all.digits, all.dots, all.marks, all.letters = all.digits+w.digits, all.dots+w.dots, all.marks+w.marks, all.letters+w.letters
	}
	const fewestCellsOfRow = 6
	cells := all.digits + all.dots
	switch {
	case len(grids) > 0 && (scrap.size() == 0 || slices.ContainsFunc(grids, word.hasBlanks)):
		l.choosePuzzle(text, grids)
	case scrap.size() > 0:
		l.kind, l.fault = puzzleLine, decode(&l.puzzle, text, scrap.start, scrap.end)
	case hasWord, all.letters > 0 && cells < fewestCellsOfRow:
		l.kind = noteLine
	case all.digits == 0 && (all.dots == 0 || all.marks > all.dots):
		l.kind = ruleLine
	default:
		l.kind, l.fault = brokenLine, l.miscount(text, cells+all.marks+all.letters, all.letters)
		if cells+all.marks >= nearlyPuzzle {
			l.kind = puzzleLine
		} else if !bytes.Contains(content, []byte("..")) && label().Match(content) {
			l.kind = labelLine
		}
	}
}

// miscount says why a line of cells is neither a row nor a puzzle.
func (l *line) miscount(text []byte, cells, letters int) *fault {
	if isRounded(text[l.start:]) {
		return &fault{l.start, roundedCause}
	}
	for i := l.start; letters > 0 && cells == 9; {
		class, size := classify(text[i:])
		if class == letter {
			return faultAt(i, "%q is not a cell", text[i:i+size])
		}
		i += size
	}
	words := 0
	for w := nextWord(text, l.start); w.size() > 0; w = nextWord(text, w.end) {
		words++
	}
	for _, count := range []int{words, cells} {
		for _, side := range []int{16, 25, 12, 6, 4} {
			if count == side || count == side*side {
				return faultAt(l.start, "found %d cells, as in a %d×%d puzzle; only 9×9 is supported", count, side, side)
			}
		}
	}
	if cells == 9 || cells == gridCells {
		return faultAt(l.start, "these %d cells are not evenly spaced, so some may not be cells", cells)
	}
	return faultAt(l.start, "found %d cells, expected a row of 9 or a puzzle of 81", cells)
}

// choosePuzzle takes the only grid on a line, or the only one with blanks.
func (l *line) choosePuzzle(text []byte, grids []word) {
	l.kind, l.grids = puzzleLine, len(grids)
	chosen, open := grids[0], 0
	for _, w := range grids {
		if w.hasBlanks() {
			if open++; open == 1 || w.size() != gridCells {
				chosen = w
			}
		}
	}
	l.puzzleAt = chosen.start
	if l.fault = decode(&l.puzzle, text, chosen.start, chosen.end); l.fault == nil && len(grids) > 1 && open != 1 {
		l.fault = faultAt(grids[1].start, "this line has %d grids, and any could be the puzzle; choose one with --column", len(grids))
	}
}
