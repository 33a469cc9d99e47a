package run

import (
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

var testNames = []string{"x", "gate v"}

func TestValuesGoIntoWordsAsText(t *testing.T) {
	values := []string{`a "b" $(c) {gate v}`, "3.10"}
	for command, want := range map[string][]string{
		`set {x}`:                      {"set", values[0]},
		`set '--v={gate v}V' "{x}{x}"`: {"set", "--v=3.10V", values[0] + values[0]},
		`set {{x}} {{{x}}} ''`:         {"set", "{x}", "{" + values[0] + "}", ""},
		`set a\ b "c\"d\e" '>' $HOME`:  {"set", "a b", `c"d\e`, ">", "$HOME"},
		`sh -c 'a && b > c'`:           {"sh", "-c", "a && b > c"},
	} {
		parsed, err := splitTemplate(command, testNames)
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		if got := parsed.fill(values); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestBadCommands(t *testing.T) {
	for command, want := range map[string]string{
		`set {y}`:        "unknown placeholder {y}: the sweep has x, gate v",
		`set {}`:         "unknown placeholder {}",
		`set {x`:         "lone {; write {{",
		`set x}`:         "lone }; write }}",
		`set 'x`:         "unterminated",
		` `:              "no program",
		`echo {x} > rig`: "> means nothing without a shell",
		"set \xff":       "not UTF-8",
	} {
		if _, err := splitTemplate(command, testNames); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}

// Any text survives doubling its braces and quoting, and no text makes the parser panic.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"", "{x}", "it's {{", "# a\n\\", "}{", "~ >"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		splitTemplate(text, testNames)
		text = strings.ToValidUTF8(text, "")
		words, err := shellquote.Split(quote([]string{"set", strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}))
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := newTemplate(words, testNames)
		if err != nil || !slices.Equal(parsed.fill(nil), []string{"set", text}) {
			t.Errorf("%q came out as %v, %v", text, parsed, err)
		}
	})
}
