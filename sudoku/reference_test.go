package sudoku_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// This file has slow and plain ways to do what the package does, and test inputs.

// everyCellMap visits the 3,359,232 images of g. It passes over those that
// start with rows which promising turns down.
func everyCellMap(g sudoku.Grid, promising func(start []uint8) bool, visit func(sudoku.Grid)) {
	for n := range 2 * cells.LineOrders {
		columns := cells.LineOrder(n / 2)
		var image sudoku.Grid
		var place func(rows []int)
		place = func(rows []int) {
			depth := len(rows)
			if depth == 9 {
				visit(image)
				return
			}
			for row := range 9 {
				if slices.Contains(rows, row) || depth%3 != 0 && row/3 != rows[depth-1]/3 {
					continue
				}
				for i, column := range columns[:9] {
					image[9*depth+i] = g[[]int{9*row + int(column), 9*int(column) + row}[n%2]]
				}
				if promising(image[:9*depth+9]) {
					place(append(rows, row))
				}
			}
		}
		place(make([]int, 0, 9))
	}
}

// numbered relabels digits in the order of their first appearance.
func numbered(start []uint8) (result sudoku.Grid) {
	var labels [10]uint8
	next := uint8(1)
	for i, digit := range start {
		if digit != 0 && labels[digit] == 0 {
			labels[digit] = next
			next++
		}
		result[i] = labels[digit]
	}
	return result
}

func clueMarks(start []uint8) (result sudoku.Grid) {
	for i, digit := range start {
		result[i] = min(digit, 1)
	}
	return result
}

// slowSmallest returns the image of g that is smallest by rank and then by its
// numbered digits, and how many cell maps make it.
func slowSmallest(g sudoku.Grid, rank func([]uint8) sudoku.Grid) (best sudoku.Grid, count int) {
	best = numbered(g[:])
	bestRank := rank(best[:])
	promising := func(start []uint8) bool {
		ranked := rank(start)
		return slices.Compare(ranked[:len(start)], bestRank[:len(start)]) <= 0
	}
	everyCellMap(g, promising, func(image sudoku.Grid) {
		image = numbered(image[:])
		if ranked := rank(image[:]); ranked != bestRank || slices.Compare(image[:], best[:]) < 0 {
			best, bestRank, count = image, ranked, 0
		}
		if image == best {
			count++
		}
	})
	return best, count
}

func slowFits(small, large sudoku.Grid) (fits bool) {
	promising := func(start []uint8) bool {
		under := large
		for i, digit := range start {
			under[i] *= min(digit, 1)
		}
		return !fits && numbered(start) == numbered(under[:len(start)])
	}
	everyCellMap(small, promising, func(sudoku.Grid) { fits = true })
	return fits
}

const (
	smallestGrid  = "123456789456789123789123456214365897365897214897214365531642978642978531978531642"
	largestGrid   = "123456789457893612986217354274538196531964827698721435342685971715349268869172543"
	mostSymmetric = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"
)

func parse(t testing.TB, text string) sudoku.Grid {
	t.Helper()
	g, err := sudoku.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(9, 81)) }

// keep blanks all but some of g's cells, chosen at random.
func keep(random *rand.Rand, g sudoku.Grid, clues int) sudoku.Grid {
	for _, cell := range random.Perm(81)[clues:] {
		g[cell] = 0
	}
	return g
}

// assortedGrids have any number of clues. Half come from a very symmetric
// solution, and half have a regular pattern, so that ties and forks abound.
func assortedGrids(t testing.TB, n int) []sudoku.Grid {
	random := seeded()
	grids := puzzlegen.Solutions(1, n)
	for i, g := range grids {
		if i%2 == 0 {
			g = parse(t, mostSymmetric)
		}
		switch i / 2 % 4 {
		case 0, 1:
			g = keep(random, g, random.IntN(82))
		case 2: // whole lines, boxes and digits are missing
			some := func() int { return random.IntN(512) | random.IntN(512) | random.IntN(2)*511 }
			rows, columns, boxes, digits := some(), some(), some(), some()
			for cell, digit := range g {
				g[cell] *= uint8(rows >> (cell / 9) & (columns >> (cell % 9)) & (boxes >> (cell/27*3 + cell%9/3)) & (digits >> (digit - 1)) & 1)
			}
		case 3: // the pattern is the same after a half turn
			half := keep(random, g, 5+random.IntN(30))
			for cell := range g {
				g[cell] *= min(half[cell]|half[80-cell], 1)
			}
		}
		grids[i] = g
	}
	return grids
}
