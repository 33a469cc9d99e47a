package records

import (
	"bytes"
	"errors"
)

var fence = []byte("```")

// opensJSON reports whether a line is a Markdown fence, with JSON in the text after it.
func opensJSON(line, after []byte) bool {
	after = bytes.TrimSpace(after)
	return bytes.HasPrefix(bytes.TrimSpace(line), fence) && jsonStart().Match(after) && !startsWithRow(after)
}

// markdownToJSON keeps the fenced JSON of a text, such as a language model's answer.
func markdownToJSON(text []byte) (out []byte, err error) {
	var words []byte
	inJSON, inOther := false, false
	for line := range bytes.Lines(text) {
		text = text[len(line):]
		switch isFence := bytes.HasPrefix(bytes.TrimSpace(line), fence); {
		case isFence && (inJSON || inOther):
			inJSON, inOther = false, false
		case isFence:
			inJSON = opensJSON(line, text)
			inOther = !inJSON
		case inJSON:
			out = append(out, line...)
			continue
		default:
			words = append(words, line...)
		}
		out = append(out, '\n')
	}
	if new(value).findInProse(words) {
		return nil, errors.New("this Markdown has grids both in fenced JSON and outside it; save the JSON as a file of its own")
	}
	return out, nil
}
