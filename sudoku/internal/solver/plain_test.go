package solver

import (
	"math/bits"
	"math/rand/v2"
)

type grid = [81]uint8

// plainSearch is backtracking by the book.
type plainSearch struct {
	cells, first         grid
	rows, columns, boxes [9]uint16 // the digits used
	count                uint8
}

// plainSolve counts solutions up to two, and returns the first that it finds.
func plainSolve(puzzle grid) (first grid, count uint8) {
	var s plainSearch
	for cell, digit := range puzzle {
		if digit != 0 && !s.tryClue(cell, digit) {
			return grid{}, none
		}
	}
	s.search()
	return s.first, s.count
}

func (s *plainSearch) candidates(cell int) uint16 {
	return allDigits << 1 &^ (s.rows[cell/9] | s.columns[cell%9] | s.boxes[cell/27*3+cell%9/3])
}

func (s *plainSearch) toggle(cell int, digit uint8) {
	s.cells[cell] ^= digit
	s.rows[cell/9] ^= 1 << digit
	s.columns[cell%9] ^= 1 << digit
	s.boxes[cell/27*3+cell%9/3] ^= 1 << digit
}

func (s *plainSearch) search() {
	best, fewest := -1, 10
	for cell := 0; cell < 81 && fewest > 1; cell++ {
		if s.cells[cell] == 0 {
			if n := bits.OnesCount16(s.candidates(cell)); n < fewest {
				best, fewest = cell, n
			}
		}
	}
	if best < 0 {
		if s.count++; s.count == one {
			s.first = s.cells
		}
		return
	}
	for left := s.candidates(best); left != 0 && s.count < several; left &= left - 1 {
		digit := uint8(bits.TrailingZeros16(left))
		s.toggle(best, digit)
		s.search()
		s.toggle(best, digit)
	}
}

// tryClue adds a clue to a blank cell, unless it would clash.
func (s *plainSearch) tryClue(cell int, digit uint8) bool {
	fits := s.cells[cell] == 0 && s.candidates(cell)>>digit&1 != 0
	if fits {
		s.toggle(cell, digit)
	}
	return fits
}

// randomClues returns clues that do not clash, though they may have no solution.
func randomClues(random *rand.Rand, clues int) grid {
	var s plainSearch
	for clues > 0 {
		if s.tryClue(random.IntN(81), uint8(1+random.IntN(9))) {
			clues--
		}
	}
	return s.cells
}

// randomPuzzle returns 24 to 81 cells of a solved grid, mostly few. One time in
// three a cell is then overwritten, with a digit that may clash or be too large.
func randomPuzzle(random *rand.Rand) grid {
	var diagonal grid // three boxes that share no line
	for box := range 3 {
		for i, digit := range random.Perm(9) {
			diagonal[30*box+i/3*9+i%3] = uint8(1 + digit)
		}
	}
	puzzle, _ := plainSolve(diagonal)
	for _, cell := range random.Perm(81)[:57-random.IntN(1+random.IntN(58))] {
		puzzle[cell] = 0
	}
	if random.IntN(3) == 0 {
		puzzle[random.IntN(81)] = uint8(1 + random.IntN(10))
	}
	return puzzle
}

// The counts of solutions.
const none, one, several = 0, 1, 2
