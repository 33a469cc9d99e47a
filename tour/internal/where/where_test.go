package where

import (
	"errors"
	"strings"
	"testing"

	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
)

func evaluate(source string) (bool, error) {
	condition, err := Compile(source, func(name string) (Column, error) {
		text, found := map[string]string{"x": "0.1", "y": "0.2", "n": "-7", "python": "3.10", "θ": "red", "two words": "2", "on": "true", "depth": "5"}[name]
		if !found {
			return Column{}, errors.New("no such axis")
		}
		texts := []string{text}
		if name == "depth" {
			texts = append(texts, "auto")
		}
		return Column{Column: axis.Listed(axis.Declaration{Name: name}, texts)}, nil
	})
	if err != nil {
		return false, err
	}
	return condition.Holds([]coord.Value{0})
}

func TestConditions(t *testing.T) {
	for _, source := range []string{
		"x + y == 0.3", "x + y <= 0.3 && !(x + y < 0.3)", "x < y < 0.3", "1 / 3 * 3 == 1", "x != 0.10000000000000000001",
		"-x**2 == -0.01", "x^-2 >= 100", "10**30 + x > 1e30", "n % 3 == 2", "y % x == 0",
		"abs(n) == 7", "floor(n / 2) == -4 and ceil(n / 2) == -3 and round(n / 2) == -4", "min(x, y, 1) == x and max(x, y) == y",
		`θ == "red" and x == 0.1`, "θ not in ['green', 'blue']", "x in [0.10, 2]", "n in -9..9 and x not in 0..1",
		"python == 3.1 and python == '3.10' and python != '3.1'", "θ startsWith 'r' and θ endsWith 'd' and θ contains 'e' and θ matches '^r.d$'",
		`$env["two words"] == 2`, "on == true", "(n < 0 ? x : y) == 0.1", "n < 0 or 1 / 0 > 1",
		"on and not (θ == on)", `depth == "auto" or depth > 4`, "number(depth) == 5.0 and 'a//b' contains '//'", "depth in [5, 'auto'] and θ != 5", "'e\u0301' == '\u00e9'",
		"sqrt(0.09 + 0.16) == 0.5 and sqrt(0) == 0", "1.414213562373095048801688 < sqrt(2) < 1.414213562373095048801689",
	} {
		for source, want := range map[string]bool{source: true, "not (" + source + ")": false} {
			if got, err := evaluate(source); got != want || err != nil {
				t.Errorf("%s: got %t, %v", source, got, err)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"θ == red":        `condition:1:6: no such axis; put a word in quotes, as in "red"`,
		"x = 1":           "condition:1:3: write == to compare",
		"x + 1":           "is not a condition",
		"θ > 1":           "θ is not a number",
		"'a' == x + 1":    "different kinds",
		"θ or on":         "neither true nor false",
		"sin(x) < 1":      "the functions are",
		"sqrt(n) < 1":     "negative",
		"x**0.5 < 1":      "whole number",
		"9**9**9 > 1":     "too large",
		"x % (y - y) > 0": "division by zero",
		"x.y > 1":         "cannot be used here",
	} {
		if _, err := evaluate(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
