package nearest

import (
	"math/rand/v2"
	"testing"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

func TestIndexMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, fresh := range []float64{0.001, 0.2, 0.9, 0.5} {
		sets := make([]cells.Set, 3000)
		for i := range sets {
			if fresh == 0.5 {
				sets[i] = ofUsualSize(random, sets[:i])
				continue
			}
			changes := 60
			if i > 0 && random.Float64() > fresh {
				sets[i], changes = sets[random.IntN(i)], random.IntN(7)
			}
			for range changes {
				cell := random.IntN(allCells)
				sets[i][cell/64] ^= 1 << (cell % 64)
			}
		}
		index, scan := New(sets), Index{sets: sets}
		seen := map[sudoku.Relation]bool{}
		for i := 1; i < len(sets); i++ {
			count, rival := i, Match{Relation: sudoku.Unrelated}
			if i%3 == 0 {
				count = 1 + random.IntN(len(sets))
				rival = Match{sudoku.Equivalent + sudoku.Relation(random.IntN(4)), random.IntN(count)}
			}
			got, want := index.Closest(sets[i], count, rival), scan.Closest(sets[i], count, rival)
			if seen[want.Relation] = true; got != want {
				t.Fatalf("set %d among %d, against %v: got %v, want %v", i, count, rival, got, want)
			}
		}
		if len(seen) != 5 {
			t.Errorf("met only %v", seen)
		}
	}
}

// ofUsualSize returns a set that the hash tables can reach, or rarely one that only the tree can.
func ofUsualSize(random *rand.Rand, earlier []cells.Set) (set cells.Set) {
	size := 30 + random.IntN(7)
	if random.IntN(1000) == 0 {
		size = 3 + 75*random.IntN(2)
	}
	if len(earlier) > 0 && random.IntN(2) == 0 {
		set = earlier[random.IntN(len(earlier))]
		set[0] ^= uint64(random.IntN(2)) << random.IntN(64)
	}
	for set.Len() != size {
		if cell := random.IntN(allCells); (has(set, cell) == present) == (set.Len() > size) {
			set[cell/64] ^= 1 << (cell % 64)
		}
	}
	return set
}
