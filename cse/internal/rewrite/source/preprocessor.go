package source

import "strconv"

// A Preprocessor has what a compiler would be told about headers and macros.
type Preprocessor struct {
	Defines   []string // as for -D: NAME, or NAME=VALUE
	Undefines []string // as for -U: macros that only a #define in sight defines
	Forced    []string // headers that count as included before the first line
	// Find looks for a header that a file includes, in quotes or in angle
	// brackets. It returns a nil header if there is none. If Find is nil, no header is read.
	Find func(name, from string, isQuoted bool) (*Header, error)
	// Spell returns a file's name in the letter case that it has where Find looks. It may be nil.
	Spell func(name, from string) string
}

// A Header is a file that is read only for what it declares.
type Header struct {
	Path string
	Text []byte
}

// A Test is the condition of an #if or a later branch, if it asks about one macro or is one number.
type Test struct {
	Name          string
	AsksIfDefined bool // and not whether its value is other than 0
	IsNegated     bool
}

// ReadTest reads the words of a directive, without its #. An #else tests the number 1.
func ReadTest(words []string) (t Test, isSimple bool) {
	directive, rest := words[0], words[1:]
	if directive == "else" {
		return Test{Name: "1"}, true
	}
	t.IsNegated, t.AsksIfDefined = directive == "ifndef" || directive == "elifndef", directive != "if" && directive != "elif"
	if len(rest) > 0 && rest[0] == "!" {
		t.IsNegated, rest = true, rest[1:]
	}
	if len(rest) > 0 && rest[0] == "defined" {
		t.AsksIfDefined, rest = true, rest[1:]
	}
	if len(rest) == 3 && rest[0] == "(" && rest[2] == ")" {
		rest = rest[1:2]
	}
	if len(rest) != 1 {
		return Test{}, false
	}
	t.Name = rest[0]
	return t, true
}

// A MacroState says whether a macro is defined where it is tested.
type MacroState uint8

// The states.
const (
	MaybeDefined MacroState = iota
	Defined
	Undefined
)

// Holds evaluates the test, given the state of its macro and, if that is Defined, its value.
func (t Test) Holds(state MacroState, value string) (holds, isKnown bool) {
	switch {
	case t.AsksIfDefined || state == Undefined:
		return (state == Defined) != t.IsNegated, state != MaybeDefined
	case state == MaybeDefined:
		value = t.Name
	}
	number, err := strconv.Atoi(value)
	return (number != 0) != t.IsNegated, err == nil
}

// The directives of a conditional, but for its #endif.
const (
	OpensConditional Set = " if ifdef ifndef "
	OpensBranch      Set = " else elif elifdef elifndef "
)
