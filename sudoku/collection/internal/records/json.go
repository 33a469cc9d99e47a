package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/hapax/sudoku"
)

// jsonFormat is JSON values, one for each record: on lines, one after another,
// or in a list anywhere in a document.
type jsonFormat struct {
	onLines, inList bool
	path            []step // from a record to its puzzle
}

// A step leads to a member of an object, or of a list.
type step struct {
	key   string
	index int // from 1; 0 in an object
}

func (s step) String() string {
	if s.index > 0 {
		return strconv.Itoa(s.index)
	}
	return s.key
}

const jsonSpace = " \t\r\n"

func (f *jsonFormat) cut(text []byte) (int, bool) {
	if f.onLines {
		return wholeLines(text), true
	}
	return len(text), false
}

func (f *jsonFormat) parse(b *Batch) int {
	if f.onLines {
		f.parseLines(b)
		return len(b.text)
	}
	return f.parseValues(b)
}

func (f *jsonFormat) parseLines(b *Batch) {
	var finder puzzleFinder
	for start, end := 0, 0; start < len(b.text) && b.err == nil; start = end {
		end = lineEnd(b.text, start)
		line := b.text[start:end]
		if content := bytes.TrimSpace(line); len(content) == 0 || isComment(content) {
			continue
		}
		value, err := finder.find(f.path, func(into any) error { return json.Unmarshal(line, into) })
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			b.reject(start, end, faultAt(min(start+int(syntax.Offset), end)-1, "bad JSON: %v", err))
		} else {
			f.addRecord(b, start, end, value)
		}
	}
}

// parseValues reads up to the end of the text or list. The text starts after a
// record, or the list's bracket.
func (f *jsonFormat) parseValues(b *Batch) (used int) {
	// The decoder is told that it is within a list, so that it checks the commas.
	opening := ""
	if f.inList {
		opening = "["
		if bytes.HasPrefix(bytes.TrimLeft(b.text, jsonSpace), []byte(",")) {
			opening = "[{}"
		}
	}
	decoder := json.NewDecoder(io.MultiReader(strings.NewReader(opening), bytes.NewReader(b.text)))
	for range opening {
		decoder.Token() // it cannot fail
	}
	var finder puzzleFinder
	for b.err == nil && decoder.More() {
		value, err := finder.find(f.path, decoder.Decode)
		end := int(decoder.InputOffset()) - len(opening)
		if b.open && (err == io.EOF || err == io.ErrUnexpectedEOF || end == len(b.text)) {
			return used
		}
		start := used
		if rest := bytes.TrimLeft(b.text[used:], jsonSpace); f.inList && bytes.HasPrefix(rest, []byte(",")) {
			start = len(b.text) - len(rest) + 1
		}
		if err != nil {
			b.fail(syntaxFault(b.text, start, err))
			break
		}
		if rest := bytes.TrimLeft(b.text[end:], " \t\r"); !f.inList && bytes.HasPrefix(rest, newline) {
			end = len(b.text) - len(rest) + 1
		}
		f.addRecord(b, start, end, value)
		used = end
	}
	if !b.open && b.err == nil {
		f.finish(b, used)
		return len(b.text)
	}
	return used
}

// syntaxFault places an error in the value at start.
func syntaxFault(text []byte, start int, err error) *fault {
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return faultAt(len(text), "bad JSON: the file ends too soon")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(text[start:])).Decode(new(any))); ok {
		return faultAt(start+int(syntax.Offset)-1, "bad JSON: %v", syntax)
	}
	return faultAt(start, "bad JSON: %v", err)
}

// finish checks what follows the last record.
func (f *jsonFormat) finish(b *Batch, start int) {
	rest := b.text[start:]
	at := len(b.text) - len(bytes.TrimLeft(rest, jsonSpace))
	if !f.inList {
		if at < len(b.text) {
			b.fail(faultAt(at, "bad JSON: this closes nothing"))
		}
		return
	}
	frame := slices.Concat(b.File.header, rest)
	if err := json.Unmarshal(frame, new(json.RawMessage)); err != nil {
		b.fail(faultAt(at, "bad JSON after the last record: %v", err))
	} else if _, found, _ := findFirstPuzzle(frame); found {
		b.fail(faultAt(at, "there are more grids after this list; keep each list in a file of its own"))
	}
	b.File.footer = bytes.Clone(rest)
}

func (f *jsonFormat) addRecord(b *Batch, start, end int, value []byte) {
	record := b.text[start:end]
	at := end - len(bytes.TrimLeft(record, jsonSpace))
	if value == nil {
		b.reject(start, end, faultAt(at, "this record has no %q", pathName(f.path)))
	} else if problem := decodeJSON(b.room(), value); problem != nil {
		problem.at += start + bytes.Index(record, value)
		b.reject(start, end, problem)
	} else {
		b.add(start, end, at)
	}
}

func decodeJSON(g *sudoku.Grid, value []byte) *fault {
	text := unquote(value)
	problem := decodeValue(g, text)
	if problem != nil && len(text) < len(value) {
		problem.at++
	}
	return problem
}

// unquote returns the text of a string, or any other value as it is.
func unquote(value []byte) []byte {
	if value[0] != '"' {
		return value
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	json.Unmarshal(value, &text) // it has been checked
	return []byte(text)
}

// A puzzleFinder holds scratch space for following paths.
type puzzleFinder struct {
	object map[string]json.RawMessage
}

// find follows path into the value that decode gives. It returns nil if the
// path leads nowhere.
func (p *puzzleFinder) find(path []step, decode func(into any) error) (value json.RawMessage, err error) {
	switch {
	case len(path) == 0:
		err = decode(&value)
		return value, err
	case path[0].index > 0:
		var list []json.RawMessage
		if err = decode(&list); path[0].index <= len(list) {
			value = list[path[0].index-1]
		}
	default:
		clear(p.object)
		err = decode(&p.object)
		value = p.object[path[0].key]
	}
	if _, otherType := errors.AsType[*json.UnmarshalTypeError](err); otherType {
		return nil, nil
	}
	if err != nil || value == nil || len(path) == 1 {
		return value, err
	}
	outer := value
	return p.find(path[1:], func(into any) error { return json.Unmarshal(outer, into) })
}

func (f *jsonFormat) fields(record []byte) (fields []Field) {
	if len(f.path) > 0 {
		walk(record, nil, func(path []step, value []byte) bool {
			if len(path) <= len(f.path) && slices.Equal(path, f.path[:len(path)]) {
				return len(path) < len(f.path)
			}
			fields = append(fields, Field{pathName(path), string(unquote(value)), value[0] != '"'})
			return false
		})
	}
	return fields
}
