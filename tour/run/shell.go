package run

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var shells = []string{"sh", "bash", "dash", "ash", "ksh", "zsh"}

// shellCode has, for the quote that is open, the characters that a shell would act on.
// A space is not among them, since a value may be meant as several options.
var shellCode = map[byte]string{0: "$`\\\"'&|;<>()*?[#~\n", '"': "$`\\\"", '\'': "'"}

// checkShellText refuses a value that a placeholder in the text of "sh -c" would turn into code.
func (s *script) checkShellText(t template) error {
	text, found := t.shellText()
	if !found {
		return nil
	}
	var open byte
	for i, column := range text.columns {
		open = quoteAfter(open, text.texts[i])
		c := s.columns[column]
		for value := 0; !c.Numeric() && value < c.Len(); value++ {
			if strings.ContainsAny(c.Value(value), shellCode[open]) {
				return fmt.Errorf(`the shell would read the value %q as code; write "$%s" in place of {%s}`, c.Value(value), s.variables[column], c.Name())
			}
		}
	}
	return nil
}

// shellText returns the word that a shell is given to run.
func (t template) shellText() (text word, found bool) {
	isShell := false
	for i := 0; i+1 < len(t); i++ {
		switch literal := t[i].texts[0]; {
		case slices.Contains(shells, path.Base(literal)):
			isShell = true
		case !strings.HasPrefix(literal, "-"):
			isShell = isShell && strings.HasSuffix(t[i-1].texts[0], "o") // the name after -o, or else a script's
		case isShell && !strings.HasPrefix(literal, "--") && strings.Contains(literal, "c"):
			return t[i+1], true
		}
	}
	return word{}, false
}

// quoteAfter returns the quote that is open after some shell text, or 0.
func quoteAfter(open byte, text string) byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && open != '\'':
			i++
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		}
	}
	return open
}
