package records

import (
	"bytes"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
)

// Text is stale if it describes a record's puzzle in a way that a Disguiser cannot rewrite,
// so that it would be false of each copy: a hint, a model's reasoning, or a grid with spaces for blanks.

const staleCause = "this record %s, which would not fit its disguised copies; remove that field, or give %v to copy it as it is"

// A staleCheck looks at what is left of each record without the grids that will be rewritten.
type staleCheck struct {
	rest, digits    []byte
	names, previous []byte // the cells that this record names, and the one before it
	hasPrevious     bool
}

// find returns what is stale in a record, or nil.
func (c *staleCheck) find(text []byte, spellings []spelling, grids []*sudoku.Grid) *fault {
	stale := func(what string) *fault { return faultAt(0, staleCause, what, diag.Option{Field: "AllowStale"}) }
	c.digits, c.names, c.previous = c.digits[:0], c.previous[:0], c.names
	const minNameBytes = len("r1c1")
	if len(text) >= len(spellings)*gridCells+minNameBytes || grids[0].Size() < 9 {
		c.scan(c.without(text, spellings))
	}
	// A few cells that every record names alike are an example in the instructions.
	const maxExamples = 8
	if len(c.names) > 2*maxExamples {
		return stale("names cells by row and column")
	} else if c.hasPrevious && !bytes.Equal(c.names, c.previous) {
		return stale("or the one before it names cells by row and column")
	}
	if c.hasPrevious = true; slices.ContainsFunc(grids, c.hasCluesOf) {
		return stale("has a grid with no character for a blank")
	}
	return nil
}

// without returns text with a zero byte in the place of each spelled cell.
func (c *staleCheck) without(text []byte, spellings []spelling) []byte {
	c.rest = append(c.rest[:0], text...)
	for _, s := range spellings {
		if s.offsets == nil {
			clear(c.rest[s.start:][:gridCells])
		}
		for _, at := range s.offsets {
			c.rest[at] = 0
		}
	}
	return c.rest
}

// scan collects the digits from 1 to 9, and the pairs of digits that name a cell.
func (c *staleCheck) scan(text []byte) {
	previous := -1
	for i, char := range text {
		if char-'0' > 9 {
			continue
		} else if char != '0' {
			c.digits = append(c.digits, char)
		}
		if previous >= 0 && i > previous+1 && namesCell(text[:previous], text[previous+1:i]) {
			c.names = append(c.names, text[previous], char)
		}
		previous = i
	}
}

// namesCell looks at the text before and between two digits, for "(5, 8", "[5, 8", "r5c8" or "row 5, column 8".
func namesCell(before, between []byte) bool {
	before, between = bytes.TrimRight(before, jsonSpace), bytes.TrimSpace(between)
	if len(before) == 0 {
		return false
	}
	switch word := bytes.TrimLeft(between, ", "); before[len(before)-1] {
	case '(', '[':
		return string(between) == ","
	case 'r', 'R':
		return bytes.EqualFold(word, []byte("c"))
	case 'w', 'W':
		return bytes.EqualFold(word, []byte("col")) || bytes.EqualFold(word, []byte("column"))
	}
	return false
}

// hasCluesOf reports whether the digits have all of a grid's clues, in order.
func (c *staleCheck) hasCluesOf(g *sudoku.Grid) bool {
	const minEvidence = 8 // fewer clues are met by chance
	if len(c.digits) < minEvidence {
		return false
	}
	var room [gridCells]byte
	cells, _ := g.AppendText(room[:0])
	clues := slices.DeleteFunc(cells, func(cell byte) bool { return !isClue(cell) })
	return len(clues) >= minEvidence && bytes.Contains(c.digits, clues)
}
