package formula

import (
	"strings"
	"sync"
	"unicode"

	"example.com/hapax/cse/internal/syntax"
)

// Formulas are written out in SymPy's notation, so the names of the others must
// be valid there, and must not take on a meaning. Those that would get an underscore.

// sympyNames is made by init, since the functions that it holds consult it.
var sympyNames func() map[string]function

func init() { sympyNames = sync.OnceValue(sympyFunctions) }

// IsKeyword reports whether a word cannot be a name in SymPy's notation.
func IsKeyword(word string) bool {
	_, isLeaf := sympyLeaves()[word]
	return isLeaf || sympyConstants[word] != nil || word == "and" || word == "or" || word == "not"
}

// portable returns the name for an input or a result.
func (n *Notation) portable(name string) string {
	if IsKeyword(name) {
		return name + "_"
	}
	return name
}

// canonical returns the one spelling of a name: θ for \[Theta], and x_{i,j} for x_{i, j}.
func (n *Notation) canonical(name string) string {
	if !n.WolframTokens {
		return strings.ReplaceAll(name, " ", "")
	}
	if plain, known := wolframSynonyms[name]; known {
		return plain
	}
	var text strings.Builder
	for rest, found := wolframSigns.Replace(name), true; found; {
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

var wolframSigns = strings.NewReplacer("$", "S_", "°", "Degree_", "∞", "Infinity_")

var wolframSynonyms = map[string]string{
	`\[Pi]`: "Pi", "π": "Pi", `\[ExponentialE]`: "E", "ⅇ": "E", `\[Degree]`: "Degree", "°": "Degree", `\[Infinity]`: "Infinity", "∞": "Infinity",
	`\[ImaginaryI]`: "I", `\[ImaginaryJ]`: "I", "ⅈ": "I", "ⅉ": "I",
	"$Failed": "$Failed", "$Aborted": "$Aborted", "$MachineEpsilon": "$MachineEpsilon",
}

// portableFunction returns the name for an unknown function.
func (n *Notation) portableFunction(name string) string {
	if _, known := sympyNames()[name]; known {
		return name + "_"
	}
	return n.portable(name)
}

// portableInput returns the name for an input that stands for an unknown function.
// It needs no underscore to tell it from a function of SymPy's.
func portableInput(function string) string {
	plain := strings.TrimSuffix(function, "_")
	if _, known := sympyNames()[plain]; known {
		return plain
	}
	return function
}

// FlatName returns a name that can be part of another: M_0_1 for M[0,1], and u_ip1 for u[i+1].
func FlatName(name string) string { return flattener.Replace(name) }

var flattener = strings.NewReplacer(
	"[", "_", ",", "_", "]", "", "+", "p", "-", "m", "*", "x", "'", "p",
	"{", "", "}", "", `\`, "", "^", "", ".", "_", "/", "_", "(", "_", ")", "",
)
