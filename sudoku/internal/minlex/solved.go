package minlex

import (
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
	pairs.describe(s.lines, table)

	var classes ranking
	least := uint32(len(secondRows))
	for i, code := range &pairs.codes[0] {
		classes[i] = uint32(table.classEitherWay[table.rank(code)])
		least = min(least, classes[i])
	}

	smallest := uint64(1 << rowBits)
	for winners := classes.linesAt(least); winners != 0; winners &= winners - 1 {
		pair := bits.TrailingZeros32(winners)
		band := [3]uint8{uint8(pair), nextInBand[pair], nextInBand[nextInBand[pair]]}
		for way := range pairs.codes {
			if entry := table.entries[table.rank(pairs.codes[way][pair])]; uint32(entry.class) == least {
				smallest = s.seed(&band, &pairs.places[band[0]], table.best[entry.first:][:entry.count], &table.orders, smallest)
			}
			band[0], band[1] = band[1], band[0]
		}
	}
}

// seed tries a band in each of the chosen orders of columns. It keeps as
// candidates those with the smallest third row so far, and returns that row.
// Places has the column of each digit in the band's top line.
func (s *Search) seed(band *[3]uint8, places *cells.Line, chosen []uint16, orders *[cells.LineOrders]columnOrder, smallest uint64) uint64 {
	kept := len(s.candidates)
	s.addCandidates(len(chosen))
	third, unused := &s.lines.Cells[band[2]], anyLine[band[0]%32]&^sameBand[band[0]%32]
	if cells.UseAVX2 {
		rows := uint32(band[0]) | uint32(band[1])<<8 | uint32(band[2])<<16
		end, row := seedAVX2(&s.candidates[0], &s.candidates[kept], smallest, &chosen[0], len(chosen), orders, places, third, rows, unused)
		s.candidates = s.candidates[:end]
		return row
	}
	for _, n := range chosen {
		order := &orders[n]
		label := func(digit uint8) uint8 { return order.labels[places[(digit-1)%16]%16] }
		var row uint64
		for _, column := range order.columns[:9] {
			row = row<<4 | uint64(label(third[column%16]))
		}
		if row > smallest {
			continue
		}
		if row < smallest {
			smallest, kept = row, 0
		}
		c := &s.candidates[kept]
		*c = candidate{cells.Layout{Columns: order.columns, Rows: [12]uint8{band[0], band[1], band[2]}}, unused}
		for digit := uint8(1); digit <= 9; digit++ {
			c.Labels[digit] = label(digit)
		}
		kept++
	}
	s.candidates = s.candidates[:kept]
	return smallest
}
