package solver

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgreesWithPlainSearchOnAnyKernelAndBatch(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	const n = 3000
	puzzles, want, wantCounts := make([]grid, n), make([]grid, n), make([]uint8, n)
	var seen [3]int
	for i := range puzzles {
		puzzles[i] = randomPuzzle(random)
		first, count := plainSolve(puzzles[i])
		if wantCounts[i] = count; count == one {
			want[i] = first
		}
		seen[count]++
	}
	if slices.Min(seen[:]) < n/10 {
		t.Fatalf("too few of one kind: %v", seen)
	}
	for _, k := range kernels() {
		for _, batch := range []int{1, 5, 33, n} {
			got, counts := slices.Clone(puzzles), make([]uint8, n)
			for start := 0; start < n; start += batch {
				end := min(start+batch, n)
				solveWith(k, got[start:end], got[start:end], counts[start:end], several)
			}
			for i := range got {
				if got[i] != want[i] || counts[i] != wantCounts[i] {
					t.Fatalf("%s, batches of %d: %v has %d solutions %v, want %d %v", k.name, batch, puzzles[i], counts[i], got[i], wantCounts[i], want[i])
				}
			}
		}
	}
}

// solveWithin solves a puzzle in a single lane, as in the middle of a large
// batch, and fails the test if that takes too many rounds.
func solveWithin(t *testing.T, rounds int, puzzle grid) (count uint8) {
	fastest := kernelFor(1)
	limited := fastest
	limited.lanes = 1
	limited.propagate = func(boards *[maxLanes]board) (failed, stalled laneSet) {
		if rounds--; rounds < 0 {
			t.Fatalf("the search thrashes on %v", puzzle)
		}
		failed, stalled = fastest.propagate(boards)
		return failed & 1, stalled & 1
	}
	counts := []uint8{0}
	solveWith(limited, []grid{puzzle}, []grid{{}}, counts, several)
	return counts[0]
}

func TestSparsePuzzlesTakeFewRounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for clues := range 24 {
		for range 20 {
			if count := solveWithin(t, 1000, randomClues(random, clues)); clues < 17 && count == one {
				t.Errorf("no proper puzzle has %d clues", clues)
			}
		}
	}
}

// Three digits that are barred from the outer columns and the top row of a box
// have two cells left. Propagation does not see that, and clues in the other
// stacks draw the guesses away.
func TestHiddenContradictionIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 100 {
		var s plainSearch
		for i, cells := range [3][3]int{{0, 29, 57}, {9, 38, 58}, {20, 45, 60}} {
			for _, cell := range cells {
				s.toggle(cell, uint8(1+i))
			}
		}
		for range 12 {
			s.tryClue(9*random.IntN(9)+3+random.IntN(6), uint8(1+random.IntN(9)))
		}
		if count := solveWithin(t, 10_000, s.cells); count != none {
			t.Errorf("%v has %d solutions", s.cells, count)
		}
	}
}
