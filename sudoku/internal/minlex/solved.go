package minlex

import (
	"math"
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// In a solved grid every line is as good a first row as any other, in every
// order of columns, so the search would start with 23,328 candidates. A table
// of pairs of lines gives the few that make the smallest first two rows.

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
	s.seedFirstBand()
	s.fillRows(3)
}

// seedFirstBand makes a candidate of each layout that gives the smallest first band.
func (s *Search) seedFirstBand() {
	table := pairTables()
	var pairs linePairs
	pairs.describe(s.lines, &table.ranker)
	winners, least := leastLines(&pairs.ranks, table.classEitherWay[:])

	smallest := uint64(math.MaxUint64)
	for ; winners != 0; winners &= winners - 1 {
		top := bits.TrailingZeros32(winners)
		next := nextInBand[top]
		entry := table.entries[pairs.ranks[top]]
		if entry.class == least {
			smallest = s.seed(&table.bands[0][top], &pairs.places[top], entry, table, smallest)
		}
		if table.inverseClass[entry.class] == least {
			entry = table.entries[table.rank(&pairs.places[next], &s.lines.Cells[top])]
			smallest = s.seed(&table.bands[1][top], &pairs.places[next], entry, table, smallest)
		}
	}
}

// seed tries a band in each of an entry's orders of columns. It keeps as
// candidates those with the smallest third row so far, and returns the eight
// cells that decide that row. Places has the column of each digit in the top line.
func (s *Search) seed(band *candidate, places *cells.Line, entry pairEntry, table *pairTable, smallest uint64) uint64 {
	kept, chosen, third := len(s.candidates), table.best[entry.first:][:entry.count], &s.lines.Cells[band.Rows[2]]
	s.addCandidates(len(chosen))
	if cells.UseAVX2 {
		kept, smallest = seedAVX2(&s.candidates[0], kept, smallest, &chosen[0], len(chosen), &table.orders, places, third, band)
	} else {
		kept, smallest = seedPortable(s.candidates, kept, smallest, chosen, &table.orders, places, third, band)
	}
	s.candidates = s.candidates[:kept]
	return smallest
}

func seedPortable(seeds []candidate, kept int, smallest uint64, chosen []uint16, orders *[cells.LineOrders]columnOrder,
	places, third *cells.Line, band *candidate) (int, uint64) {
	for _, n := range chosen {
		order := &orders[n]
		label := func(digit uint8) uint8 { return order.labels[places[(digit-1)%16]%16] }
		cell := func(p int) uint64 { return uint64(label(third[order.columns[p]%16])) << (56 - 8*p) }
		row := cell(0) | cell(1) | cell(2)
		if row > smallest {
			continue
		}
		if row |= cell(3) | cell(4) | cell(5) | cell(6) | cell(7); row > smallest {
			continue
		}
		if row < smallest {
			smallest, kept = row, 0
		}
		c := &seeds[kept]
		*c = *band
		c.Columns = order.columns
		for digit := uint8(1); digit <= 9; digit++ {
			c.Labels[digit] = label(digit)
		}
		kept++
	}
	return kept, smallest
}
