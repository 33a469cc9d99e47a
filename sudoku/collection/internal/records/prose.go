package records

import (
	"bytes"

	"example.com/hapax/sudoku/internal/small"
)

// findInProse looks for a grid among words, as in a prompt. Of several different ones, none is taken.
func (v *value) findInProse(text []byte) bool {
	cells := countCells(text)
	if cells < minGridBytes || cells < nearlyPuzzle && !bytes.ContainsAny(text, " \n<{") {
		return false
	}
	search := proseSearch{value: v}
	if text = search.takeLists(text); bytes.Contains(text, []byte("ow 2:")) {
		text = rowLabel().ReplaceAll(text, nil)
	}
	// A colon, tag or brace ends a line, as in "Solve this: 5 3 . . 7" and "<answer>5 3 4 6 7".
	text = bytes.ReplaceAll(text, []byte(": "), newline)
	for i, char := range text {
		if char == '<' || char == '>' || char == '{' || char == '}' {
			text[i] = '\n'
		}
	}
	if cells >= nearlyPuzzle {
		search.scan(text, 9)
	}
	if (!search.found || v.isSmall) && bytes.ContainsAny(text, " \n") {
		for _, size := range smallSizes {
			search.scan(text, size)
		}
	}
	v.content = inProse
	return search.found
}

var rowLabel = pattern(`(?m)^[ \t]*[Rr]ow \d:`)

const severalGridsCause = "this text has several grids, and any could be the puzzle"

type proseSearch struct {
	*value
	found bool
}

func (s *proseSearch) note(it *item) {
	switch isSmall := it.size == 4 || it.size == 6; {
	case s.found && isSmall && !s.isSmall:
	case it.fault != nil && it.fault.format == severalFieldsCause:
		s.fault, s.isSmall = faultAt(s.at, severalGridsCause), isSmall
	case it.fault != nil:
		s.fault, s.isSmall = faultAt(s.at, it.fault.format, it.fault.args...), isSmall
	case !s.found || s.isSmall && !isSmall:
		s.grid, s.isSmall, s.fault = it.puzzle, isSmall, nil
	case it.puzzle != s.grid && !solves(&it.puzzle, &s.grid):
		s.fault = faultAt(s.at, severalGridsCause)
	}
	s.found = true
}

// takeLists reads the grids that are written as lists, and returns the rest of the text.
func (s *proseSearch) takeLists(text []byte) (rest []byte) {
	for {
		start := bytes.IndexByte(text, '[')
		if start < 0 {
			return append(rest, text...)
		}
		list := readList(nil, text[start:])
		if len(list.cells) != gridCells && !list.isSmall() || list.isCoordinates() {
			rest, text = append(rest, text[:start+1]...), text[start+1:]
			continue
		}
		it := item{size: small.SideOf(len(list.cells))}
		it.fault = list.decode(&it.puzzle, 0)
		s.note(&it)
		rest, text = append(append(rest, text[:start]...), '\n'), text[start+list.length:]
	}
}

// scan reads the lines and drawn grids of one size. A few stray cells are just words.
func (s *proseSearch) scan(text []byte, size int) {
	format := textFormat{style: style{size: size, hasSmall: size < 9}}
	for line := range bytes.Lines(text) {
		if format.style.blank == 0 {
			format.style.blank = blankOf(line, size)
		}
	}
	lines := scanner{textFormat: &format, text: text}
	for it := new(item); lines.next(it, it.end); {
		if it.kind == puzzleLine && (size < 9 && it.size == size || size == 9 && (it.fault == nil || countCells(text[it.start:it.end]) >= nearlyPuzzle)) {
			s.note(it)
		}
	}
}
