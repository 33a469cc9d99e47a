package contest

import (
	"io"
	"regexp"
	"strings"
	"testing"
)

var sudokuCase = "1\n" + regexp.MustCompile(".{9}").ReplaceAllString(
	"428751936931826574756943281274615893369482715185379462647538129513297648892164357"+
		"010000000506803000070040003005007000040215300000000607000600004000301000103500800", "$0\n")

func TestSudokuTakesInputAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		sudokuCase,
		strings.TrimSpace(sudokuCase),
		strings.ReplaceAll(sudokuCase, "\n", "\r\n\r\n"),
		strings.ReplaceAll(sudokuCase, "0", " . "),
	} {
		var out strings.Builder
		if err := Sudoku("in", strings.NewReader(text), &out); err != nil || out.String() != "Yes\n" {
			t.Errorf("%q: got %q, %v", text, &out, err)
		}
	}
}

func TestSudokuErrors(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(sudokuCase, from, to, 1) }
	for want, text := range map[string]string{
		"in:1:1: expected the number of cases, found the end":  "",
		`in:1:1: expected the number of cases, found "-1"`:     "-" + sudokuCase,
		"in:20:1: expected a solved grid, found the end":       edit("1", "2"),
		"in:20:1: text after the last case":                    sudokuCase + "1\n",
		`in:2:2: "0" cannot be a cell of a solved grid`:        edit("428", "408"),
		"in:3:1: found 8 cells in a row of a solved grid":      edit("931", "31"),
		"in:1:1: lines end in a carriage return alone":         strings.ReplaceAll(sudokuCase, "\n", "\r"),
		"in:11:3: two 1s in row 1":                             edit("010000000", "011000000"),
		"in:2:1: expected a solved grid, found a line of over": "1\n" + strings.Repeat("1", 1<<17),
	} {
		if err := Sudoku("in", strings.NewReader(text), io.Discard); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzSudoku(f *testing.F) {
	f.Add(sudokuCase)
	f.Fuzz(func(t *testing.T, text string) {
		if err := Sudoku("in", strings.NewReader(text), io.Discard); err != nil && !strings.HasPrefix(err.Error(), "in:") {
			t.Errorf("an error without a place: %v", err)
		}
	})
}
