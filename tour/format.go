package tour

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/sheet"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/tour/internal/grid"
)

// Format is a way to write a Plan.
type Format string

const (
	CSV   Format = "csv"   // a header, then a row a point
	TSV   Format = "tsv"   // likewise, with tabs
	Sheet Format = "sheet" // CSV in which a spreadsheet cannot take text for a formula
	JSONL Format = "jsonl" // a JSON object a point
	Moves Format = "moves" // a line a step, such as "temp +1"
)

// Write writes the plan to w, which need not be buffered.
func (p *Plan) Write(ctx context.Context, w io.Writer, format Format) error {
	var layout rowLayout
	switch format {
	case CSV:
		layout = p.separated(',', func(text string) string { return text })
	case TSV:
		layout = p.separated('\t', func(text string) string { return text })
	case Sheet:
		layout = p.separated(',', sheet.Defuse)
		if !p.isASCII() {
			layout.header = append([]byte(stream.BOM), layout.header...) // or Excel takes it for a legacy code page
		}
	case JSONL:
		layout = p.objects()
	case Moves:
		return p.WriteMoves(ctx, w, func(line []byte, column, notches int) []byte {
			line = append(append(line, p.names[column]...), ' ')
			if notches > 0 {
				line = append(line, '+')
			}
			return strconv.AppendInt(line, int64(notches), 10)
		})
	default:
		return fmt.Errorf("there is no format %q; use csv, tsv, jsonl, moves or sheet", format)
	}
	rows := newRowWriter(p.columns, layout)
	return p.writeTiles(ctx, w, rows.tileSize(), layout.header, rows.text, func() []byte { return nil })
}

// writeTiles writes head, the pieces of text for each tile, and tail.
func (p *Plan) writeTiles(ctx context.Context, w io.Writer, size int, head []byte, text func(*grid.Tile) []byte, tail func() []byte) error {
	out := bufio.NewWriterSize(w, 16<<10) // a whole tile is larger, and is not copied
	out.Write(head)
	next := grid.Until(ctx, p.order.tiles())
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
	cell   func(row []byte, column, value int) []byte
}

func (sp *space) separated(separator byte, escape func(string) string) rowLayout {
	special := string(separator) + "\"\r\n"
	appendText := func(row []byte, text string) []byte {
		if text = escape(text); strings.ContainsAny(text, special) || text == "" && len(sp.columns) == 1 {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		return append(row, text...)
	}
	ends := append(bytes.Repeat([]byte{separator}, len(sp.columns)-1), '\n')
	layout := rowLayout{cell: func(row []byte, column, value int) []byte {
		c := &sp.columns[column]
		if c.Numeric() {
			return append(c.appendValue(row, value), ends[column])
		}
		return append(appendText(row, c.Value(value)), ends[column])
	}}
	for column, name := range sp.names {
		layout.header = append(appendText(layout.header, name), ends[column])
	}
	return layout
}

func (sp *space) isASCII() bool {
	beyond := func(text string) bool { return utf8.RuneCountInString(text) < len(text) }
	return !slices.ContainsFunc(sp.columns, func(c Column) bool {
		return beyond(c.Name()) || slices.ContainsFunc(c.axis.values, beyond)
	})
}

func (sp *space) objects() rowLayout {
	keys := make([][]byte, len(sp.names))
	for column, name := range sp.names {
		keys[column] = append(appendJSONString([]byte{','}, name), ':')
	}
	keys[0][0] = '{'
	return rowLayout{cell: func(row []byte, column, value int) []byte {
		if row = sp.columns[column].appendJSON(append(row, keys[column]...), value); column == len(keys)-1 {
			row = append(row, "}\n"...)
		}
		return row
	}}
}

func appendJSONString(text []byte, s string) []byte {
	text, _ = jsontext.AppendQuote(text, s) // it mends invalid UTF-8, which is its only error
	return text
}
