package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

// A template is a command whose words have places for values.
type template []word

// A word is texts[0], the value of columns[0], texts[1], and so on.
type word struct {
	texts   []string
	columns []int
}

// splitTemplate parses a command that is given as one string.
func splitTemplate(command string, names []string) (template, error) {
	words, err := shellquote.Split(command)
	if err != nil {
		return nil, errors.New(strings.ToLower(err.Error()))
	}
	// Passed on as an argument, "> file" would let echo succeed in doing nothing.
	for _, operator := range []string{"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"} {
		if slices.Contains(words, operator) && slices.Contains(strings.Fields(command), operator) {
			return nil, fmt.Errorf("%s means nothing without a shell; use sh -c '…', or quote it to pass it on", operator)
		}
	}
	return newTemplate(words, names)
}

func newTemplate(words, names []string) (template, error) {
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New("there is no program to run")
	}
	t := make(template, len(words))
	for i, text := range words {
		var err error
		if t[i], err = parseWord(text, names); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func parseWord(text string, names []string) (word, error) {
	if !utf8.ValidString(text) {
		return word{}, fmt.Errorf("%q is not UTF-8", text)
	}
	w := word{texts: []string{""}}
	for rest := text; rest != ""; {
		literal := &w.texts[len(w.texts)-1]
		switch brace := strings.IndexAny(rest, "{}"); {
		case brace < 0:
			*literal, rest = *literal+rest, ""
		case brace > 0:
			*literal, rest = *literal+rest[:brace], rest[brace:]
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			*literal, rest = *literal+rest[:1], rest[2:]
		case rest[0] == '}' || !strings.Contains(rest, "}"):
			return word{}, fmt.Errorf("%q has a lone %c; write %[2]c%[2]c for a brace", text, rest[0])
		default:
			name, after, _ := strings.Cut(rest[1:], "}")
			column := slices.Index(names, name)
			if column < 0 {
				return word{}, unknownPlaceholder(name, names)
			}
			w.texts, w.columns, rest = append(w.texts, ""), append(w.columns, column), after
		}
	}
	return w, nil
}

func unknownPlaceholder(name string, names []string) error {
	known := "no axis has a value here"
	if len(names) > 0 {
		known = "the sweep has " + strings.Join(names, ", ")
	}
	return fmt.Errorf("unknown placeholder {%s}: %s; write {{ and }} for braces", name, known)
}

// fill returns the words of the command, given a value for each column.
func (t template) fill(values []string) []string {
	words := make([]string, len(t))
	for i, w := range t {
		words[i] = w.texts[0]
		for j, column := range w.columns {
			words[i] += values[column] + w.texts[j+1]
		}
	}
	return words
}

// quote returns words as a POSIX shell would need them typed.
func quote(words []string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("%+,-./:=@_", r)
	}
	// shellquote.Join would leave a leading # bare, to begin a comment.
	quoted := slices.Clone(words)
	for i, text := range words {
		if text == "" || strings.ContainsFunc(text, special) || i == 0 && strings.Contains(text, "=") {
			quoted[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
