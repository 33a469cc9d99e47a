package records

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"example.com/hapax/internal/base/stream"
)

// xmlFormat is OpenSudoku's: a record is a <game> whose data attribute holds the puzzle.
type xmlFormat struct {
	feed
	decoder  *xml.Decoder
	footerAt int // in the last batch
}

const xmlRoot = "opensudoku"

var xmlEncoding = pattern(`^\s*<\?xml[^>]* encoding=["']([^"']+)`)

// recognizeXML first turns text in a one-byte encoding into UTF-8, and makes it say so.
func (r *Reader) recognizeXML(head []byte) ([]byte, error) {
	if at := xmlEncoding().FindSubmatchIndex(head); at != nil && !strings.EqualFold(string(head[at[2]:at[3]]), "UTF-8") {
		text := r.rest(slices.Concat(head[:at[2]], []byte("UTF-8"), head[at[3]:]))
		for _, encoding := range charmap.All {
			if strings.EqualFold(strings.ReplaceAll(fmt.Sprint(encoding), " ", "-"), string(head[at[2]:at[3]])) {
				text = encoding.NewDecoder().Reader(text)
			}
		}
		r.source = stream.Chunks{Source: text}
		return r.source.Extend(nil)
	}
	r.file.format, r.file.kind = new(xmlFormat), "OpenSudoku's XML"
	return head, nil
}

func (f *xmlFormat) parse(b *Batch) int {
	if f.batch = b; f.decoder == nil {
		f.decoder = xml.NewDecoder(&f.feed)
	}
	offset := func() int { return int(f.decoder.InputOffset() - f.base) }
	for start := 0; b.err == nil; {
		at := offset()
		token, err := f.decoder.Token()
		element, isElement := token.(xml.StartElement)
		if isElement && element.Name.Local == "game" {
			err = f.decoder.Skip()
		}
		syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
		switch text := b.text[at:offset()]; {
		case isSyntax:
			b.fail(faultAt(offset(), "bad XML: %s", strings.Replace(syntax.Msg, "unexpected EOF", "the file ends too soon", 1)))
		case err != nil && err != io.EOF:
			b.fail(faultAt(at, "bad XML: %v", err))
		case err != nil:
			b.File.footer, b.covered = bytes.Clone(b.text[f.footerAt:]), len(b.text)
			return len(b.text)
		case isElement && b.File.header == nil && element.Name.Local != xmlRoot:
			b.fail(faultAt(at, "the only XML that can be read is OpenSudoku's, which starts with <%s>", xmlRoot))
		case isElement && b.File.header == nil:
			b.File.header, b.covered = bytes.Clone(b.text[:offset()]), offset()
		case isElement && element.Name.Local == "game" && f.footerAt == 0 && !bytes.Contains(text[1:], []byte("<game")):
			if addGame(b, element, start, at, offset()); f.isFull() {
				return f.finish()
			}
		case !bytes.HasPrefix(text, []byte("<!--")) && (f.footerAt > 0 && countCells(text) >= 9 || new(value).findInProse(text)):
			b.fail(faultAt(at, "these cells are not the data of a <game> within <%s>", xmlRoot))
		case bytes.HasPrefix(text, []byte("</"+xmlRoot)):
			b.cover(start, start)
			f.footerAt = start
		case len(bytes.TrimSpace(text)) == 0:
			continue // the space before a game belongs to it
		}
		start = offset()
	}
	return b.covered
}

func addGame(b *Batch, game xml.StartElement, start, at, end int) {
	b.values = b.values[:0]
	for i, attribute := range game.Attr {
		data, role := []byte(attribute.Value), unnamed
		if attribute.Name.Local == "data" {
			data, role = givensOf(data), namedPuzzle
		}
		b.values.add(data, at+max(bytes.Index(b.text[at:end], data), 0), i, nil, role)
	}
	b.addRecord(start, end, at, b.values)
}

// givensOf reads a game in play: "version: N", and then for each cell its digit,
// some marks, and 1 if the player may change it, each before a bar.
func givensOf(data []byte) (cells []byte) {
	if !bytes.HasPrefix(data, []byte("version:")) {
		return data
	}
	parts := bytes.FieldsFunc(data, func(char rune) bool { return char == '|' || char == ' ' || char == '\n' })
	if len(parts) < gridCells || len(parts)%gridCells != 2 {
		return data
	}
	for cell := range slices.Chunk(parts[2:], len(parts)/gridCells) {
		if editable := string(cell[len(cell)-1]) == "1"; editable {
			cells = append(cells, '.')
		} else {
			cells = append(cells, cell[0]...)
		}
	}
	return cells
}

func (*xmlFormat) fields(text []byte, r record) (fields []Field) {
	token, _ := xml.NewDecoder(bytes.NewReader(text[r.at:r.end])).RawToken()
	game, _ := token.(xml.StartElement)
	for i, attribute := range game.Attr {
		if i != int(r.field) {
			fields = append(fields, Field{Name: attribute.Name.Local, Value: attribute.Value})
		}
	}
	return fields
}
