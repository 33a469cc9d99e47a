package minlex

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// The quick key is canonical labelling by colour refinement (the one-dimensional
// Weisfeiler-Leman method): a line's colour is repeatedly replaced by a hash of the
// colours of the lines and digits that it meets.

// Key writes an equivalent of grid that is the same for all its equivalents,
// and returns a layout that makes it. It is quicker than the other forms,
// because it seldom has to search.
//
// It gives each line a colour that no transform can change, and sorts lines,
// bands and the two orientations by colour. If two colours are equal it falls
// back on the minlex form. All equivalent grids take the same of the two roads,
// and both lead to an equivalent, so the key is exact whatever the colours are.
func (s *Search) Key(form, grid *[81]uint8) *cells.Layout {
	s.load(grid)
	if !s.solved() && sortByColour(&s.chosen, s.lines) {
		s.number(form, &s.chosen)
		return &s.chosen
	}
	s.minimize()
	return s.finish(form)
}

// sortByColour sets the rows and columns of a layout, unless colours are equal.
func sortByColour(layout *cells.Layout, lines *cells.Lines) bool {
	var orders [2]cells.Line // of the rows, and of the columns
	var least [2]uint16
	var strict bool
	if cells.UseAVX2 {
		least[0], least[1], strict = colourOrdersAVX2(&orders, lines, &clueWeights)
	} else {
		var c colours
		c.refine(lines)
		var rowsStrict bool
		least[0], rowsStrict = sortSide(&orders[0], &c[0])
		least[1], strict = sortSide(&orders[1], &c[1])
		strict = strict && rowsStrict
	}
	side := bit(least[0] > least[1])
	cells.AddToEach(layout.Rows[:], orders[side][:], 9*int(side))
	layout.Columns = orders[1-side]
	return strict && least[0] != least[1]
}

// colours has a colour for each row, and for each column. Each band takes four
// slots, of which the last is spare, so that it fills a word of a vector.
type colours [2][16]uint16

var slotOfLine = [16]uint8{0, 1, 2, 4, 5, 6, 8, 9, 10}

// The constants of refinement are arbitrary but for being odd.
const (
	colourRounds = 3
	bandFactor   = 0x9e37
	mixFactor    = 0x6b43
)

// clueWeights tells clues apart by how often their digit appears.
var clueWeights = cells.Line{0, 29, 71, 113, 151, 193, 239, 47, 131, 211}

// refine colours each line by its clues, by the colours of the lines that cross
// it at those clues, and by the rest of its band, several times over.
func (c *colours) refine(lines *cells.Lines) {
	var list [81]struct{ row, column, digit uint8 }
	var counts cells.Line
	total := 0
	for row, rest := range lines.Clues[:9] {
		for ; rest != 0; rest &= rest - 1 {
			column, clue := bits.TrailingZeros16(rest)%16, &list[total]
			clue.row, clue.column, clue.digit = slotOfLine[row], slotOfLine[column], lines.Cells[row][column]
			counts[clue.digit%16]++
			total++
		}
	}
	for _, slot := range slotOfLine[:9] {
		c[0][slot], c[1][slot] = 1, 1
	}
	for range colourRounds {
		var sums colours
		for i := range list[:total] {
			clue := &list[i]
			weight := uint16(clueWeights[counts[clue.digit%16]%16])
			sums[0][clue.row%16] += weight * c[1][clue.column%16]
			sums[1][clue.column%16] += weight * c[0][clue.row%16]
		}
		for side := range c {
			for first := 0; first < 12; first += 4 {
				from, to := (*[3]uint16)(sums[side][first:]), (*[3]uint16)(c[side][first:])
				band := scramble(from[0]+from[1]+from[2]) * bandFactor
				to[0], to[1], to[2] = scramble(from[0]+band), scramble(from[1]+band), scramble(from[2]+band)
			}
		}
	}
}

// scramble keeps sums of different colours from agreeing by more than chance.
// Its result has 15 bits, because vectors compare signed numbers.
func scramble(colour uint16) uint16 {
	colour *= mixFactor
	return colour>>1 ^ colour>>8
}

// sortSide orders the rows or the columns. It returns their least colour, and
// whether the order is strict.
func sortSide(order *cells.Line, slots *[16]uint16) (least uint16, strict bool) {
	var keys lineKeys
	for line, slot := range slotOfLine[:9] {
		keys[line] = uint64(slots[slot%16]) << rowBits
	}
	strict = sortLines((*[9]uint8)(order[:]), &keys, 0)
	return slots[slotOfLine[order[0]%16]%16], strict
}
