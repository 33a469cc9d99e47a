package minlex

import (
	"fmt"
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

// someClues returns cells of one solved grid, in a random order of columns.
func someClues(random *rand.Rand, count int) (grid [81]uint8) {
	const solution = "123456789457893612986217354274538196531964827698721435342685971715349268869172543"
	columns := cells.LineOrder(random.IntN(cells.LineOrders))
	for _, cell := range random.Perm(81)[:count] {
		grid[cell] = solution[cell/9*9+int(columns[cell%9])] - '0'
	}
	return grid
}

// traceSearch describes the candidates after each row, without the shortcut for the last rows.
func traceSearch(grid *[81]uint8) (trace []string) {
	var s Search
	depth := 1
	if s.load(grid); s.solved() {
		s.seedFirstBand()
		depth = 3
	} else {
		s.seedFirstRow()
	}
	for ; ; depth++ {
		for _, c := range s.candidates {
			trace = append(trace, fmt.Sprintf("rows %v, columns %v, labels %v, unused %o, ties %o", c.Rows[:depth], c.Columns[:9], c.Labels[:10], c.unused, s.ties))
		}
		if depth == 9 {
			return trace
		}
		s.fillRow(depth, successorsAt[depth], depth-1)
	}
}

func TestKernelsKeepTheSameCandidates(t *testing.T) {
	if !cells.UseAVX2 {
		t.Skip("only the portable kernels run here")
	}
	defer func() { cells.UseAVX2 = true }()
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 4 * 82 {
		grid := someClues(random, i%82)
		cells.UseAVX2 = false
		want := traceSearch(&grid)
		cells.UseAVX2 = true
		if got := traceSearch(&grid); !slices.Equal(got, want) {
			t.Fatalf("%v:\nvector   %q\nportable %q", grid, got, want)
		}
	}
}

// The key is exact whatever the colours are, so only this test sees them go bad.
func TestColoursSeldomTie(t *testing.T) {
	const tries = 1000
	random := rand.New(rand.NewPCG(1, 2))
	ties := 0
	for range tries {
		grid := someClues(random, 26)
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
