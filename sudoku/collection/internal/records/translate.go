package records

import (
	"bytes"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

// A translator turns a language into the JSON that has the same data on the same lines.
type translator struct {
	language string
	toJSON   func([]byte) ([]byte, error)
}

var (
	fromSource   = &translator{"source code", sourceToJSON}
	fromYAML     = &translator{"YAML", yamlToJSON}
	fromMarkdown = &translator{"Markdown", markdownToJSON}
)

const (
	maxTranslatedBytes = 64 << 20
	codeMarks          = "[{(\"'`"
)

var (
	sourceLine  = pattern(`^\s*([A-Za-z_$][^#"'=]*(=|\breturn|\bdefault)[\s\x{a0}]*(new |&)?[\w.!:<>\[\]]* ?[\[{("'` + "`" + `]|[\[{(\s]*(\{\s*('|\w+\s*:)|\[\s*('|None)))`)
	placedError = pattern(`^(yaml: )?line (\d+): (.*)`)
	yamlLine    = pattern(`^(\s*- +([\w ]+: |["'\[])|\s+[\w ]+: |\s+- )`)
)

// findTranslator looks for code in the lines up to the first with many cells.
func findTranslator(head, start []byte, isJSON bool) *translator {
	if isJSON || len(start) > 0 && (start[0] == '[' || start[0] == '{') && sourceLine().Match(start[:min(len(start), 200)]) {
		return fromSource
	}
	var found *translator
	for line := range bytes.Lines(head) {
		if head = head[len(line):]; isComment(line) {
			continue
		} else if found == nil && opensJSON(line, head) {
			return fromMarkdown
		}
		if bytes.HasSuffix(bytes.TrimSpace(line), []byte(" =")) { // the value starts on the next line
			line = append(bytes.Clone(line), '(')
		}
		if found == nil && bytes.ContainsAny(line, codeMarks) && sourceLine().Match(line[:min(len(line), 200)]) {
			if found = fromSource; bytes.Contains(line, []byte("`")) || bytes.Contains(line, []byte(`"""`)) || bytes.Contains(line, []byte("'''")) {
				break
			}
		}
		switch cells := countCells(line); {
		case cells < 9 || line[0] > '9' && cells < nearlyPuzzle:
		case found != nil && bytes.ContainsAny(line, codeMarks+","):
			return found
		case (line[0] == ' ' || line[0] == '-') && yamlLine().Match(line):
			return fromYAML
		default:
			return nil
		}
	}
	return found
}

func (r *Reader) translate(head []byte, from *translator) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r.rest(head), maxTranslatedBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxTranslatedBytes {
		return nil, diag.At(r.file.Name, 0, 0, "this is over the limit of %d MiB for %s", maxTranslatedBytes>>20, from.language)
	} else if text, err = from.toJSON(text); err != nil {
		line, cause := 0, err.Error()
		if parts := placedError().FindStringSubmatch(cause); parts != nil {
			line, _ = strconv.Atoi(parts[2])
			cause = parts[1] + parts[3]
		}
		return nil, diag.At(r.file.Name, line, 0, "%s", cause)
	}
	r.file.format, r.file.translator, r.source = new(jsonDocument), from, stream.Chunks{Source: bytes.NewReader(text)}
	return nil, nil
}

// appendScalar keeps numbers and constants as they are, unless they could be grids.
func appendScalar(out, text []byte, isQuoted bool) []byte {
	switch word := string(text); {
	case isQuoted:
	case word == "None" || word == "nil" || word == "":
		return append(out, "null"...)
	case len(text) < minGridBytes && jsontext.Value(text).IsValid():
		return append(out, text...)
	}
	out, _ = jsontext.AppendQuote(out, text) // it mends invalid UTF-8, which is its only error
	return out
}

func yamlToJSON(text []byte) (out []byte, err error) {
	line := 1
	var write func(n *yaml.Node, isKey bool)
	write = func(n *yaml.Node, isKey bool) {
		for ; line < n.Line; line++ {
			out = append(out, '\n')
		}
		brackets := map[yaml.Kind]string{yaml.MappingNode: "{}", yaml.SequenceNode: "[]"}[n.Kind]
		if brackets == "" || isKey {
			out = appendScalar(out, []byte(n.Value), isKey || n.Style != 0)
			return
		}
		out = append(out, brackets[0])
		for i, member := range n.Content {
			if inMapping := n.Kind == yaml.MappingNode; inMapping && i%2 == 1 {
				out = append(out, ':')
			} else if i > 0 {
				out = append(out, ',')
			}
			write(member, n.Kind == yaml.MappingNode && i%2 == 0)
		}
		out = append(out, brackets[1])
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; out = append(out, ' ') {
		var document yaml.Node
		if err := decoder.Decode(&document); err == io.EOF {
			return out, nil
		} else if err != nil {
			return nil, err
		}
		write(document.Content[0], false)
	}
}
