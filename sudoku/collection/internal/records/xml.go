package records

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/hapax/sudoku"
)

// xmlFormat is OpenSudoku's: a record is a <game> whose data attribute holds the puzzle.
type xmlFormat struct{}

const xmlRoot = "opensudoku"

func (f *File) recognizeXML(head []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(head))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for {
		token, err := decoder.RawToken()
		element, isElement := token.(xml.StartElement)
		if err != nil || isElement && element.Name.Local != xmlRoot {
			return errors.New("the only XML that can be read is OpenSudoku's, which starts with <opensudoku>")
		}
		if isElement {
			f.format, f.kind, f.header = xmlFormat{}, "OpenSudoku's XML", head[:decoder.InputOffset()]
			return nil
		}
	}
}

func (xmlFormat) cut(text []byte) (int, bool) { return len(text), false }

func (xmlFormat) parse(b *Batch) (used int) {
	decoder := xml.NewDecoder(bytes.NewReader(b.text))
	var game *xml.StartElement
	gameAt := 0
	for b.err == nil {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		end := int(decoder.InputOffset())
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && end < len(b.text) {
			b.fail(faultAt(end-1, "bad XML: %s", syntax.Msg))
		} else if err != nil && !b.open {
			b.fail(faultAt(end, "bad XML: the file ends before </%s>", xmlRoot))
		}
		switch token := token.(type) {
		case nil:
			return used
		case xml.CharData: // the space before a game belongs to it
			continue
		case xml.StartElement:
			if token.Name.Local == "game" && game != nil {
				b.fail(faultAt(gameAt, "bad XML: this game is not closed"))
			} else if token.Name.Local == "game" {
				game, gameAt = &token, start
			}
		case xml.EndElement:
			if token.Name.Local == xmlRoot && game == nil {
				return finishXML(b, used, end)
			}
			if token.Name.Local == "game" && game != nil {
				addGame(b, game, used, end, gameAt)
				game = nil
			}
		}
		if game == nil {
			used = end
		}
	}
	return used
}

// finishXML makes the text from start on the footer, once it is all there.
func finishXML(b *Batch, start, rootEnd int) int {
	if i := bytes.Index(b.text[rootEnd:], []byte("<game")); i >= 0 {
		b.fail(faultAt(rootEnd+i, "bad XML: a game after </%s>", xmlRoot))
	}
	if !b.open {
		b.File.footer = bytes.Clone(b.text[start:])
	}
	return start
}

func addGame(b *Batch, game *xml.StartElement, start, end, at int) {
	i := slices.IndexFunc(game.Attr, isData)
	if i < 0 {
		b.reject(start, end, faultAt(at, "this game has no data attribute"))
		return
	}
	data := []byte(game.Attr[i].Value)
	if problem := decodeGame(b.room(), data); problem == nil {
		b.add(start, end, at)
	} else if offset := bytes.Index(b.text[at:end], data); offset >= 0 {
		b.reject(start, end, &fault{at + offset + problem.at, problem.cause})
	} else {
		b.reject(start, end, &fault{at, problem.cause})
	}
}

func isData(attribute xml.Attr) bool { return attribute.Name.Local == "data" }

// decodeGame reads 81 digits, or a game in play: "version: N", and then for each
// cell its digit, some marks, and 1 if the player may change it, each before a bar.
func decodeGame(g *sudoku.Grid, data []byte) *fault {
	if !bytes.HasPrefix(data, []byte("version:")) {
		return decode(g, data, 0, len(data))
	}
	parts := strings.FieldsFunc(string(data), func(char rune) bool { return char == '|' || char == ' ' || char == '\n' })
	parts = parts[min(2, len(parts)):]
	if len(parts) == 0 || len(parts)%gridCells != 0 {
		return faultAt(0, "this saved game does not have 81 cells")
	}
	var cells []byte
	for cell := range slices.Chunk(parts, len(parts)/gridCells) {
		if editable := cell[len(cell)-1] == "1"; editable {
			cells = append(cells, '.')
		} else {
			cells = append(cells, cell[0]...)
		}
	}
	if _, cause := decodeCells(g, cells); cause != "" {
		return &fault{0, cause}
	}
	return nil
}

func (xmlFormat) fields(record []byte) (fields []Field) {
	token, _ := xml.NewDecoder(bytes.NewReader(record[bytes.IndexByte(record, '<'):])).RawToken()
	game, _ := token.(xml.StartElement)
	for _, attribute := range slices.DeleteFunc(game.Attr, isData) {
		fields = append(fields, Field{Name: attribute.Name.Local, Value: attribute.Value})
	}
	return fields
}
