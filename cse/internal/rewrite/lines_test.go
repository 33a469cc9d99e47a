package rewrite_test

import (
	"strings"
	"testing"

	"example.com/hapax/cse"
)

func TestFortranThatUsesLineNumbersStays(t *testing.T) {
	const file = "DEFINITION\nsubroutine f(x, y, a, b, n)\nx = sin(a + b)*a\ny = sin(a + b)*b\nn = USE\nend subroutine\n"
	header := func(string) ([]byte, error) { return []byte("#define HERE __LINE__\n"), nil }
	for _, c := range []struct {
		definition, use string
		stays           bool
	}{
		{"", "7", false},
		{"", "__LINE__", true},
		{"#define HERE __LINE__", "HERE", true},
		{`#include "here.h"`, "HERE", true},
	} {
		text := strings.NewReplacer("DEFINITION", c.definition, "USE", c.use).Replace(file)
		in := cse.Input{Syntax: cse.Fortran, Text: []byte(text)}
		in.Preprocessor.ReadHeader = header
		if got := string(optimize(t, in, "").Text); (got == text) != c.stays {
			t.Errorf("%s\nbecomes\n%s", text, got)
		}
	}
}
