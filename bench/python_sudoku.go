package main

import (
	_ "embed"
	"strconv"
)

func init() { suites = append(suites, pythonSudokuSuite) }

//go:embed python_sudoku.py
var pythonSudokuScript string

func pythonSudokuSuite(b *bench) {
	b.job("python sudoku.canon, two cores, a million puzzles", func() {
		const count = 1_000_000
		puzzles := b.disguisedFile("million.txt", withCopies(count, distinctPuzzles(count)))
		command := b.hapax("sudoku", "canon", puzzles)
		command.allCores, command.stdout = true, b.scratch("forms.txt")
		theirs := b.race(command)[0].wall
		times := b.timesFrom(b.python("numpy-python", pythonSudokuScript, puzzles, command.stdout, strconv.Itoa(b.rounds)))
		for i, kind := range []string{"uint8 array", "int64 array", "list of strings"} {
			r := timeRow(times[2*i], "the command", theirs)
			if r.variant = kind; i < 2 {
				r.target, r.note = 0.5, "NumPy takes "+seconds(times[2*i+1])+" to copy the array"
			}
			b.report(r)
		}
	})
}
