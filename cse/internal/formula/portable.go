package formula

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/hapax/cse/internal/syntax"
)

// Formulas are written out in SymPy's notation, so the names of the others must
// be valid there, and must not take on a meaning. Those that would get an underscore.

var sympyNames = sync.OnceValue(sympyFunctions)

// IsKeyword reports whether a word cannot be a name in SymPy's notation.
func IsKeyword(word string) bool {
	return slices.Contains([]string{"pi", "oo", "nan", "True", "False", "and", "or", "not"}, word)
}

// portable returns the name for an input or a result. \[Theta] becomes θ.
func (n *Notation) portable(name string) string {
	if IsKeyword(name) && !n.isC {
		return name + "_"
	}
	if !n.WolframTokens {
		return name
	}
	var text strings.Builder
	for rest, found := strings.ReplaceAll(name, "$", "S_"), true; found; {
		var plain, character string
		plain, rest, found = strings.Cut(rest, `\[`)
		character, rest, _ = strings.Cut(rest, "]")
		text.WriteString(plain)
		small, capital := strings.CutPrefix(character, "Capital")
		if letter, isGreek := syntax.GreekLetter(small); isGreek && capital {
			text.WriteRune(unicode.ToUpper(letter))
		} else if isGreek {
			text.WriteRune(letter)
		} else if found {
			text.WriteString(character + "_")
		}
	}
	return text.String()
}

// portableFunction returns the name for an unknown function.
func (n *Notation) portableFunction(name string) string {
	if _, known := sympyNames()[name]; known && !n.isC {
		return name + "_"
	}
	return n.portable(name)
}
