package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Option names a setting in a message. A library knows it as a Go field, and
// the command as a flag, so each spells the message in its own way: see Spell.
type Option struct {
	Field string // as in Go, such as "OneWay"
	Value string // empty if the message gives none
}

// String spells the option for a Go programmer.
func (o Option) String() string {
	if o.Value == "" {
		return o.Field
	}
	return fmt.Sprintf("%s %q", o.Field, o.Value)
}

// Words returns the words of the field's name in lower case, joined by separator.
func (o Option) Words(separator rune) string {
	var words []rune
	before := 'A'
	for _, letter := range o.Field {
		if unicode.IsUpper(letter) && !unicode.IsUpper(before) {
			words = append(words, separator)
		}
		words, before = append(words, unicode.ToLower(letter)), letter
	}
	return string(words)
}

// Errorf reports a fault that has no position. Arguments may be Options.
func Errorf(format string, args ...any) *Error {
	return At("", 0, 0, format, args...)
}

// Spell returns the text of err, with each Option in it as spell gives it.
func Spell(err error, spell func(Option) string) string {
	text := err.Error()
	fault, ok := errors.AsType[*Error](err)
	if !ok || fault.format == "" {
		return text
	}
	args := slices.Clone(fault.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Option:
			args[i] = spell(arg)
		case error:
			args[i] = Spell(arg, spell)
		}
	}
	return strings.Replace(text, fmt.Sprintf(fault.format, fault.args...), fmt.Sprintf(fault.format, args...), 1)
}
