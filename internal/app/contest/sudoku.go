package contest

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
)

// Sudoku solves NWERC 2006's problem. For each solved grid and puzzle, it writes
// whether the puzzle's solution is equivalent to the grid.
func Sudoku(name string, r io.Reader, w io.Writer) error {
	in := sudokuInput{name: name, lines: bufio.NewScanner(r)}
	count, err := in.line("the number of cases")
	if err != nil {
		return err
	}
	cases, err := strconv.ParseUint(count, 10, 63)
	if err != nil {
		return diag.At(name, in.number, 1, "expected the number of cases, found %.20q", count)
	}
	out := bufio.NewWriter(w)
	for range cases {
		solved, err := in.grid("123456789", "a solved grid")
		if err != nil {
			return err
		}
		puzzle, err := in.grid("0123456789.", "a puzzle")
		if err != nil {
			return err
		}
		comparison, err := sudoku.Compare(puzzle, solved)
		if err != nil {
			return err
		}
		if comparison.Relation <= sudoku.Subset {
			out.WriteString("Yes\n")
		} else {
			out.WriteString("No\n")
		}
	}
	if _, err := in.line(""); err == nil {
		return diag.At(name, in.number, 1, "text after the last case: the first line says there are %d", cases)
	}
	return errors.Join(in.lines.Err(), out.Flush())
}

type sudokuInput struct {
	name   string
	lines  *bufio.Scanner
	number int // of the line read last
}

// line returns the next line that is not blank, without its spaces.
func (in *sudokuInput) line(expected string) (string, error) {
	for in.lines.Scan() {
		in.number++
		if strings.Contains(strings.TrimSpace(in.lines.Text()), "\r") {
			return "", diag.At(in.name, in.number, 1, "lines end in a carriage return alone; save the file with LF or CRLF")
		}
		if text := strings.Join(strings.Fields(in.lines.Text()), ""); text != "" {
			return text, nil
		}
	}
	switch err := in.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", diag.At(in.name, in.number+1, 1, "expected %s, found a line of over 64 KiB", expected)
	case err != nil:
		return "", err
	}
	return "", diag.At(in.name, in.number+1, 1, "expected %s, found the end of the input", expected)
}

// grid reads nine lines of nine of the allowed characters.
func (in *sudokuInput) grid(allowed, kind string) (sudoku.Grid, error) {
	var cells strings.Builder
	var lineOfRow [9]int
	for row := range lineOfRow {
		text, err := in.line(kind)
		if err != nil {
			return sudoku.Grid{}, err
		}
		if rest := strings.TrimLeft(in.lines.Text(), allowed+" \t"); rest != "" {
			return sudoku.Grid{}, diag.At(in.name, in.number, len(in.lines.Text())-len(rest)+1, "%.1q cannot be a cell of %s", rest, kind)
		}
		if len(text) != 9 {
			return sudoku.Grid{}, diag.At(in.name, in.number, 1, "found %d cells in a row of %s, expected 9", len(text), kind)
		}
		cells.WriteString(text)
		lineOfRow[row] = in.number
	}
	grid, err := sudoku.Parse(cells.String())
	if clash, ok := errors.AsType[*diag.Error](err); ok {
		cell := clash.Column - 1
		return grid, diag.At(in.name, lineOfRow[cell/9], cell%9+1, "%s", clash.Cause)
	}
	return grid, err
}
