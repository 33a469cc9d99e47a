package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// A decoration is a macro in a declaration that changes neither the type nor
// the lifetime of what is declared, as in `double t UNUSED = 1` or `double *RESTRICT p`.

// changesType has the attributes after which a double is no plain number.
const changesType source.Set = " vector_size __vector_size__ ext_vector_type __ext_vector_type__ mode __mode__ cleanup __cleanup__ matrix_type "

// isDecorationBody reports whether the body of a macro, from a token on, is one.
func (r *reader) isDecorationBody(words *source.Tokens, body int) bool {
	const plain source.Set = " const inline __inline __inline__ restrict __restrict __restrict__ __host__ __device__ __forceinline__ "
	depth := 0
	for i := body; i < len(words.List); i++ {
		switch word := words.At(i); {
		case changesType.Has(word):
			return false
		case word == "[" || word == "(" && (depth > 0 || words.Is(i-1, " __attribute__ __declspec ")):
			depth++
		case word == ")" || word == "]":
			depth--
		case depth == 0 && !plain.Has(word) && !words.Is(i, " __attribute__ __declspec ") && !r.isDecoration(word):
			return false
		}
	}
	return true
}

func (r *reader) isDecoration(word string) bool {
	m := r.macros[word]
	return m != nil && m.isDecoration
}

// isQualifier reports whether the token at i is a word that a type is the same without.
func (r *reader) isQualifier(i int) bool { return r.Is(i, harmlessWords) || r.isDecoration(r.At(i)) }

// skipDecorations returns the first token from i on that is no decoration, and no attribute like one.
func (r *reader) skipDecorations(i int) int {
	for {
		switch {
		case r.isDecoration(r.At(i)):
			i++
		case r.At(i) == "__attribute__" && !r.Contains(i, r.Next(i+1), changesType):
			i = r.Next(i + 1)
		default:
			return i
		}
	}
}

// suspectDecoration notes a declared name that looks like an unknown decoration beside the real name.
func (r *reader) suspectDecoration(d declarator) {
	name := r.At(d.name)
	isPlainWord := func(i int) bool {
		return r.Kind(i) == source.Word && !r.isQualifier(i) && !r.Is(i, integerWords) && !r.Is(i, keywords)
	}
	followsName := isPlainWord(d.name-1) && r.Kind(d.name-2) == source.Word && !r.isQualifier(d.name-2)
	precedesName := r.At(d.name-1) == "*" && r.Kind(d.name+1) == source.Word
	if (followsName || precedesName) && len(name) > 3 && name == strings.ToUpper(name) && r.macros[name] == nil {
		r.suggestDefine(name + "=")
	}
}
