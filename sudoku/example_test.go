package sudoku_test

import (
	"fmt"
	"log"

	"example.com/hapax/sudoku"
)

func mustParse(text string) sudoku.Grid {
	g, err := sudoku.Parse(text)
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleCompare() {
	original := mustParse("4....1.3.93..2..............746....3.6.....1..8.379..2..7.3...9.1....64.....6...7")
	suspect := mustParse(".1.......5.68.3....7..4...3..5..7.1..4.215.........6.7...6....4...3.1.6.1.35..8..")
	comparison, err := sudoku.Compare(original, suspect)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(comparison.Relation)
	for _, step := range comparison.Steps() {
		fmt.Println(step)
	}
	// Output:
	// near-copy
	// transpose: rows become columns
	// put the rows in the order 7 9 8, 3 2 1, 6 4 5
	// put the columns in the order 9 8 7, 6 5 4, 2 3 1
	// relabel the digits 1→4 2→8 4→7 5→9 6→1 7→5 8→2 9→6
	// remove r5c7=3
	// add r4c8=1 r8c8=6
}

func ExampleCanonical() {
	puzzle := mustParse("4....1.3.93..2..............746....3.6.....1..8.379..2..7.3...9.1....64.....6...7")
	form, transform, err := sudoku.Canonical(puzzle, sudoku.MinlexForm)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(form)
	fmt.Println(transform.Inverse().Apply(form) == puzzle)
	// Output:
	// ..............1.23..2.4...5..4....6..1.237.8..2.6..57..3...27...7...6...6.5....4.
	// true
}

func ExampleCanonicalizer_Key() {
	var canon sudoku.Canonicalizer
	first := map[sudoku.Grid]int{}
	for i, puzzle := range []sudoku.Grid{
		mustParse("4....1.3.93..2..............746....3.6.....1..8.379..2..7.3...9.1....64.....6...7"),
		mustParse("..8..6..1.75........1.4.5.67.....3.44...1..2...69..1.......8..........638..7....9"),
		mustParse(".1.......5.68.3....7..4...3..5..7....4.2153........6.7...6....4...3.1...1.35..8.."),
	} {
		key, _ := canon.Key(&puzzle)
		if original, seen := first[key]; seen {
			fmt.Println("puzzle", i, "is a copy of puzzle", original)
		} else {
			first[key] = i
		}
	}
	// Output: puzzle 2 is a copy of puzzle 0
}
