package collection

import (
	"cmp"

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
	solveScratch
	byPuzzle, bySolution keys

	// An ambiguous puzzle is related to its equivalents, whatever solutions they state.
	// So is one that may be: if it is not, its equivalents share its solution anyway.
	ambiguous        []int // places in the batch
	ambiguousPuzzles []sudoku.Grid
	byAmbiguous      keys
}

// solutionMark keeps the two kinds of key apart. It uses the spare half of the last byte.
const solutionMark, markedByte = 0x80, len(keyset.Key{}) - 1

func isBySolution(key *keyset.Key) bool { return key[markedByte]&solutionMark != 0 }

func (s *keyScratch) keyPuzzles(b *records.Batch) {
	s.fill(&s.byPuzzle, b.Puzzles, 0)
}

// keySolutions follows solving. It takes the stated solution of a puzzle that has
// several. Any other puzzle without exactly one solution stands for itself.
func (s *keyScratch) keySolutions(b *records.Batch) {
	for i, solvability := range s.solvability {
		if solvability != sudoku.Unique && solvability != unproved {
			s.solutions[i] = *cmp.Or(b.Stated(i), &b.Puzzles[i])
		}
	}
	s.fill(&s.bySolution, s.solutions, solutionMark)
}

// keyAmbiguous follows solving.
func (s *keyScratch) keyAmbiguous(b *records.Batch) {
	s.ambiguous, s.ambiguousPuzzles = s.ambiguous[:0], s.ambiguousPuzzles[:0]
	for i, solvability := range s.solvability {
		if solvability >= sudoku.Ambiguous {
			s.ambiguous, s.ambiguousPuzzles = append(s.ambiguous, i), append(s.ambiguousPuzzles, b.Puzzles[i])
		}
	}
	s.fill(&s.byAmbiguous, s.ambiguousPuzzles, solutionMark)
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
