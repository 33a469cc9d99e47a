package axis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/tour/internal/exact"
)

// Any text is a valid word, so a slip of syntax, or the syntax of another
// language, would pass for some other sweep. This file recognises such slips, and
// gives the form that was meant.

const (
	orQuote   = "; put it in double quotes if it is text"
	rightForm = "write A,B,C for a list, or START:STOP:STEP for a range"
)

// generators are what other languages call a function that makes a range.
var generators = []string{"range", "arange", "linspace", "logspace", "geomspace", "seq"}

func isWord(text string) bool { return !exact.IsNumber(text) }

// findSlip returns an error if the items of a list seem meant as something else.
func findSlip(items []string) error {
	text, has := strings.Join(items, ","), func(test func(string) bool) bool { return slices.ContainsFunc(items, test) }
	switch inside, bracketed := withoutBrackets(items); {
	case bracketed:
		form := "write " + strings.Join(strings.Fields(strings.ReplaceAll(inside, ",", " ")), ",")
		if strings.Contains(inside, "..") {
			form = rightForm
		}
		return fmt.Errorf("values take no brackets; %s%s", form, orQuote)
	case has(callsGenerator), splitsBrackets(items):
		return fmt.Errorf("%s is not a list of values; %s%s", text, cmp.Or(linspaceForm(text), rightForm), orQuote)
	case slices.Contains(items, ""):
		return errors.New(`a value is empty; write "" if that is meant`)
	case slices.Contains(items, "..."), slices.Contains(items, "…"), slices.Contains(items, ".."):
		return fmt.Errorf("a list cannot leave values out; %s%s", rightForm, orQuote)
	case len(items) > 1 && has(func(item string) bool {
		return looksLikeRange(item) && (strings.Count(item, ":") == 2 || strings.HasPrefix(item, "lin:") || strings.HasPrefix(item, "log:") || strings.Contains(item, ".."))
	}):
		return errors.New("a list cannot hold a range; write its values out, or put it in double quotes if it is text")
	case has(func(item string) bool { return isWord(item) && !isWord(strings.Replace(item, "\u2212", "-", 1)) }):
		return fmt.Errorf("a minus sign is not the keyboard's; write %s", strings.ReplaceAll(text, "\u2212", "-"))
	}
	numbers := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ';' })
	if len(items) == 1 && len(numbers) > 1 && !slices.ContainsFunc(numbers, isWord) {
		return fmt.Errorf("commas go between values; write %s%s", strings.Join(numbers, ","), orQuote)
	}
	return nil
}

// withoutBrackets returns what is inside the brackets of [a,b], (1,2), {1..5} or [1 2 3].
func withoutBrackets(items []string) (inside string, bracketed bool) {
	text := strings.Join(items, ",")
	if len(text) < 2 || !slices.Contains([]string{"[]", "()", "{}"}, text[:1]+text[len(text)-1:]) {
		return "", false
	}
	inside = text[1 : len(text)-1]
	if len(items) > 1 {
		return inside, !strings.ContainsAny(inside, "([{")
	}
	numbers := strings.Fields(inside)
	return inside, looksLikeRange(inside) || len(numbers) > 0 && !slices.ContainsFunc(numbers, isWord)
}

// depth returns how many more brackets an item opens than it closes.
func depth(item string) (open int) {
	for _, r := range item {
		if strings.ContainsRune("([{", r) {
			open++
		} else if strings.ContainsRune(")]}", r) {
			open--
		}
	}
	return open
}

// splitsBrackets reports whether a comma of the list lies inside brackets, as in f(1,2).
func splitsBrackets(items []string) bool {
	opener := slices.IndexFunc(items, func(item string) bool { return depth(item) > 0 })
	return opener >= 0 && slices.ContainsFunc(items[opener:], func(item string) bool { return depth(item) < 0 })
}

func callsGenerator(item string) bool {
	function, _, calls := strings.Cut(item, "(")
	return calls && slices.Contains(generators, function[strings.LastIndexByte(function, '.')+1:])
}

// linspaceForm translates linspace(START,STOP,COUNT), or returns "".
func linspaceForm(text string) string {
	_, arguments, _ := strings.Cut(text, "linspace(")
	if parts := SplitList(strings.TrimSuffix(arguments, ")")); len(parts) == 3 && !slices.ContainsFunc(parts, isWord) {
		return countedForm(parts)
	}
	return ""
}

// countedForm translates START, STOP and COUNT, or returns "" if that is no count.
func countedForm(parts []string) string {
	_, _, count := threeNumbers(parts)
	if n, whole := count.Int64(); !whole || n < 2 {
		return ""
	}
	return fmt.Sprintf("for %v values write lin:%s:%s:%[1]v", count, parts[0], parts[1])
}

func threeNumbers(parts []string) (a, b, c exact.Number) {
	a, _, _ = exact.Parse(parts[0])
	b, _, _ = exact.Parse(parts[1])
	c, _, _ = exact.Parse(parts[2])
	return a, b, c
}

// looksLikeRange also accepts a range with one slip in it, which must not pass for a word.
func looksLikeRange(text string) bool {
	parts, numbers := strings.Split(strings.ReplaceAll(text, "..", ":"), ":"), 0
	for _, part := range parts {
		if !isWord(strings.TrimSpace(part)) {
			numbers++
		}
	}
	return numbers >= 2 && numbers >= len(parts)-1
}

// findRangeSlip returns an error if a range misses its stop in a way that suggests
// START:STOP:COUNT, or MATLAB's START:STEP:STOP.
func findRangeSlip(parts []string, r *Range) error {
	start, second, third := threeNumbers(parts)
	if r.at(r.Count-1).Cmp(second) == 0 {
		return nil
	}
	var forms []string
	if second.Sign() != 0 && (r.Count <= 2 || third.Cmp(start.Neg()) == 0) {
		if steps, whole := third.Sub(start).Quo(second).Int64(); whole && steps >= int64(r.Count) {
			forms = append(forms, fmt.Sprintf("for steps of %s write %s:%s:%[1]s", parts[1], parts[0], parts[2]))
		}
	}
	if r.Count > 1 && forms == nil {
		return nil
	}
	if form := countedForm(parts); form != "" {
		forms = slices.Insert(forms, 0, form)
	}
	forms = append(forms, fmt.Sprintf("if the step is meant, stop at %v", r.at(r.Count-1)))
	return fmt.Errorf("a range is START:STOP:STEP, and steps of %s from %s miss %s; %s", parts[2], parts[0], parts[1], strings.Join(forms, "; "))
}
