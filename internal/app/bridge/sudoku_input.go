package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

// A puzzlesArg describes a buffer of puzzles: strings with a zero byte after each, or a byte for each cell.
type puzzlesArg struct {
	Name  string // of the argument
	Cells int    // in each puzzle; 0 for strings
}

// readingArgs are the keywords of every request.
type readingArgs struct {
	Puzzles     puzzlesArg
	SkipInvalid bool
	Size        int
}

// A puzzleList holds Python's items, each read as exactly one puzzle, so that answers can
// be given by index. Read as one file, an item could pass for a title or for a solution.
type puzzleList struct {
	name    string
	lines   []byte // the puzzles that were taken, as a plain file
	size    int    // of those puzzles
	indexes []int  // of those puzzles
	items   int

	skipped      int
	firstSkipped error
}

// read takes the items that are valid, and that check, if it is not nil, does not refuse.
func (a readingArgs) read(ctx context.Context, arg puzzlesArg, data []byte, check func(sudoku.Grid) error) (*puzzleList, error) {
	if !slices.Contains([]int{0, 4, 6, 9}, a.Size) {
		return nil, diag.Errorf("%v must be 4, 6 or 9", diag.Option{Field: "Size"})
	}
	l := &puzzleList{name: arg.Name, size: a.Size, lines: make([]byte, 0, len(data)+len(data)/16)}
	for puzzle, err := range arg.parse(ctx, data) {
		index := l.items
		if l.items++; index%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if size := puzzle.Size(); err == nil && l.size != 0 && size != l.size {
			if a.Size != 0 {
				continue
			}
			return nil, faultOfItem(l.name, index, diag.Errorf("this puzzle is %d×%[1]d, and the first is %d×%[2]d; take one size at a time, with %v", size, l.size, diag.Option{Field: "Size"}))
		}
		if err == nil && check != nil {
			err = check(*puzzle)
		}
		switch {
		case err == nil:
			l.lines, _ = puzzle.AppendText(l.lines)
			l.lines, l.indexes, l.size = append(l.lines, '\n'), append(l.indexes, index), puzzle.Size()
		case !a.SkipInvalid:
			return nil, faultOfItem(l.name, index, err)
		default:
			if l.skipped++; l.skipped == 1 {
				l.firstSkipped = faultOfItem(l.name, index, err)
			}
		}
	}
	return l, nil
}

// parse yields each item as a grid, which is reused, or its fault.
func (arg puzzlesArg) parse(ctx context.Context, data []byte) iter.Seq2[*sudoku.Grid, error] {
	return func(yield func(*sudoku.Grid, error) bool) {
		var puzzle sudoku.Grid
		for len(data) > 0 {
			var item []byte
			var err error
			if arg.Cells > 0 {
				item, data = data[:arg.Cells], data[arg.Cells:]
				err = parseCells(&puzzle, item)
			} else {
				item, data, _ = bytes.Cut(data, []byte{0})
				err = parseText(ctx, &puzzle, item)
			}
			if !yield(&puzzle, err) {
				return
			}
		}
	}
}

// parseCells reads 16, 36 or 81 digits, with 0 for a blank.
func parseCells(puzzle *sudoku.Grid, cells []byte) error {
	if len(cells) == len(puzzle) {
		if *puzzle = sudoku.Grid(cells); puzzle.Size() == 9 && puzzle.Validate() == nil {
			return nil
		}
	}
	for i, digit := range cells {
		if digit > 9 {
			return fmt.Errorf("the cell at index %d is not a digit, or 0 for a blank", i)
		}
		cells[i] += '0'
	}
	return puzzle.UnmarshalText(cells)
}

// parseText reads plain cells or else, far more slowly, any spelling that a file may have.
func parseText(ctx context.Context, puzzle *sudoku.Grid, text []byte) error {
	text = bytes.TrimSpace(text)
	plain := puzzle.UnmarshalText(text)
	if plain == nil || len(bytes.Trim(text, ".0123456789")) == 0 {
		return plain
	}
	var err error
	*puzzle, err = collection.ReadOne(ctx, collection.Input{Files: []collection.File{{Name: "item", Text: bytes.NewReader(text)}}, Threads: 1})
	return err
}

// input returns the puzzles as a collection. It has no file if there are none, since an empty file is an error.
func (l *puzzleList) input() collection.Input {
	in := collection.Input{AllGrids: true}
	if len(l.lines) > 0 {
		in.Files = []collection.File{{Name: l.name, Text: bytes.NewReader(l.lines)}}
	}
	return in
}

// warnings says what the lists had that was passed over.
func warnings(lists ...*puzzleList) (notes []string) {
	for _, l := range lists {
		if l.skipped > 0 {
			first, _, _ := strings.Cut(diag.Spell(l.firstSkipped, asKeyword), "\n")
			notes = append(notes, fmt.Sprintf("skipped %s, such as %s", phrase.Counted(l.skipped, "bad record"), first))
		}
	}
	return notes
}

// locate names the item in a fault that was found in the list's input.
func (l *puzzleList) locate(err error) error {
	if at, ok := errors.AsType[*diag.Error](err); ok && at.File == l.name && at.Line > 0 {
		return faultOfItem(l.name, l.indexes[at.Line-1], at)
	}
	return err
}
