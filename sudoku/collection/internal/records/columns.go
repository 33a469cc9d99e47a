package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hapax/sudoku"
)

// A column is what a sample of records holds in one field, or under one key.
type column struct {
	name      string // empty if there is no heading
	grids     int    // values that look like grids
	fullGrids int
}

func (c *column) see(value []byte) {
	var g sudoku.Grid
	good := decodeValue(&g, value) == nil
	if good || looksLikePuzzle(value) {
		c.grids++
	}
	if good && isFull(&g) {
		c.fullGrids++
	}
}

func (c column) mostlyFull() bool { return 2*c.fullGrids > c.grids }

// decodeValue is decode for a field, which may also be a list of cells or rows.
func decodeValue(g *sudoku.Grid, value []byte) *fault {
	if cells, isList := listedCells(value); isList {
		return decodeList(g, cells)
	}
	return decode(g, value, 0, len(value))
}

func namesPuzzles(name string) bool {
	return isOneOf(name, "puzzle", "quiz", "quizze", "question", "problem", "given", "clue", "board", "sudoku", "grid", "input", "mission")
}

func namesSolutions(name string) bool {
	return isOneOf(name, "solution", "answer", "solved", "label", "target", "output")
}

// isOneOf ignores letter case, plurals, and the keys that a key is nested in.
func isOneOf(name string, nouns ...string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return slices.Contains(nouns, strings.TrimSuffix(strings.ToLower(name), "s"))
}

// chooseColumn returns the index of the puzzles' column: the one wanted, or else
// the only one that can be it.
func chooseColumn(columns []column, wanted string) (int, error) {
	var all []int
	for i := range columns {
		all = append(all, i)
	}
	if wanted != "" {
		return findColumn(columns, wanted, all)
	}
	// Each test narrows the choice, unless it would leave nothing.
	choice := all
	for _, test := range []func(column) bool{
		// A column of mangled puzzles must not give way to their solutions.
		func(c column) bool { return c.grids > 0 && !namesSolutions(c.name) },
		func(c column) bool { return c.grids > 0 || namesPuzzles(c.name) },
		func(c column) bool { return !c.mostlyFull() },
		func(c column) bool { return namesPuzzles(c.name) },
	} {
		if passed := slices.DeleteFunc(slices.Clone(choice), func(i int) bool { return !test(columns[i]) }); len(passed) > 0 {
			choice = passed
		}
	}
	switch {
	case len(choice) == 0 || columns[choice[0]].grids == 0 && !namesPuzzles(columns[choice[0]].name):
		return 0, fmt.Errorf("found no puzzles in the columns (%s); name one with --column", listColumns(columns, all))
	case len(choice) > 1:
		return 0, fmt.Errorf("several columns could hold the puzzles (%s); choose one with --column", listColumns(columns, choice))
	}
	return choice[0], nil
}

func findColumn(columns []column, wanted string, all []int) (int, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(columns, func(c column) bool { return same(c.name, wanted) }); i >= 0 {
			return i, nil
		}
	}
	if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(columns) {
		return number - 1, nil
	}
	return 0, fmt.Errorf("--column %s is not among the columns (%s)", wanted, listColumns(columns, all))
}

func listColumns(columns []column, indexes []int) string {
	var names []string
	for _, i := range indexes {
		if name := columns[i].name; name != "" {
			names = append(names, strconv.Quote(name))
		} else {
			names = append(names, strconv.Itoa(i+1))
		}
	}
	return strings.Join(names, ", ")
}
