package syntax

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// NameEnd returns the end of the name that starts at i, or i if none does.
func (s *scanner) NameEnd(i int) int {
	if s.is(i, digit) {
		return i
	}
	for start := i; ; {
		for s.is(i, letter|digit) {
			i++
		}
		if !s.is(i, joiner) {
			return i
		}
		next := s.joinedEnd(start, i)
		if next == i {
			return i
		}
		i = next
	}
}

// joinedEnd returns the end of what stands at i in the name from start on, if it
// belongs there though it is no ASCII letter or digit. Otherwise it returns i.
func (s *scanner) joinedEnd(start, i int) int {
	inName := i > start
	if s.text[i] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(s.text[i:])
		if unicode.IsLetter(r) || inName && (unicode.IsMark(r) || unicode.IsDigit(r) || r >= '₀' && r <= '₉') ||
			s.WolframTokens && (r == '°' || r == '∞') {
			return i + size
		}
		return i
	}
	if end := s.namedCharacterEnd(i); s.WolframTokens && end > i && isLetterLike(s.text[i+2:end-1]) {
		return end
	}
	if s.TeXNames {
		switch c := s.text[i]; {
		case c == '\\' && s.is(i+1, letter), c == '\'' && inName:
			return i + 1
		case c == '{' && inName && (s.text[i-1] == '_' || s.text[start] == '\\'):
			return s.bracesEnd(i)
		}
	}
	for _, j := range s.Joiners {
		if (inName || j == "::") && s.has(i, j) && s.is(i+len(j), letter) {
			return i + len(j)
		}
	}
	return i
}

// bracesEnd returns the end of the TeX group that opens at i, or i if there is none.
func (s *scanner) bracesEnd(i int) int {
	depth := 0
	for end := i; end < len(s.text); {
		r, size := utf8.DecodeRune(s.text[end:])
		switch end += size; {
		case r == '{':
			depth++
		case r == '}':
			if depth--; depth == 0 {
				return end
			}
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(` _^\,.+-/()'`, r):
			return i
		}
	}
	return i
}

// namedCharacterEnd returns the end of Mathematica's \[Name] at i, or i if there is none.
func (s *scanner) namedCharacterEnd(i int) int {
	if !s.has(i, `\[`) {
		return i
	}
	end := i + 2
	for s.is(end, letter) {
		end++
	}
	if s.at(end) != ']' {
		return i
	}
	return end + 1
}

// isLetterLike tells the named characters that Mathematica allows in a name from
// its operators, spaces and brackets.
func isLetterLike(name []byte) bool {
	_, isGreek := GreekLetter(string(bytes.TrimPrefix(name, []byte("Capital"))))
	return isGreek || otherLetters().Match(name)
}

var otherLetters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((Curly|Script|Gothic|DoubleStruck|Formal|Dotless)\w+` +
		`|(Capital)?([A-Z](Acute|Grave|Hat|Tilde|DoubleDot|Ring|Bar|Cup|Hacek|Cedilla|Slash)|AE|Digamma|Koppa|Stigma|Sampi)` +
		`|SZ|Aleph|Bet|Gimel|Dalet|Micro|Angstrom|Mho|Prime|DoublePrime|Dagger|Sun|Earth|UnderBracket` +
		`|Degree|Infinity|ExponentialE|Imaginary[IJ])$`)
})
