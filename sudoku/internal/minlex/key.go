package minlex

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/hapax/sudoku/internal/cells"
)

// Key writes an equivalent of grid that is the same for all its equivalents,
// and returns a layout that makes it. It is quicker than the other forms,
// because it seldom has to search.
//
// It gives each line a colour that no transform can change, and sorts lines,
// bands and the two orientations by colour. If two colours are equal it falls
// back on the minlex form. All equivalent grids take the same of the two roads,
// and both lead to an equivalent, so the key is exact whatever the colours are.
func (s *Search) Key(form, grid *[81]uint8) *cells.Layout {
	s.lines.Load(grid)
	if !s.solved() {
		var c colours
		c.refine(&s.lines)
		s.candidates = slices.Grow(s.candidates[:0], 1)[:1]
		if layout := &s.candidates[0].Layout; c.sort(layout) {
			s.number(form, layout)
			return layout
		}
	}
	s.minimize()
	return s.finish(form)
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
	if cells.UseAVX2 {
		refineAVX2(c, lines, &clueWeights)
		return
	}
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
func scramble(colour uint16) uint16 {
	colour *= mixFactor
	return colour ^ colour>>7
}

// sort sets the rows and columns of a layout in the order of their colours, and
// reports whether that order is strict.
func (c *colours) sort(layout *cells.Layout) bool {
	across, acrossColour, acrossStrict := sortSide(&c[0])
	down, downColour, downStrict := sortSide(&c[1])
	var firstLine uint32
	if acrossColour > downColour {
		across, down, firstLine = down, across, 0x090909
	}
	for i := range 3 {
		// The fourth byte of each is overwritten by the next, or spare.
		binary.LittleEndian.PutUint32(layout.Rows[3*i:], across[i]+firstLine)
		binary.LittleEndian.PutUint32(layout.Columns[3*i:], down[i])
	}
	return acrossStrict && downStrict && acrossColour != downColour
}

// sortSide sorts the rows or the columns. It returns each band as three bytes,
// and a colour for the whole. A band has the colour of its first line.
func sortSide(slots *[16]uint16) (bands [3]uint32, colour uint32, strict bool) {
	var keys [3]uint32
	var unsorted [4]uint32
	var equal uint32
	for band := range uint32(3) {
		key := func(i uint32) uint32 { return uint32(slots[4*band+i])<<8 | (3*band + i) }
		x, y, z := sort3(key(0), key(1), key(2))
		equal |= bit(x>>8 == y>>8) | bit(y>>8 == z>>8)
		keys[band], unsorted[band] = x&^0xff|band, x&0xff|y&0xff<<8|z&0xff<<16
	}
	x, y, z := sort3(keys[0], keys[1], keys[2])
	equal |= bit(x>>8 == y>>8) | bit(y>>8 == z>>8)
	return [3]uint32{unsorted[x%4], unsorted[y%4], unsorted[z%4]}, x >> 8, equal == 0
}
