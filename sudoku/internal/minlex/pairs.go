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

// linePairs describes the pairs of lines of a solved grid.
type linePairs struct {
	places [18]cells.Line // where the digits 1 to 9 are in each line
	ranks  [18]uint16     // of the permutation with each line on top of the next in its band
}

func (pairs *linePairs) describe(lines *cells.Lines, r *ranker) {
	if cells.UseAVX2 {
		describePairsAVX2(pairs, lines, r)
		return
	}
	for i, next := range &nextInBand {
		line, places := &lines.Cells[i], &pairs.places[i]
		place := func(column int) *uint8 { return &places[(line[column]-1)%16] }
		*place(0), *place(1), *place(2) = 0, 1, 2
		*place(3), *place(4), *place(5) = 3, 4, 5
		*place(6), *place(7), *place(8) = 6, 7, 8
		pairs.ranks[i] = r.rank(places, &lines.Cells[next])
	}
}

// A ranker numbers the permutations without gaps. Two sets of columns identify
// one: its falls, which map further right than the next in their stack does,
// and its split, which are images of the stack after their own, going round.
type ranker struct {
	falls, splits [512]uint16 // their sum is the rank
	// stacks describes three images, of four bits each: their falls, above the set of them.
	stacks [4096]uint16
}

func (r *ranker) prepare() {
	for n := range 9 * 9 * 9 {
		a, b, c := n/81, n/9%9, n%9
		falls := bit(a > b) | bit(b > c)<<1 | bit(c > a)<<2
		r.stacks[a<<8|b<<4|c] = uint16(falls<<9 | 1<<a | 1<<b | 1<<c)
	}
	var falls, splits uint16
	for set := range uint(512) {
		a, b, c := set&7, set>>3&7, set>>6
		r.falls[set], r.splits[set] = falls, splits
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

// rank numbers the permutation that a second line makes with the top one.
func (r *ranker) rank(topPlaces, second *cells.Line) uint16 {
	image := func(column int) uint { return uint(topPlaces[(second[column]-1)%16]) }
	left := r.stacks[(image(0)<<8|image(1)<<4|image(2))%4096]
	middle := r.stacks[(image(3)<<8|image(4)<<4|image(5))%4096]
	right := r.stacks[(image(6)<<8|image(7)<<4|image(8))%4096]
	return r.falls[(left>>9|middle>>9<<3|right>>9<<6)%512] + r.splits[middle&0o007|right&0o070|left&0o700]
}

// pairTable knows the class of each permutation, and the orders of columns that
// turn it into the class's second row.
type pairTable struct {
	entries        [permutations]pairEntry
	classEitherWay [permutations]uint8 // the lesser of a permutation's class and its inverse's
	orders         [cells.LineOrders]columnOrder
	best           [len(secondRows) * cells.LineOrders]uint16 // indices into orders, a list for each entry
	inverseClass   [len(secondRows)]uint8
	ranker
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

var pairTables = sync.OnceValue(func() *pairTable {
	t := new(pairTable)
	t.prepare()
	for n := range t.orders {
		order := &t.orders[n]
		order.columns = cells.LineOrder(n)
		for position, column := range order.columns[:9] {
			order.labels[column] = uint8(position + 1)
		}
	}
	for class := range secondRows {
		t.addClass(class)
	}
	for class, row := range secondRows {
		var places cells.Line
		for column, char := range []byte(row) {
			places[char-'1'] = uint8(column)
		}
		t.inverseClass[class] = t.entries[t.rank(&places, &t.orders[0].labels)].class
	}
	for rank, entry := range &t.entries {
		t.classEitherWay[rank] = min(entry.class, t.inverseClass[entry.class])
	}
	return t
})

// addClass files each order of columns under the permutation that it turns into
// the class's second row.
func (t *pairTable) addClass(class int) {
	var second cells.Line
	var members [cells.LineOrders]*pairEntry
	row := [9]byte([]byte(secondRows[class]))
	for n := range t.orders {
		// These are the two lines before the order is applied to them.
		topPlaces := &t.orders[n].columns
		for position, char := range &row {
			second[topPlaces[position]%16] = char - '0'
		}
		members[n] = &t.entries[t.rank(topPlaces, &second)]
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
}
