package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// In a solved grid every line is as good a first row as any other, in every
// order of columns, so the search would start with 23,328 candidates. A table
// of pairs of lines takes the place of its first two steps.

// solved reports whether the grid has no blank.
func (s *Search) solved() bool {
	for _, clues := range s.lines.Clues[:9] {
		if clues != 0o777 {
			return false
		}
	}
	return true
}

// Alignments writes the minlex form of a solved grid, and returns the number of
// layouts that make it, which [Search.Alignment] gives.
func (s *Search) Alignments(form, grid *[81]uint8) int {
	s.Minlex(form, grid)
	return len(s.candidates)
}

// Alignment returns one of the layouts that [Search.Alignments] counted.
func (s *Search) Alignment(i int) *cells.Layout { return &s.candidates[i].Layout }

func (s *Search) minimizeSolved() {
	s.ties, s.twins, s.labelled = 0, twins{}, 9
	s.seedTwoRows()
	s.fillRows(2)
}

// seedTwoRows makes a candidate of each layout that gives the smallest second row.
func (s *Search) seedTwoRows() {
	table := pairTables()
	var pairs linePairs
	pairs.describe(s.lines, table)

	var classes ranking
	least := uint32(len(secondRows))
	for i, code := range &pairs.codes[0] {
		classes[i] = uint32(table.classEitherWay[table.rank(code)])
		least = min(least, classes[i])
	}

	for winners := classes.linesAt(least); winners != 0; winners &= winners - 1 {
		pair := bits.TrailingZeros32(winners)
		top, second := uint8(pair), nextInBand[pair]
		for way := range pairs.codes {
			if entry := table.entries[table.rank(pairs.codes[way][pair])]; uint32(entry.class) == least {
				s.seed(top, second, &pairs.places[top], table.best[entry.first:][:entry.count], &table.orders)
			}
			top, second = second, top
		}
	}
}

// seed adds a candidate with the given two rows for each of the chosen orders.
// Places has the column of each digit in the top row.
func (s *Search) seed(top, second uint8, places *cells.Line, chosen []uint16, orders *[cells.LineOrders]columnOrder) {
	seeds := s.addCandidates(len(chosen))
	unused := anyLine[top%32] &^ (1<<(top%32) | 1<<(second%32))
	if cells.UseAVX2 {
		seedAVX2(&seeds[0], &chosen[0], len(chosen), orders, places, uint16(top)|uint16(second)<<8, unused)
		return
	}
	for i, n := range chosen {
		c, order := &seeds[i], &orders[n]
		c.Columns, c.Labels[0], c.Rows[0], c.Rows[1], c.unused = order.columns, 0, top, second, unused
		for digit, column := range places[:9] {
			c.Labels[digit+1] = order.labels[column%16]
		}
	}
}
