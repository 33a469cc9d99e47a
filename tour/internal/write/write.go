// Package write turns an order into text: rows of values, or moves in notches.
//
// It works a tile at a time. The inner loops of a grid give the same few tiles
// again and again, so their text is kept, and only the outer columns are patched.
package write

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"unicode/utf8"

	"example.com/hapax/internal/base/sheet"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/internal/base/table"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
	"example.com/hapax/tour/internal/order"
	"example.com/hapax/tour/internal/planner"
	"example.com/hapax/tour/internal/space"
)

// Delimited writes a header and a row for each point.
func Delimited(ctx context.Context, w io.Writer, p *planner.Plan, separator byte) error {
	return writeRows(ctx, w, p, delimited(p.Space, separator, func(text string) string { return text }))
}

// Sheet writes CSV in which a spreadsheet cannot take text for a formula.
func Sheet(ctx context.Context, w io.Writer, p *planner.Plan) error {
	layout := delimited(p.Space, ',', sheet.Defuse)
	if !isASCII(p.Columns) {
		layout.header = append([]byte(stream.BOM), layout.header...) // or Excel takes it for a legacy code page
	}
	return writeRows(ctx, w, p, layout)
}

func writeRows(ctx context.Context, w io.Writer, p *planner.Plan, layout rowLayout) error {
	rows := newRowWriter(p.Columns, layout)
	return writeTiles(ctx, w, p.Order, rows.tileSize(), layout.header, rows.text, func() []byte { return nil })
}

// writeTiles writes head, the pieces of text for each tile, and tail.
func writeTiles(ctx context.Context, w io.Writer, o order.Order, size int, head []byte, text func(*grid.Tile) []byte, tail func() []byte) error {
	out := bufio.NewWriterSize(w, 16<<10) // a whole tile is larger, and is not copied
	out.Write(head)
	next := grid.Until(ctx, o.Tiles())
	for tile := next(size); tile != nil; tile = next(size) {
		if _, err := out.Write(text(tile)); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	out.Write(tail())
	return out.Flush()
}

// A rowLayout spells a row as one cell after another, each with the
// punctuation around it.
type rowLayout struct {
	header []byte
	cell   func(row []byte, column int, value coord.Value) []byte
}

func delimited(sp *space.Space, separator byte, escape func(string) string) rowLayout {
	format := table.Format{Separator: separator}
	for _, c := range sp.Columns {
		format.Names = append(format.Names, escape(c.Name))
	}
	ends := append(bytes.Repeat([]byte{separator}, len(sp.Columns)-1), '\n')
	return rowLayout{format.AppendHeader(nil), func(row []byte, column int, value coord.Value) []byte {
		c := sp.Columns[column]
		if c.Numeric() {
			return append(c.AppendText(row, value), ends[column])
		}
		return format.AppendField(row, column, escape(c.Text(value)))
	}}
}

func isASCII(columns []*axis.Column) bool {
	beyond := func(text string) bool { return utf8.RuneCountInString(text) < len(text) }
	return !slices.ContainsFunc(columns, func(c *axis.Column) bool { return beyond(c.Name) || slices.ContainsFunc(c.Texts, beyond) })
}
