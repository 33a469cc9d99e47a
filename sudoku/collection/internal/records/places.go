package records

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/hapax/sudoku"
)

// maxShortestList is a number of cells that seldom make a proper puzzle if they
// are drawn at random. Any 50 would, so longer lists prove nothing by themselves.
const maxShortestList = 30

// addPlaces reads a record that has a solution, and lists of the places of its
// clues, as one puzzle for each list. Such lists could count from 0 or from 1, or
// give the blanks. So it reports false unless exactly one way of counting makes every
// list a puzzle with one solution, and some list is too short for that to be chance.
func (b *Batch) addPlaces(start, end, at int, vs values) bool {
	var solution *sudoku.Grid
	var lists [][]int
	var fields []int
	for i := range vs {
		var places []int
		v := &vs[i]
		list := b.text[v.at:max(v.at, end)]
		switch {
		case v.content == solved && !v.isSmall && solution == nil:
			solution = &v.grid
		case v.content == doubtful && json.Unmarshal(list[:bytes.IndexByte(list, ']')+1], &places) == nil:
			lists, fields = append(lists, places), append(fields, v.field)
		default:
			return false
		}
	}
	if solution == nil || !slices.ContainsFunc(lists, func(places []int) bool { return len(places) <= maxShortestList }) {
		return false
	}
	fromZero, fromOne := properPuzzles(solution, lists, 0), properPuzzles(solution, lists, 1)
	if (fromZero == nil) == (fromOne == nil) {
		return false
	}
	for i, puzzle := range append(fromZero, fromOne...) {
		if b.admit(start, end, at, 9) {
			b.addPuzzle(start, end, at, fields[i], &puzzle, solution)
		}
	}
	b.doubt(at, "this record gives its puzzles as lists of places")
	return true
}

// properPuzzles returns the puzzle of each list, or nil if any has not exactly one solution.
func properPuzzles(solution *sudoku.Grid, lists [][]int, first int) []sudoku.Grid {
	puzzles := make([]sudoku.Grid, len(lists))
	for i, places := range lists {
		for _, place := range places {
			cell := place - first
			if cell < 0 || cell >= gridCells || puzzles[i][cell] != 0 {
				return nil
			}
			puzzles[i][cell] = solution[cell]
		}
		if _, solvability := sudoku.Solve(puzzles[i]); solvability != sudoku.Unique {
			return nil
		}
	}
	return puzzles
}
