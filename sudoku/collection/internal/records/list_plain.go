package records

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"
)

// Programs write a 9×9 list of digits in one of a few ways, with every character in a known
// place. Such a plain list is recognised eight bytes at a time, by comparing it with a template.

// A listTemplate is a plain list with 0 for every cell.
type listTemplate struct {
	length int
	words  []templateWord
	places [gridCells]uint16
	rows   int
}

// A templateWord is eight bytes of a template. Its slack has, for each, 127 less the most by which it may differ.
type templateWord struct {
	at          int
	text, slack uint64
}

var listTemplates = sync.OnceValue(func() (templates []listTemplate) {
	for _, comma := range []string{",", ", "} {
		list := func(entry string, count int) string { return "[" + strings.Repeat(entry+comma, count-1) + entry + "]" }
		templates = append(templates, newListTemplate(list(list("0", 9), 9), 9), newListTemplate(list("0", gridCells), 0))
	}
	return templates
})

func newListTemplate(text string, rows int) listTemplate {
	t, slack, cell := listTemplate{length: len(text), rows: rows}, bytes.Repeat([]byte{127}, len(text)), 0
	for i, char := range text {
		if char == '0' {
			slack[i], t.places[cell], cell = 127-9, uint16(i), cell+1
		}
	}
	for at := 0; at < len(text); at += 8 {
		at = min(at, len(text)-8)
		t.words = append(t.words, templateWord{at, binary.LittleEndian.Uint64([]byte(text[at:])), binary.LittleEndian.Uint64(slack[at:])})
	}
	return t
}

// plainListAt returns the template of the plain list that starts a text, or nil.
func plainListAt(text []byte) *listTemplate {
	templates := listTemplates()
	for i := range templates {
		if templates[i].matches(text) {
			return &templates[i]
		}
	}
	return nil
}

func (t *listTemplate) matches(text []byte) bool {
	if len(text) < t.length {
		return false
	}
	for _, word := range t.words {
		if difference := binary.LittleEndian.Uint64(text[word.at:]) ^ word.text; (difference|(difference+word.slack))&highBits != 0 {
			return false
		}
	}
	return true
}

func (t *listTemplate) read(cells, text []byte) cellList {
	cells = append(cells, make([]byte, gridCells)...)
	added := (*[gridCells]byte)(cells[len(cells)-gridCells:])
	for i, place := range &t.places {
		added[i] = text[place]
	}
	return cellList{cells: cells, length: t.length, rows: t.rows}
}

var spaces = strings.Repeat(" ", 4*gridCells)

// emptyPlainLists puts spaces within the plain lists of a copy of some JSON, which spares the
// tokenizer their cells. The copy stays just as valid as the JSON, even if a list is within a string.
func emptyPlainLists(text []byte) {
	for start := bytes.IndexByte(text, '['); start >= 0; start = bytes.IndexByte(text, '[') {
		length := 1
		if t := plainListAt(text[start:]); t != nil {
			length = t.length
			copy(text[start+1:start+length-1], spaces)
		}
		text = text[start+length:]
	}
}
