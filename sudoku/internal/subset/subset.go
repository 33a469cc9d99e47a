// Package subset finds a transform that puts all the clues of one grid, the part,
// within another, the whole.
//
// It matches the rows of the part to lines of the whole by
// backtracking, for 64 orders of columns at once, one to a bit. Digits need no
// search of their own: a relabelling exists if every two clues land on equal
// digits just when they are equal, which is a condition on pairs of rows. So the
// work is bounded whatever the grids: 42 passes, each over at most 3,825 partial
// matchings and 1,620 pairs of matched rows.
package subset

import (
	"math/bits"
	"slices"
	"sync"

	"example.com/hapax/sudoku/internal/cells"
)

// An orderSet has a bit for each order of columns in a batch.
type orderSet = uint64

// A batch is up to 64 of the orders of columns.
type batch struct {
	all   orderSet
	moves [9][9]orderSet // the orders that move column i of the part to column j
}

var batches = sync.OnceValue(func() []batch {
	batches := make([]batch, (cells.LineOrders+63)/64)
	for n := range cells.LineOrders {
		b, order := &batches[n/64], cells.LineOrder(n)
		b.all |= 1 << (n % 64)
		for to, from := range order[:9] {
			b.moves[from][to] |= 1 << (n % 64)
		}
	}
	return batches
})

type clue struct{ column, digit uint8 }

// A matcher holds one pass: one orientation of the part, and one batch.
type matcher struct {
	*batch
	clues   [9][]clue        // of each row of the part, in the order of matching
	repeats [9][9][][2]uint8 // for two such rows, the columns of each digit that both have
	whole   *[81]uint8
	places  [9][9]int8        // the column of each digit in each row of the whole, or -1
	target  [9]uint8          // the row of the whole that each row is matched to
	covered [9][9]orderSet    // for a row and its target, the orders that put every clue on a clue
	landsOn [9][9][9]orderSet // likewise, the orders that put some clue on a given digit
	agreed  [9][9][9][9]orderSet
	known   [9][9][9]uint16 // which entries of agreed are filled in
}

// Find returns a layout that puts every clue of part on an equal clue of whole,
// if there is one.
func Find(part, whole *[81]uint8) (cells.Layout, bool) {
	m := &matcher{whole: whole}
	for row := range m.places {
		for digit := range uint8(9) {
			m.places[row][digit] = int8(slices.Index(whole[9*row:9*row+9], digit+1))
		}
	}
	var lines cells.Lines
	lines.Load(part)
	for _, firstLine := range []uint8{0, 9} {
		rows := fullestFirst(&lines, firstLine)
		m.listClues(&lines, rows)
		for i := range batches() {
			m.begin(&batches()[i])
			if orders := m.match(0, 0o777, m.all); orders != 0 {
				layout := cells.Layout{Columns: cells.LineOrder(64*i + bits.TrailingZeros64(orders))}
				for row, target := range m.target {
					layout.Rows[target] = rows[row]
				}
				readLabels(&layout, &lines, whole)
				return layout, true
			}
		}
	}
	return cells.Layout{}, false
}

// fullestFirst orders nine lines, band by band, so that a bad match fails early.
func fullestFirst(lines *cells.Lines, first uint8) []uint8 {
	clues := func(group ...uint8) (count int) {
		for _, line := range group {
			count += bits.OnesCount16(lines.Clues[line])
		}
		return count
	}
	var bands [][]uint8
	for top := first; top < first+9; top += 3 {
		band := []uint8{top, top + 1, top + 2}
		slices.SortStableFunc(band, func(a, b uint8) int { return clues(b) - clues(a) })
		bands = append(bands, band)
	}
	slices.SortStableFunc(bands, func(a, b []uint8) int { return clues(b...) - clues(a...) })
	return slices.Concat(bands...)
}

