package records

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/hapax/internal/base/stream"
)

const plainKind = "puzzles on lines or in grids"

// sampleSize is how many lines or puzzles show a text's habits.
const sampleSize = 64

// recognizeText learns a text's habits from its first puzzles. If it has seen
// none, it returns false, unless this is the last chance.
func (f *File) recognizeText(head []byte, lastChance bool) bool {
	format, entries := sampleAsSize(head, cmp.Or(f.options.Size, 9), f.options.Size != 0)
	for _, size := range []int{4, 6, 9} {
		if showsSize(entries, format.style.size) {
			break
		} else if other, found := sampleAsSize(head, size, size < 9); showsSize(found, size) {
			format, entries = other, found
		}
	}
	if len(entries) == 0 && !lastChance {
		return false
	} else if f.format, f.kind = format, plainKind; len(entries) == 0 {
		return true
	}
	if format.solutionsFollow = !f.options.AllGrids && solutionsFollow(head, entries); format.solutionsFollow {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.fault == nil && isFull(&e.puzzle) })
	}
	first := entries[0]
	start := first.start
	format.notes = placeOfNotes(head, entries)
	if format.notes == notesBefore {
		start = first.notes[max(len(first.notes)-len(entries[1].notes), 0)].start
	}
	format.numberedTitles = format.notes == notesBefore && slices.ContainsFunc(first.notes, func(note item) bool { return note.kind == labelLine })

	f.header = bytes.Clone(head[:start])
	if format.solutionsFollow {
		f.kind = "puzzles each followed by its solution"
	} else if format.style.isSpreadsheet() {
		f.kind = "a cell in each field"
	}
	return true
}

// showsSize reports whether a sample has a whole puzzle of a size. Under 9×9 a few cells may be anything.
func showsSize(entries []entry, size int) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.size == size || e.fault == nil && e.puzzle.Size() == size })
}

// sampleAsSize reads a text's first puzzles, on the assumption that those drawn have a size.
func sampleAsSize(head []byte, size int, hasSmall bool) (*textFormat, []entry) {
	format := &textFormat{style: styleOf(head, size), numberedTitles: true}
	format.style.size, format.style.hasSmall = size, hasSmall
	from := func(start int) (entries []entry, faults int) {
		if format.style.isSpreadsheet() {
			start = format.findSpacerRows(head, start)
		}
		entries, _ = format.sample(head, start)
		for _, e := range entries {
			if e.fault != nil {
				faults++
			}
		}
		return entries, faults
	}
	// The header that pandas gives a grid, "0,1,2,3", could be its first row. The rows below show which it is.
	if index, count := pandasColumns(head[:stream.LineEnd(head, 0)]); index == 0 && count == size {
		_, faults := from(0)
		if below, fewer := from(stream.LineEnd(head, 0)); fewer < faults && len(below) > 0 {
			return format, below
		}
	}
	entries, _ := from(0)
	return format, entries
}

// styleOf finds how the first few lines write a blank.
func styleOf(head []byte, size int) (style style) {
	for n, start, end := 0, 0, 0; n < sampleSize && start < len(head); start = end {
		end = stream.LineEnd(head, start)
		content := bytes.TrimRight(head[start:end], "\r\n")
		if isComment(content) || countCells(content) == 0 {
			continue
		}
		if index, count := pandasColumns(content); size < 9 && (count == size*size || count == size && index == 1) {
			style.header, style.indexColumns = bytes.Clone(content), index
			return style
		} else if sheet, ok := spreadsheetStyle(content); ok && size == 9 {
			return sheet
		}
		n, style.blank = n+1, cmp.Or(style.blank, blankOf(content, size))
	}
	return style
}

// An entry is a puzzle of the sample, with the notes before it.
type entry struct {
	item
	notes []item
}

// sample returns the first puzzles from start on, and the notes after them.
func (f *textFormat) sample(head []byte, start int) (entries []entry, notes []item) {
	s := scanner{textFormat: f, text: head}
	var it item
	for ; len(entries) < sampleSize/2 && s.next(&it, start); start = it.end {
		switch it.kind {
		case puzzleLine:
			entries, notes = append(entries, entry{it, notes}), nil
		case noteLine, labelLine:
			notes = append(notes, it)
		}
	}
	return entries, notes
}

// solutionsFollow reports whether most puzzles are followed by their solutions,
// and most full grids are those. One such pair in a list may be chance.
func solutionsFollow(head []byte, entries []entry) bool {
	var puzzles, fullGrids, pairs int
	for i, e := range entries {
		switch {
		case e.fault != nil:
		case isFull(&e.puzzle):
			fullGrids++
			if i > 0 && entries[i-1].fault == nil && isPair(&entries[i-1].puzzle, &e.puzzle) {
				pairs++
			}
		case !startsWithAny(head[e.end:], "Puzzle has no solution", "Puzzle is not possible"):
			puzzles++
		}
	}
	return 2*pairs > puzzles && 2*pairs > fullGrids
}

// placeOfNotes gives notes to records only if every record has some.
func placeOfNotes(head []byte, entries []entry) notePlace {
	if len(entries) < 2 || slices.ContainsFunc(entries[1:], func(e entry) bool { return len(e.notes) == 0 }) {
		return notesLoose
	}
	between := head[entries[1].notes[0].start:]
	if len(entries[0].notes) == 0 || startsWithAny(between, qqwingNotes...) {
		return notesAfter
	}
	return notesBefore
}

// qqwingNotes are how the notes after qqwing's puzzles can start.
var qqwingNotes = []string{"Number of ", "The solution ", "There are ", "Time: ", "1. Round: ", "Puzzle has ", "Puzzle is "}

func startsWithAny(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}
