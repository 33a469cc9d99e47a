package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/hapax/internal/base/columnar"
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
	name         string
	header, file []byte // together, a file of the puzzles that were taken
	size         int    // of those puzzles
	indexes      []int  // of those puzzles
	items        int

	skipped      int
	firstSkipped error
}

// read takes the items that are valid, and that check, if it is not nil, does not refuse.
func (a readingArgs) read(ctx context.Context, arg puzzlesArg, data []byte, check func(sudoku.Grid) error) (*puzzleList, error) {
	if !slices.Contains([]int{0, 4, 6, 9}, a.Size) {
		return nil, diag.Errorf("%v must be 4, 6 or 9", diag.Option{Field: "Size"})
	}
	if arg.Cells == len(sudoku.Grid{}) && !a.SkipInvalid && a.Size == 0 {
		return wholeArray(arg.Name, data), nil
	}
	l := &puzzleList{name: arg.Name, size: a.Size, file: make([]byte, 0, len(data)+len(data)/16)}
	for puzzle, err := range arg.parse(ctx, data) {
		index := l.items
		if l.items++; (err != nil || index%4096 == 0) && ctx.Err() != nil {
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
			l.file, _ = puzzle.AppendText(l.file)
			l.file, l.indexes, l.size = append(l.file, '\n'), append(l.indexes, index), puzzle.Size()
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

// wholeArray takes every 9×9 grid of an array, as a .npy file that is checked while it is read, on all cores.
func wholeArray(name string, cells []byte) *puzzleList {
	l := &puzzleList{name: name, file: cells, size: 9, items: len(cells) / len(sudoku.Grid{})}
	l.header, l.indexes = columnar.BytesOfShape(9, 9).Header(int64(l.items)), make([]int, l.items)
	for i := range l.indexes {
		l.indexes[i] = i
	}
	return l
}

// input returns the puzzles as a collection. It has no file if there are none, since an empty file is an error.
func (l *puzzleList) input() collection.Input {
	in := collection.Input{AllGrids: true}
	if len(l.file) > 0 {
		in.Files = []collection.File{{Name: l.name, Text: io.MultiReader(bytes.NewReader(l.header), bytes.NewReader(l.file))}}
	}
	return in
}

// has reports whether an item's puzzle was taken.
func (l *puzzleList) has(item int) bool {
	if len(l.indexes) == l.items {
		return true
	}
	_, found := slices.BinarySearch(l.indexes, item)
	return found
}

// fillGaps gives the file a blank puzzle in the place of each item that was left out.
func (l *puzzleList) fillGaps() {
	if len(l.indexes) == l.items || len(l.indexes) == 0 {
		return
	}
	blank := append(bytes.Repeat([]byte("."), l.size*l.size), '\n')
	filled := bytes.Repeat(blank, l.items)
	for n, item := range l.indexes {
		copy(filled[item*len(blank):], l.file[n*len(blank):][:len(blank)])
	}
	l.file = filled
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
