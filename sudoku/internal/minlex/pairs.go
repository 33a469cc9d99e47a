package minlex

import (
	"math/bits"
	"sync"

	"example.com/hapax/sudoku/internal/cells"
)

// Two full lines of a band define a permutation of the columns: from where a
// digit is in the second line to where it is in the top one. No column maps
// into its own stack, which leaves 12,096 permutations. Reordering the columns
// sorts them into 15 classes, each with its own smallest second row.
var secondRows = [...]string{
	"456789123", "456789132", "456789231", "457189236", "457189263",
	"457189326", "457189623", "457189632", "457289163", "457289613",
	"457289631", "457389612", "457389621", "457893612", "457893621",
}

const (
	targetSplits = 56        // ways to share out the columns among the stacks that map to them
	stackOrders  = 6 * 6 * 6 // ways to order the three images of each stack
	permutations = targetSplits * stackOrders
)

// nextInBand goes round the three lines of a band, or columns of a stack.
var nextInBand = [18]uint8{1, 2, 0, 4, 5, 3, 7, 8, 6, 10, 11, 9, 13, 14, 12, 16, 17, 15}

// A pairCode identifies one of the permutations with a bit for each column.
type pairCode struct {
	falls    uint16 // the column maps further right than the next in its stack does
	fromNext uint16 // the column is an image of the stack after its own, going round
}

// linePairs describes the pairs of lines of a solved grid.
type linePairs struct {
	places [18]cells.Line // where the digits 1 to 9 are in each line
	// codes[0][i] has line i on top of the next in its band, and codes[1][i] under it.
	codes [2][18]pairCode
}

func (pairs *linePairs) describe(lines *cells.Lines, table *pairTable) {
	if cells.UseAVX2 {
		describePairsAVX2(pairs, lines)
		return
	}
	for i := range pairs.places {
		line, places := &lines.Cells[i], &pairs.places[i]
		for column := uint8(0); column < 9; column += 3 {
			places[(line[column]-1)%16], places[(line[column+1]-1)%16], places[(line[column+2]-1)%16] = column, column+1, column+2
		}
	}
	for i, next := range &nextInBand {
		down, up := &pairs.codes[0][i], &pairs.codes[1][i]
		down.falls, up.fromNext = table.traits(&pairs.places[i], &lines.Cells[next])
		up.falls, down.fromNext = table.traits(&pairs.places[next], &lines.Cells[i])
	}
}

// traits returns the falls of the permutation that a second line makes with the
// top one, and the fromNext of its inverse.
func (t *pairTable) traits(topPlaces, second *cells.Line) (falls, toNext uint16) {
	image := func(column int) uint { return uint(topPlaces[(second[column]-1)%16]) }
	left := t.stackTraits[(image(0)<<8|image(1)<<4|image(2))%4096]
	middle := t.stackTraits[(image(3)<<8|image(4)<<4|image(5))%4096]
	right := t.stackTraits[(image(6)<<8|image(7)<<4|image(8))%4096]
	return left&7 | middle&7<<3 | right&7<<6, left>>6&7 | middle>>9&7<<3 | right>>3&7<<6
}

// pairTable knows the class of each permutation, and the orders of columns that
// turn it into the class's second row.
type pairTable struct {
	entries        [permutations]pairEntry
	classEitherWay [permutations]uint8 // the lesser of a permutation's class and its inverse's
	orders         [cells.LineOrders]columnOrder
	best           [len(secondRows) * cells.LineOrders]uint16 // indices into orders, a list for each entry

	fallsRank, splitRank [512]uint16 // their sum numbers the codes without gaps
	// stackTraits describes three images, of four bits each, in octal digits: from
	// the lowest, their falls, and which of them lie in each stack.
	stackTraits [4096]uint16
}

type columnOrder struct {
	columns cells.Line
	labels  cells.Line // the new position of each old column, from 1: the label of its digit in the top row
}

type pairEntry struct {
	first uint16 // where its list starts in best
	count uint8
	class uint8
}

func (t *pairTable) rank(code pairCode) uint16 {
	return t.splitRank[code.fromNext%512] + t.fallsRank[code.falls%512]
}

var pairTables = sync.OnceValue(func() *pairTable {
	t := new(pairTable)
	t.prepareCodes()
	for n := range t.orders {
		order := &t.orders[n]
		order.columns = cells.LineOrder(n)
		for position, column := range order.columns[:9] {
			order.labels[column] = uint8(position + 1)
		}
	}
	var inverses [len(secondRows)]uint16
	for class := range secondRows {
		inverses[class] = t.addClass(class)
	}
	for rank, entry := range &t.entries {
		t.classEitherWay[rank] = min(entry.class, t.entries[inverses[entry.class]].class)
	}
	return t
})

// prepareCodes fills the tables that make and rank codes.
func (t *pairTable) prepareCodes() {
	for n := range 9 * 9 * 9 {
		a, b, c := n/81, n/9%9, n%9
		falls := bit(a > b) | bit(b > c)<<1 | bit(c > a)<<2
		t.stackTraits[a<<8|b<<4|c] = uint16(falls | 0o10<<(a/3*3) | 0o20<<(b/3*3) | 0o40<<(c/3*3))
	}
	var falls, splits uint16
	for mask := range uint(512) {
		a, b, c := mask&7, mask>>3&7, mask>>6
		t.fallsRank[mask], t.splitRank[mask] = falls, splits
		// Going round a stack, the images neither always fall nor always rise.
		if a%7 != 0 && b%7 != 0 && c%7 != 0 {
			falls++
		}
		// Each stack sends as many columns one way round as the others do.
		if bits.OnesCount(a) == bits.OnesCount(b) && bits.OnesCount(b) == bits.OnesCount(c) {
			splits += stackOrders
		}
	}
}

// addClass files each order of columns under the permutation that it turns into
// the class's second row. It returns the rank of a member's inverse.
func (t *pairTable) addClass(class int) (inverse uint16) {
	var second, secondPlaces cells.Line
	var members [cells.LineOrders]*pairEntry
	for n := range t.orders {
		// These are the two lines before the order is applied to them.
		top, topPlaces := &t.orders[n].labels, &t.orders[n].columns
		for position, char := range []byte(secondRows[class]) {
			second[topPlaces[position]], secondPlaces[char-'1'] = char-'0', topPlaces[position]
		}
		falls, toNext := t.traits(topPlaces, &second)
		backFalls, fromNext := t.traits(&secondPlaces, top)
		members[n], inverse = &t.entries[t.rank(pairCode{falls, fromNext})], t.rank(pairCode{backFalls, toNext})
		members[n].count++
	}
	// A list is given room when first met, and filled from the back.
	end := uint16(class * cells.LineOrders)
	for _, entry := range &members {
		if entry.first == 0 {
			end += uint16(entry.count)
			entry.class, entry.first = uint8(class), end
		}
	}
	for n, entry := range &members {
		entry.first--
		t.best[entry.first] = uint16(n)
	}
	return inverse
}
