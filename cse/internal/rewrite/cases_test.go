package rewrite_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/hapax/cse"
)

// A trial is a program, and what must hold of its rewrite besides giving the same numbers.
type trial struct {
	name, text                 string
	expectations               [][]string // see meet
	tolerance                  float64
	overlaps, isLong, isRandom bool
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
			case "overlaps":
				c.overlaps = true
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

// meet checks a result in safe arithmetic against a trial's expectations.
func (c trial) meet(t *testing.T, result *cse.Result) {
	text, notes := string(result.Text), fmt.Sprint(result.Source.Left)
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

func optimize(t testing.TB, in cse.Input, math cse.Math) *cse.Result {
	t.Helper()
	result, err := cse.Optimize(t.Context(), in, cse.Options{Math: math, Effort: cse.Greedy})
	if err != nil {
		t.Fatalf("%v, in\n%.6000s", err, in.Text)
	}
	return result
}

// compareRuns runs each program as it is, rewritten exactly, and rewritten in safe
// arithmetic and then once more. Its arguments are promised to be real, and apart.
func compareRuns(t *testing.T, language cse.Language, execute executor, trials []trial) {
	var originals, exact, safe, twice []string
	for _, c := range trials {
		in := cse.Input{Syntax: language, Text: []byte(c.text), Real: []string{"in1"}, NoOverlap: !c.overlaps}
		result := optimize(t, in, cse.Safe)
		c.meet(t, result)
		originals, safe = append(originals, c.text), append(safe, string(result.Text))
		exact = append(exact, string(optimize(t, in, cse.Exact).Text))
		in.Text = result.Text
		twice = append(twice, string(optimize(t, in, cse.Fast).Text))
	}
	want := execute(t, originals)
	for mode, programs := range map[string][]string{"exact": exact, "safe": safe, "safe, then fast": twice} {
		got := execute(t, programs)
		for i, c := range trials {
			if mode == "exact" {
				c.tolerance = 0
			}
			if !agree(got[i], want[i], c.tolerance, 1) {
				t.Errorf("%s, %s: got\n%v, want\n%v, from\n%s\nwhich was\n%s", c.name, mode, got[i], want[i], programs[i], c.text)
			}
		}
	}
}

func TestC(t *testing.T) {
	t.Parallel()
	compareRuns(t, "c", compiled("gcc", ".c", cHeaders, apart), append(readTrials(t, "c.txtar"), randomTrials(randomC)...))
}

func TestCPP(t *testing.T) {
	t.Parallel()
	headers := cHeaders + "#include <array>\n#include <cmath>\n#include <complex>\n#include <vector>\n"
	compareRuns(t, "cpp", compiled("g++", ".cpp", headers, apart), append(readTrials(t, "c.txtar"), readTrials(t, "cpp.txtar")...))
}

func TestMATLAB(t *testing.T) {
	t.Parallel()
	compareRuns(t, "matlab", inOctave, append(readTrials(t, "matlab.txtar"), randomTrials(randomMATLAB)...))
}
