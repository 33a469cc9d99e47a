package bridge

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

// This file reads each of Python's items as one puzzle.

// parse yields each item as a grid, which is reused, or else its fault.
func (arg puzzlesArg) parse(ctx context.Context, data []byte) iter.Seq2[*sudoku.Grid, error] {
	if arg.Cells == 0 {
		return parseStrings(ctx, data)
	}
	return func(yield func(*sudoku.Grid, error) bool) {
		var puzzle sudoku.Grid
		for cells := range slices.Chunk(data, arg.Cells) {
			if !yield(&puzzle, parseCells(&puzzle, cells)) {
				return
			}
		}
	}
}

// parseCells reads 16, 36 or 81 digits, with 0 for a blank. It turns them into text in place.
func parseCells(puzzle *sudoku.Grid, cells []byte) error {
	for i, digit := range cells {
		if digit > 9 {
			return fmt.Errorf("cell %d is not a digit from 0 to 9", i+1)
		}
		cells[i] += '0'
	}
	return puzzle.UnmarshalText(cells)
}

// parseStrings takes a plain string as it is. At the first with another spelling, it has
// the file readers do a batch, since starting them takes far longer than reading a puzzle.
func parseStrings(ctx context.Context, data []byte) iter.Seq2[*sudoku.Grid, error] {
	return func(yield func(*sudoku.Grid, error) bool) {
		var puzzle sudoku.Grid
		var ahead [][]sudoku.Grid // what was found in this item, and in those after it
		for len(data) > 0 {
			text, rest := nextString(data)
			err := puzzle.UnmarshalText(text)
			if err != nil && len(bytes.Trim(text, ".0123456789")) > 0 {
				if len(ahead) == 0 {
					ahead = readBatch(ctx, data)
				}
				if err = nil; len(ahead[0]) == 1 {
					puzzle = ahead[0][0]
				} else {
					puzzle, err = collection.ReadOne(ctx, textInput(text)) // which names any fault
				}
			}
			if data, ahead = rest, ahead[min(1, len(ahead)):]; !yield(&puzzle, err) {
				return
			}
		}
	}
}

func nextString(data []byte) (text, rest []byte) {
	text, rest, _ = bytes.Cut(data, []byte{0})
	return bytes.TrimSpace(text), rest
}

// readBatch returns the puzzles that it finds in each of the first strings, by reading those as JSON Lines.
func readBatch(ctx context.Context, data []byte) [][]sudoku.Grid {
	const batchSize = 4096
	var lines, text []byte
	count := 0
	for ; count < batchSize && len(data) > 0; count++ {
		text, data = nextString(data)
		lines, _ = jsontext.AppendQuote(append(lines, `{"puzzle":`...), text)
		lines = append(lines, "}\n"...)
	}
	found, in := make([][]sudoku.Grid, count), textInput(lines)
	in.SkipInvalid, in.AllGrids = true, true
	// Any string that this leaves out is read again by itself.
	collection.Read(ctx, in, func(r collection.Record) error {
		found[r.Line-1] = append(found[r.Line-1], r.Puzzle)
		return nil
	})
	return found
}

func textInput(text []byte) collection.Input {
	return collection.Input{Files: []collection.File{{Name: "item", Text: bytes.NewReader(text)}}, Threads: 1}
}
