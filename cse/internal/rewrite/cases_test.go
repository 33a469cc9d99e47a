package rewrite_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/hapax/cse"
)

// A trial is a program, and what must hold of its rewrite besides giving the same numbers.
type trial struct {
	name, text   string
	expectations [][]string // see meet
	tolerance    float64
}

func readTrials(t testing.TB, file string) (trials []trial) {
	archive, err := txtar.ParseFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	expectation := regexp.MustCompile(`(?m)^/// (\w+):? ?(.*)\n`)
	for _, f := range archive.Files {
		c := trial{name: f.Name, text: expectation.ReplaceAllString(string(f.Data), ""), tolerance: 1e-13}
		gain := []string{"fewer", ""}
		for _, match := range expectation.FindAllStringSubmatch(string(f.Data), -1) {
			switch match[1] {
			case "bits":
				c.tolerance = 0
			case "within":
				c.tolerance, _ = strconv.ParseFloat(match[2], 64)
			case "same":
				gain = match[1:]
			default:
				c.expectations = append(c.expectations, match[1:])
			}
		}
		c.expectations = append(c.expectations, gain)
		trials = append(trials, c)
	}
	return trials
}

// meet checks a result in the default mode against a trial's expectations.
func (c trial) meet(t *testing.T, result *cse.Result) {
	text, notes := string(result.Text), strings.Join(result.Notes, "\n")
	for _, e := range c.expectations {
		holds := map[string]bool{
			"fewer": result.After.Total() < result.Before.Total(),
			"same":  text == c.text,
			"has":   strings.Contains(text, e[1]),
			"lacks": !strings.Contains(text, e[1]),
			"note":  strings.Contains(notes, e[1]),
		}
		if !holds[e[0]] {
			t.Errorf("%s: want %q, got\n%s\n%s", c.name, e, text, notes)
		}
	}
}

func optimize(t testing.TB, syntax, text string, math cse.Math) *cse.Result {
	t.Helper()
	result, err := cse.Optimize(t.Context(), cse.Input{Syntax: cse.Language(syntax), Text: []byte(text)}, cse.Options{Math: math, Effort: cse.Greedy})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return result
}

// compareRuns runs each program as it is, rewritten exactly, and rewritten in
// the default mode and then once more.
func compareRuns(t *testing.T, syntax string, execute executor, trials []trial) {
	var originals, exact, safe, twice []string
	for _, c := range trials {
		result := optimize(t, syntax, c.text, cse.Safe)
		c.meet(t, result)
		originals, safe = append(originals, c.text), append(safe, string(result.Text))
		exact = append(exact, string(optimize(t, syntax, c.text, cse.Exact).Text))
		twice = append(twice, string(optimize(t, syntax, string(result.Text), cse.Fast).Text))
	}
	want := execute(t, originals)
	for mode, programs := range map[string][]string{"exact": exact, "safe": safe, "safe, then fast": twice} {
		got := execute(t, programs)
		for i, c := range trials {
			if mode == "exact" {
				c.tolerance = 0
			}
			if !agree(got[i], want[i], c.tolerance) {
				t.Errorf("%s, %s: got\n%v, want\n%v, from\n%s\nwhich was\n%s", c.name, mode, got[i], want[i], programs[i], c.text)
			}
		}
	}
}

func TestC(t *testing.T) {
	t.Parallel()
	compareRuns(t, "c", compiled("gcc", ".c", cHeaders), append(readTrials(t, "c.txtar"), randomTrials(randomC)...))
}

func TestCPP(t *testing.T) {
	t.Parallel()
	headers := cHeaders + "#include <array>\n#include <cmath>\n#include <complex>\n#include <vector>\n"
	compareRuns(t, "cpp", compiled("g++", ".cpp", headers), append(readTrials(t, "c.txtar"), readTrials(t, "cpp.txtar")...))
}

func TestMATLAB(t *testing.T) {
	t.Parallel()
	compareRuns(t, "matlab", inOctave, append(readTrials(t, "matlab.txtar"), randomTrials(randomMATLAB)...))
}
