package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// A digit is fresh until it first appears in the output, where it takes the next
// label. Fresh digits compare equal, but their order decides their labels. So
// where tied columns hold several, the search branches on each order, which is the
// individualisation step of canonical labelling.

// fresh is the label of a digit that has none yet.
const fresh = 15

var allFresh = cells.Line{0, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh}

// forks returns the ties that the fresh digits of a row end.
func (s *Search) forks(freshCells positions) positions {
	// A sorted stack that has a fresh digit has one in its last cell.
	return s.ties & (freshCells&columnTies | freshCells>>2&stackTies)
}

// fork replaces each candidate with one for every order of the tied fresh
// digits in its last row, and labels them in that order.
func (s *Search) fork(freshCells positions) {
	forks := s.forks(freshCells)
	s.ties &^= forks
	originals, orders := len(s.candidates), s.ordersWithin(forks)
	s.addCandidates(originals * (len(orders) - 1))
	if cells.UseAVX2 {
		forkAVX2(&s.step, originals, &orders[0], len(orders), freshCells)
		return
	}
	for n := len(orders) - 1; n >= 0; n-- {
		for i := range originals {
			from, to := &s.candidates[i], &s.candidates[n*originals+i]
			if n > 0 {
				*to = *from
				permute(&to.Columns, &from.Columns, &orders[n])
			}
			s.label(to, freshCells)
		}
	}
}

// permute reorders the nine columns of a line.
func permute(to, from, order *cells.Line) {
	to[0], to[1], to[2] = from[order[0]%16], from[order[1]%16], from[order[2]%16]
	to[3], to[4], to[5] = from[order[3]%16], from[order[4]%16], from[order[5]%16]
	to[6], to[7], to[8] = from[order[6]%16], from[order[7]%16], from[order[8]%16]
}

// ordersWithin returns the orders of columns that ties allow. The first changes nothing.
func (s *Search) ordersWithin(ties positions) []cells.Line {
	known := &s.orders[uint8(ties>>1)]
	if *known == nil {
		*known = listOrders(ties)
	}
	return *known
}

func listOrders(ties positions) []cells.Line {
	orders := []cells.Line{cells.InOrder}
	// Each column, or stack, in turn stays or changes places with one that it is tied to.
	widen := func(ties positions, width int) {
		for rest := ties; rest != 0; rest &= rest - 1 {
			last, originals := bits.TrailingZeros32(rest), orders
			for other := last; ties>>other&1 != 0; {
				other -= width
				for _, order := range originals {
					for j := range width {
						order[last+j], order[other+j] = order[other+j], order[last+j]
					}
					orders = append(orders, order)
				}
			}
		}
	}
	widen(ties&columnTies, 1)
	widen(ties&stackTies, 3)
	return orders
}

// label gives the next labels to the fresh digits of a candidate's last row.
func (s *Search) label(c *candidate, freshCells positions) {
	line, label := &s.lines.Cells[c.Rows[s.depth]], s.labelled
	for ; freshCells != 0; freshCells &= freshCells - 1 {
		label++
		c.Labels[line[c.Columns[bits.TrailingZeros32(freshCells)%16]%16]%16] = label
	}
}
