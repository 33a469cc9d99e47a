package bridge

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
)

// An answerWriter takes whole lines of answers, and encodes them for Python in step with
// the items. An item that was left out is answered as if by an empty line.
type answerWriter struct {
	question
	list  *puzzleList
	cells int // in each grid of Python's array; 0 for strings

	answers        []byte
	lines, encoded int
}

func (w *answerWriter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		item, nth := w.lines/w.copies, w.lines%w.copies
		if w.lines++; !w.byPlace {
			item = w.list.indexes[item]
		} else if !w.list.has(item) {
			continue
		}
		w.skipTo(item*w.copies + nth)
		w.add(line[:len(line)-1])
	}
	return len(text), nil
}

func (w *answerWriter) skipTo(answer int) {
	for w.encoded < answer {
		w.add(nil)
	}
}

func (w *answerWriter) add(line []byte) {
	w.answers, w.encoded = w.encode(w.answers, line, w.cells), w.encoded+1
}

// An encoder appends an answer as Python gets it.
type encoder func(answers, line []byte, cells int) []byte

// asGrid gives a line for a string. For an array it gives a byte a cell, and zeros if the line is no grid.
func asGrid(answers, line []byte, cells int) []byte {
	switch {
	case cells == 0:
		return append(append(answers, line...), '\n')
	case len(line) != cells:
		return append(answers, make([]byte, cells)...)
	}
	// Eight cells at a time: a digit's character has bit 4 set, and '.' has not.
	const lowBits = 0x0101010101010101
	answers = slices.Grow(answers, cells)
	for ; len(line) >= 8; line = line[8:] {
		chars := binary.LittleEndian.Uint64(line)
		answers = binary.LittleEndian.AppendUint64(answers, chars&(chars>>4&lowBits*0xf))
	}
	for _, char := range line {
		answers = append(answers, max(char, '0')-'0')
	}
	return answers
}

// asCount gives a number, which is -1 if the line has none.
func asCount(answers, line []byte, _ int) []byte {
	count, err := strconv.Atoi(string(line))
	if err != nil {
		count = -1
	}
	return appendNumber(answers, count)
}

func appendNumber(numbers []byte, n int) []byte {
	return binary.LittleEndian.AppendUint64(numbers, uint64(n))
}
