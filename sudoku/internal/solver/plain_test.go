package solver

import "math/bits"

// plainSearch is backtracking by the book.
type plainSearch struct {
	cells, solution      [81]uint8
	rows, columns, boxes [9]uint16 // the digits used
	count                int
}

func plainSolve(puzzle [81]uint8) (solution [81]uint8, count int) {
	var s plainSearch
	for cell, digit := range puzzle {
		if digit != 0 {
			if s.candidates(cell)>>digit&1 == 0 {
				return solution, 0
			}
			s.toggle(cell, digit)
		}
	}
	if s.search(); s.count == 1 {
		solution = s.solution
	}
	return solution, s.count
}

func (s *plainSearch) candidates(cell int) uint16 {
	return 0x3fe &^ (s.rows[cell/9] | s.columns[cell%9] | s.boxes[cell/27*3+cell%9/3])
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
		s.solution = s.cells
		s.count++
		return
	}
	for left := s.candidates(best); left != 0 && s.count < 2; left &= left - 1 {
		digit := uint8(bits.TrailingZeros16(left))
		s.toggle(best, digit)
		s.search()
		s.toggle(best, digit)
	}
}
