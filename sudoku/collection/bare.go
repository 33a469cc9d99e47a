package collection

import (
	"context"
	"io"

	"example.com/hapax/internal/base/stream"
)

// HasOnlyPuzzles reports whether a file has no letter or digit but its puzzles' clues and blanks.
// A list of those puzzles then loses no note, column or solution of it.
func HasOnlyPuzzles(ctx context.Context, name string) (bool, error) {
	var clues int64
	in := Input{Files: []File{{Name: name}}}
	if _, err := Read(ctx, in, func(r Record) error { clues += int64(r.Puzzle.Clues()); return nil }); err != nil {
		return false, ctx.Err() // it needs options to be read, so it has more
	}
	file, err := stream.Open(ctx, name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	var count contentCounter
	_, err = io.Copy(&count, file)
	return int64(count) == clues, err
}

// A contentCounter counts the bytes that are neither a blank nor punctuation.
type contentCounter int64

func (n *contentCounter) Write(text []byte) (int, error) {
	for _, b := range text {
		if lower := b | 0x20; '1' <= b && b <= '9' || 'a' <= lower && lower <= 'z' && lower != 'x' || b >= 0x80 {
			*n++
		}
	}
	return len(text), nil
}
