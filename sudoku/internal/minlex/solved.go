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
	s.seedFirstBand()
	s.fillRows(3)
}

// An opening is a first band whose top two lines are of the least class.
// The vector kernel knows where its fields are.
type opening struct {
	rows   [4]uint8
	unused lineSet
	pairEntry
}

// seedFirstBand makes a candidate of each layout that gives the smallest first band.
func (s *Search) seedFirstBand() {
	s.ties, s.twins, s.labelled = 0, twins{}, 9
	table := pairTables()
	openings, layouts := s.findOpenings(table)
	s.makeRoom(layouts)
	var count int
	if cells.UseAVX2 {
		count = seedAVX2(&s.step, &openings[0], len(openings), &s.pairs.places[0], &table.best[0], &table.orders[0])
	} else {
		count = s.seedPortable(s.spare[:layouts], openings, table)
	}
	s.candidates, s.spare = s.spare[:count], s.candidates
}

// findOpenings also returns how many layouts they have between them.
func (s *Search) findOpenings(table *pairTable) (openings []opening, layouts int) {
	s.pairs.describe(s.lines, &table.ranker)
	winners, least := leastLines(&s.pairs.ranks, table.classEitherWay[:])
	count := 0
	consider := func(top, second, third uint8, rank uint16) {
		o := &s.openings[count]
		o.rows, o.unused, o.pairEntry = [4]uint8{top, second, third}, anyLine[top%32]&^sameBand[top%32], table.entries[rank]
		count += int(bit(o.class == least))
		layouts += int(o.count)
	}
	for ; winners != 0; winners &= winners - 1 {
		line := uint8(bits.TrailingZeros32(winners))
		next := nextInBand[line]
		consider(line, next, nextInBand[next], s.pairs.ranks[line])
		consider(next, line, nextInBand[next], table.rank(&s.pairs.places[next], &s.lines.Cells[line]))
	}
	return s.openings[:count], layouts
}

// seedPortable tries each opening in each of its orders of columns, and writes a
// seed for those with the smallest third row, which eight cells decide.
func (s *Search) seedPortable(seeds []candidate, openings []opening, table *pairTable) (count int) {
	smallest := uint64(math.MaxUint64)
	for i := range openings {
		o := &openings[i]
		places, third := &s.pairs.places[o.rows[0]], &s.lines.Cells[o.rows[2]]
		for _, n := range table.best[o.first:][:o.count] {
			order := &table.orders[n]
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
				smallest, count = row, 0
			}
			seed := &seeds[count]
			seed.Columns, seed.Rows, seed.unused, seed.Labels[0] = order.columns, [12]uint8{o.rows[0], o.rows[1], o.rows[2]}, o.unused, 0
			for digit := uint8(1); digit <= 9; digit++ {
				seed.Labels[digit] = label(digit)
			}
			count++
		}
	}
	return count
}
