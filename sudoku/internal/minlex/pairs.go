package minlex

import (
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
)

// nextInBand goes round the three lines of a band, or columns of a stack.
var nextInBand = [18]uint8{1, 2, 0, 4, 5, 3, 7, 8, 6, 10, 11, 9, 13, 14, 12, 16, 17, 15}

// A pairCode identifies one of the permutations with a bit for each column.
type pairCode struct {
	falls    uint16 // the column maps further right than the next in its stack does
	fromNext uint16 // the column is an image of the stack after its own, going round
}

// traits returns a permutation's falls, and the fromNext of its inverse.
func traits(p *[9]uint8) (falls, toNext uint16) {
	for first, next := 6, uint8(0); first >= 0; first, next = first-3, uint8(first) {
		a, b, c := p[first], p[first+1], p[first+2]
		falls = falls<<3 | uint16(bit(a > b)|bit(b > c)<<1|bit(c > a)<<2)
		toNext = toNext<<3 | uint16(bit(a-next < 3)|bit(b-next < 3)<<1|bit(c-next < 3)<<2)
	}
	return falls, toNext
}

// linePairs describes the pairs of lines of a solved grid.
type linePairs struct {
	places [18]cells.Line // where the digits 1 to 9 are in each line
	// codes[0][i] has line i on top of the next in its band, and codes[1][i] under it.
	codes [2][18]pairCode
}

func (pairs *linePairs) describe(lines *cells.Lines) {
	if cells.UseAVX2 {
		describePairsAVX2(pairs, lines)
		return
	}
	for i := range pairs.places {
		for column, digit := range lines.Cells[i][:9] {
			pairs.places[i][(digit-1)%16] = uint8(column)
		}
	}
	for i, next := range &nextInBand {
		var down, up [9]uint8
		for column, digit := range lines.Cells[next][:9] {
			image := pairs.places[i][(digit-1)%16]
			down[column], up[image] = image, uint8(column)
		}
		pairs.codes[0][i].falls, pairs.codes[1][i].fromNext = traits(&down)
		pairs.codes[1][i].falls, pairs.codes[0][i].fromNext = traits(&up)
	}
}

// pairTable knows the class of each permutation, and the orders of columns that
// turn it into the class's second row.
type pairTable struct {
	orders     [cells.LineOrders]columnOrder
	entries    [targetSplits * stackOrders]pairEntry
	best       [len(secondRows) * cells.LineOrders]uint16 // indices into orders, listed by entry
	bestCounts [16]uint16                                 // the length of an entry's list, by class
	fallsRank  [512]uint8                                 // these two number the codes without gaps
	splitRank  [512]uint8
}

type columnOrder struct {
	columns cells.Line
	labels  cells.Line // the new position of each old column, from 1: the label of its digit in the top row
}

type pairEntry struct {
	class          uint8
	classEitherWay uint8  // the lesser of its class and its inverse's
	first          uint16 // where its list starts in best
}

func (t *pairTable) entry(code pairCode) *pairEntry {
	return &t.entries[int(t.splitRank[code.fromNext%512])*stackOrders+int(t.fallsRank[code.falls%512])]
}

func (t *pairTable) bestOrders(e *pairEntry) []uint16 {
	return t.best[e.first:][:t.bestCounts[e.class%16]]
}

var pairTables = sync.OnceValue(func() *pairTable {
	t := new(pairTable)
	t.numberCodes()
	for n := range t.orders {
		order := &t.orders[n]
		order.columns = cells.LineOrder(n)
		for position, column := range order.columns[:9] {
			order.labels[column] = uint8(position + 1)
		}
	}
	var inverses [len(secondRows)]*pairEntry
	for class := range secondRows {
		inverses[class] = t.addClass(class)
	}
	for i := range t.entries {
		e := &t.entries[i]
		e.classEitherWay = min(e.class, inverses[e.class].class)
	}
	return t
})

// numberCodes ranks the values that the halves of a code can take.
func (t *pairTable) numberCodes() {
	var falls, splits uint8
	for mask := range 512 {
		a, b, c := mask&7, mask>>3&7, mask>>6
		t.fallsRank[mask], t.splitRank[mask] = falls, splits
		// Going round a stack, the images neither always fall nor always rise.
		falls += uint8(bit(a%7 != 0 && b%7 != 0 && c%7 != 0))
		// Each stack sends as many columns one way round as the others do.
		splits += uint8(bit(onesInOctal[a] == onesInOctal[b] && onesInOctal[b] == onesInOctal[c]))
	}
}

var onesInOctal = [8]int{0, 1, 1, 2, 1, 2, 2, 3}

// addClass files each order of columns under the permutation that it turns into
// the class's second row. It returns the entry of that row's inverse.
func (t *pairTable) addClass(class int) (inverse *pairEntry) {
	var members [cells.LineOrders]*pairEntry
	for n := range t.orders {
		var p, back [9]uint8
		columns := &t.orders[n].columns
		for position, digit := range []byte(secondRows[class]) {
			from, to := columns[position], columns[digit-'1']
			p[from], back[to] = to, from
		}
		falls, toNext := traits(&p)
		backFalls, fromNext := traits(&back)
		members[n], inverse = t.entry(pairCode{falls, fromNext}), t.entry(pairCode{backFalls, toNext})
		t.bestCounts[class] += uint16(bit(members[n] == members[0]))
	}
	// Lists are given room when first met, and filled from the back.
	end := uint16(class * cells.LineOrders)
	for _, e := range &members {
		if e.first == 0 {
			end += t.bestCounts[class]
			e.class, e.first = uint8(class), end
		}
	}
	for n, e := range &members {
		e.first--
		t.best[e.first] = uint16(n)
	}
	return inverse
}