func (m *matcher) listClues(lines *cells.Lines, rows []uint8) {
	for row, line := range rows {
		m.clues[row] = nil
		for column, digit := range lines.Cells[line][:9] {
			if digit != 0 {
				m.clues[row] = append(m.clues[row], clue{uint8(column), digit})
			}
		}
		for earlier := range row {
			m.repeats[row][earlier] = nil
			for _, c := range m.clues[row] {
				if other := slices.Index(lines.Cells[rows[earlier]][:9], c.digit); other >= 0 {
					m.repeats[row][earlier] = append(m.repeats[row][earlier], [2]uint8{c.column, uint8(other)})
				}
			}
		}
	}
}

// begin works out, for a new batch, where the clues of each row can land.
func (m *matcher) begin(b *batch) {
	m.batch, m.known, m.landsOn = b, [9][9][9]uint16{}, [9][9][9]orderSet{}
	for row, clues := range m.clues {
		var occupied [9]orderSet // the orders that move some clue to each column
		for _, c := range clues {
			for column, orders := range &b.moves[c.column] {
				occupied[column] |= orders
			}
		}
		for target := range 9 {
			m.covered[row][target] = b.all
			for column, digit := range m.whole[9*target : 9*target+9] {
				if digit == 0 {
					m.covered[row][target] &^= occupied[column]
				} else {
					m.landsOn[row][target][digit-1] = occupied[column]
				}
			}
		}
	}
}

// match finds free targets for the rows from this one on, and returns the
// orders that they hold for, or none.
func (m *matcher) match(row int, free uint, orders orderSet) orderSet {
	if row == 9 {
		return orders
	}
	choices := free
	if row%3 != 0 {
		choices &= 0o7 << (m.target[row-1] / 3 * 3)
	}
	for ; choices != 0; choices &= choices - 1 {
		target := bits.TrailingZeros(choices)
		m.target[row] = uint8(target)
		left := orders & m.covered[row][target]
		for earlier := 0; earlier < row && left != 0; earlier++ {
			left &= m.agreement(row, earlier)
		}
		if left != 0 {
			if left = m.match(row+1, free&^(1<<target), left); left != 0 {
				return left
			}
		}
	}
	return 0
}

// agreement returns the orders under which one relabelling serves both of two
// matched rows.
func (m *matcher) agreement(row, earlier int) orderSet {
	target, earlierTarget := m.target[row], m.target[earlier]
	memo, known := &m.agreed[row][target][earlier][earlierTarget], &m.known[row][target][earlier]
	if *known>>earlierTarget&1 == 0 {
		*memo = m.findAgreement(row, earlier)
		*known |= 1 << earlierTarget
	}
	return *memo
}

func (m *matcher) findAgreement(row, earlier int) orderSet {
	target, earlierTarget := m.target[row], m.target[earlier]
	orders := m.all
	var repeatedOn [9]orderSet // the orders that put a digit of both rows on this digit in both
	for _, columns := range m.repeats[row][earlier] {
		here, there := &m.moves[columns[0]], &m.moves[columns[1]]
		var together orderSet
		for digit, place := range m.places[target] {
			if earlierPlace := m.places[earlierTarget][digit]; place >= 0 && earlierPlace >= 0 {
				both := here[place] & there[earlierPlace]
				together |= both
				repeatedOn[digit] |= both
			}
		}
		orders &= together
	}
	for digit, here := range &m.landsOn[row][target] {
		orders &^= here & m.landsOn[earlier][earlierTarget][digit] &^ repeatedOn[digit]
	}
	return orders
}

// readLabels completes a layout whose cells fit. Digits that the part lacks
// take the labels left over, in order.
func readLabels(layout *cells.Layout, part *cells.Lines, whole *[81]uint8) {
	var moved [81]uint8
	layout.Labels = cells.InOrder
	part.Arrange(&moved, layout)
	layout.Labels = cells.Line{}
	for cell, digit := range moved {
		if digit != 0 {
			layout.Labels[digit] = whole[cell]
		}
	}
	layout.LabelRest()
}
