package records

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku"
)

// A Writer passes chosen records through untouched, with the text that belongs
// to none. Several files become one, with the first one's header and footer.
type Writer struct {
	out io.Writer
	err error

	first, current *File
	empty          *File // stands in for first if no file has puzzles
	hasRecords     bool
	midLine        bool
}

// NewWriter returns a Writer, which the caller must Close.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Admit reports whether a file's records can be written with those before it.
// Write does so too; Admit finds out sooner.
func (w *Writer) Admit(file *File) error {
	switch {
	case file.kind == "":
		w.empty = file
	case w.first == nil:
		w.first = file
	case file.kind != w.first.kind:
		return fmt.Errorf("cannot join %s (%s) to %s (%s); convert them to one kind first", file.Name, file.kind, w.first.Name, w.first.kind)
	}
	return nil
}

// Write writes the records i of b for which keep[i] is set.
func (w *Writer) Write(b *Batch, keep []bool) error {
	if err := w.Admit(b.File); err != nil || b.File.kind == "" {
		return err
	}
	if b.File != w.current {
		w.begin(b.File)
	}
	if b.File.joiner != "" {
		w.writeJoined(b, keep)
		return w.err
	}

	var run span // neighbours go out in one piece
	flush := func() {
		w.write(b.text[run.start:run.end])
		run = span{}
	}
	add := func(s span) {
		if s.start != run.end {
			flush()
			run.start = s.start
		}
		run.end = s.end
	}
	loose := b.loose
	for i := 0; i < len(b.records); i += int(b.records[i].sharers) {
		r := &b.records[i]
		for ; len(loose) > 0 && loose[0].start < r.start; loose = loose[1:] {
			add(loose[0])
		}
		if kept := keep[i : i+int(r.sharers)]; !slices.Contains(kept, false) {
			add(r.span)
		} else if len(kept) > 1 {
			flush()
			w.redraw(b.Puzzles[i:], kept)
		}
	}
	for _, s := range loose {
		add(s)
	}
	flush()
	return w.err
}

func (w *Writer) begin(file *File) {
	if w.midLine && w.first.footer == nil {
		w.write(newline)
	}
	if w.current == nil && file.marked {
		w.write([]byte(stream.BOM))
	}
	if w.current == nil || file.kind == plainKind && !bytes.Equal(file.header, w.first.header) {
		w.write(file.header)
	}
	w.current = file
}

func (w *Writer) writeJoined(b *Batch, keep []bool) {
	joiner := []byte(b.File.joiner)
	for i, r := range b.records {
		if keep[i] {
			if w.hasRecords {
				w.write(joiner)
			}
			w.write(b.text[r.start:r.end])
			w.hasRecords = true
		}
	}
}

// redraw writes what is kept of grids that stood side by side.
func (w *Writer) redraw(grids []sudoku.Grid, keep []bool) {
	for i, kept := range keep {
		if kept {
			w.write(AppendGrid(nil, &grids[i]))
		}
	}
}

// Close writes the footer.
func (w *Writer) Close() error {
	if w.first != nil {
		w.write(w.first.footer)
	} else if w.empty != nil {
		w.write(w.empty.header)
	}
	return w.err
}

func (w *Writer) write(text []byte) {
	if w.err == nil && len(text) > 0 {
		_, w.err = w.out.Write(text)
		w.midLine = text[len(text)-1] != '\n'
	}
}

// AppendGrid draws a grid in a frame, with an empty line after it.
func AppendGrid(text []byte, g *sudoku.Grid) []byte {
	const border = "+-------+-------+-------+\n"
	const symbols = ".123456789"
	for i := 0; i < len(g); i += 3 {
		if i%27 == 0 {
			text = append(text, border...)
		}
		text = append(text, '|', ' ', symbols[g[i]], ' ', symbols[g[i+1]], ' ', symbols[g[i+2]], ' ')
		if i%9 == 6 {
			text = append(text, "|\n"...)
		}
	}
	return append(text, border+"\n"...)
}
