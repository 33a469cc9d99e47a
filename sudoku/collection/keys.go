package collection

import (
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/keyset"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/internal/cells"
)

// keys are the classes of a batch's puzzles. A key is a whole grid of the class,
// so equal keys prove equivalence; hashes only speed the search.
type keys struct {
	keys   []keyset.Key
	hashes []uint32
}

// keyScratch finds two kinds of class for each puzzle.
type keyScratch struct {
	workbench
	byPuzzle, bySolution keys
}

// solutionMark keeps the two kinds of key apart. It uses the spare half of the last byte.
const solutionMark, markedByte = 0x80, len(keyset.Key{}) - 1

func isBySolution(key *keyset.Key) bool { return key[markedByte]&solutionMark != 0 }

func (s *keyScratch) keyPuzzles(b *records.Batch) {
	s.fill(&s.byPuzzle, b.Puzzles, 0)
}

// keySolutions lets a puzzle without exactly one solution stand for itself.
func (s *keyScratch) keySolutions(b *records.Batch) {
	s.solve(b.Puzzles)
	for i, solvability := range s.solvability {
		if solvability != sudoku.Unique {
			s.solutions[i] = b.Puzzles[i]
		}
	}
	s.fill(&s.bySolution, s.solutions, solutionMark)
}

func (s *keyScratch) fill(k *keys, grids []sudoku.Grid, mark byte) {
	k.keys = resize(k.keys, len(grids))
	for i := range grids {
		form, _ := s.canon.Key(&grids[i])
		pack(&k.keys[i], &form)
		k.keys[i][markedByte] |= mark
	}
	k.hash()
}

func (k *keys) hash() {
	k.hashes = resize(k.hashes, len(k.keys))
	for i := range k.keys {
		k.hashes[i] = k.keys[i].Hash()
	}
}

func pack(key *keyset.Key, g *sudoku.Grid) { cells.Pack((*[41]byte)(key), (*[81]uint8)(g)) }

func unpack(key *keyset.Key) (g sudoku.Grid) {
	for cell := range g {
		g[cell] = key[cell%len(key)] >> (cell / len(key) * 4) & 0xf
	}
	return g
}
