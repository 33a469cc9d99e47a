package minlex

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/sudoku/internal/cells"
)

// The forms themselves are tested through package sudoku.

func TestSecondRowsAreTheSmallestOfClassesThatCoverAllPairs(t *testing.T) {
	table := pairTables()
	if i := slices.IndexFunc(table.entries[:], func(e pairEntry) bool { return e.count == 0 }); i >= 0 {
		t.Errorf("permutation %d is in no class", i)
	}
	if !slices.IsSorted(secondRows[:]) {
		t.Error("the classes are out of order")
	}
	for _, row := range secondRows {
		for _, order := range &table.orders {
			var moved [9]byte
			for position, column := range order.columns[:9] {
				moved[position] = '0' + order.labels[row[column]-'1']
			}
			if string(moved[:]) < row {
				t.Errorf("%s has the smaller equivalent %s", row, moved)
			}
		}
	}
}

// The key is exact whatever the colours are, so only this test sees them go bad.
func TestColoursSeldomTie(t *testing.T) {
	const solution, tries = "123456789457893612986217354274538196531964827698721435342685971715349268869172543", 1000
	random := rand.New(rand.NewPCG(1, 2))
	ties := 0
	for range tries {
		var grid [81]uint8
		for _, cell := range random.Perm(81)[:26] {
			grid[cell] = solution[cell] - '0'
		}
		var lines cells.Lines
		lines.Load(&grid)
		if !sortByColour(new(cells.Layout), &lines) {
			ties++
		}
	}
	if ties > tries/50 {
		t.Errorf("%d of %d puzzles have equal colours", ties, tries)
	}
}
