package small

import "math/bits"

// Solutions counts a grid's solutions, up to a limit, and returns the last that it found.
func Solutions(puzzle *[81]uint8, limit int) (count int, solution [81]uint8) {
	s := solver{side: Side(puzzle), limit: limit, grid: *puzzle}
	if s.placeClues() {
		s.fill(0)
	}
	return s.count, s.solution
}

// Consistent reports whether a grid's digits fit its side, and no two of them clash.
func Consistent(grid *[81]uint8) bool {
	s := solver{side: Side(grid), grid: *grid}
	return s.placeClues()
}

// A solver backtracks over the cells in order.
type solver struct {
	side, count, limit   int
	grid, solution       [81]uint8
	rows, columns, boxes [6]uint8 // bit d is set if the unit has the digit d
}

func (s *solver) candidates(cell int) uint8 {
	return (2<<s.side - 2) &^ (s.rows[cell/9] | s.columns[cell%9] | s.boxes[Box(s.side, cell)])
}

// toggle adds a digit to a cell's units, or takes it out again.
func (s *solver) toggle(cell int, digit uint8) {
	s.rows[cell/9] ^= 1 << digit
	s.columns[cell%9] ^= 1 << digit
	s.boxes[Box(s.side, cell)] ^= 1 << digit
}

func (s *solver) placeClues() bool {
	for cell, outside := range Blank(s.side) {
		switch digit := s.grid[cell]; {
		case digit == outside:
		case outside != 0 || s.candidates(cell)>>digit&1 == 0:
			return false
		default:
			s.toggle(cell, digit)
		}
	}
	return true
}

func (s *solver) fill(cell int) {
	for cell < len(s.grid) && s.grid[cell] != 0 {
		cell++
	}
	if cell == len(s.grid) {
		s.count, s.solution = s.count+1, s.grid
		return
	}
	for left := s.candidates(cell); left != 0 && s.count < s.limit; left &= left - 1 {
		s.grid[cell] = uint8(bits.TrailingZeros8(left))
		s.toggle(cell, s.grid[cell])
		s.fill(cell + 1)
		s.toggle(cell, s.grid[cell])
	}
	s.grid[cell] = 0
}
