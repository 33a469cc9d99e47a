package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
)

// recognizeJSON finds the records, and the puzzle in each, from the first few.
func (f *File) recognizeJSON(head []byte, options Options) error {
	text := bytes.TrimLeft(head, jsonSpace)
	firstLine, rest, _ := bytes.Cut(text, newline)
	format := &jsonFormat{onLines: json.Valid(firstLine) && isFilled(rest)}
	listStart := 0
	if !format.onLines {
		var found bool
		var err error
		switch listStart, found, err = findFirstPuzzle(head); {
		case err != nil:
			problem := syntaxFault(head, 0, err)
			return diag.InText(f.Name, head, problem.at, "%s", problem.cause)
		case !found && json.Valid(head) && bytes.Contains(bytes.Join(bytes.Fields(head), nil), []byte("[]")):
			f.setEmpty(head)
			return nil
		case !found:
			return errors.New("found no puzzles in this JSON: expected strings or lists of 81 cells")
		}
		format.inList = listStart > 0
	}

	paths, columns := format.sample(head[listStart:])
	if len(paths) == 0 {
		paths, columns = [][]step{nil}, []column{{grids: 1}} // parsing will say what is wrong
	}
	if len(paths) == 1 && len(paths[0]) == 0 {
		options.Column = ""
	}
	chosen, err := chooseColumn(columns, options.Column)
	if err != nil {
		return err
	}
	format.path = paths[chosen]
	f.format, f.header = format, head[:listStart]
	if f.kind = "JSON values"; format.inList {
		f.kind, f.joiner = "a JSON list", ","
	}
	if len(format.path) > 0 {
		f.kind += fmt.Sprintf(" with the puzzles under %q", pathName(format.path))
	}
	return nil
}

// findFirstPuzzle returns the offset after the bracket of the outermost list
// around the first puzzle, or 0 if there is no such list.
func findFirstPuzzle(text []byte) (listStart int, found bool, err error) {
	const longestGrid = 16 << 10
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth := 0; ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return 0, false, nil
		} else if err != nil {
			return 0, false, err
		}
		offset := int(decoder.InputOffset())
		switch token {
		case json.Delim('['):
			var list json.RawMessage
			if json.NewDecoder(bytes.NewReader(text[offset-1:min(len(text), offset+longestGrid)])).Decode(&list) == nil && looksLikePuzzle(list) {
				return listStart, true, nil
			}
			if depth++; depth == 1 {
				listStart = offset
			} else if depth > deepestJSON {
				return 0, false, nil
			}
		case json.Delim(']'):
			if depth--; depth == 0 {
				listStart = 0
			}
		default:
			if looksLikePuzzle(fmt.Append(nil, token)) {
				return listStart, true, nil
			}
		}
	}
}

// deepestJSON is how deep a puzzle is looked for.
const deepestJSON = 16

// sample returns the paths that the first records have, and what is there.
func (f *jsonFormat) sample(text []byte) (paths [][]step, columns []column) {
	const mostPaths = 1000
	for _, record := range f.firstRecords(text) {
		walk(record, nil, func(path []step, value []byte) bool {
			if value[0] == '{' || value[0] == '[' && !looksLikePuzzle(value) {
				return len(path) < deepestJSON && len(paths) < mostPaths
			}
			i := slices.IndexFunc(paths, func(known []step) bool { return slices.Equal(known, path) })
			if i < 0 && len(paths) < mostPaths {
				i, paths, columns = len(paths), append(paths, slices.Clone(path)), append(columns, column{name: pathName(path)})
			}
			if i >= 0 {
				columns[i].see(unquote(value))
			}
			return false
		})
	}
	return paths, columns
}

func (f *jsonFormat) firstRecords(text []byte) (records []json.RawMessage) {
	for len(records) < sampleRecords/4 && len(text) > 0 {
		var record json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(text))
		if decoder.Decode(&record) == nil {
			records, text = append(records, record), bytes.TrimLeft(text[decoder.InputOffset():], jsonSpace+",")
		} else if f.onLines {
			text = text[lineEnd(text, 0):]
		} else {
			break
		}
	}
	return records
}

// walk visits a valid value and then, if visit returns true, its members in order.
func walk(value []byte, path []step, visit func(path []step, value []byte) bool) {
	if value = bytes.Trim(value, jsonSpace); !visit(path, value) {
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.Token()
	for index := 1; decoder.More(); index++ {
		next := step{index: index}
		if value[0] == '{' {
			key, _ := decoder.Token()
			next = step{key: fmt.Sprint(key)}
		}
		var member json.RawMessage
		if decoder.Decode(&member) != nil {
			return
		}
		walk(member, append(path, next), visit)
	}
}

func pathName(path []step) string {
	var names []string
	for _, s := range path {
		names = append(names, s.String())
	}
	return strings.Join(names, ".")
}
