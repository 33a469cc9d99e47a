package nearest

import (
	"math"
	"math/bits"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// A probe searches the tables for the earliest set with one relation to a query.
type probe struct {
	*blockTables
	query cells.Set
	codes [blocks]uint32

	maxExtra, maxMissing int // how many clues such a set may have that the query lacks, and the reverse
	limit                int // the number of the earliest found
	budget               int // how many more sets may be compared

	// Look-ups are made in batches, so that their cache misses overlap.
	hashes  [batchSize]uint32
	lists   [batchSize]struct{ start, end, earliest int32 }
	pending int
}

const batchSize = 32

func (p *probe) start(tables *blockTables, query cells.Set) {
	p.blockTables, p.query = tables, query
	for block := range p.codes {
		p.codes[block] = codeOf(query, block)
	}
}

// mayHoldQuery reports whether the query passes every block's filter.
func (p *probe) mayHoldQuery() bool {
	passes := 1
	for block, code := range p.codes {
		t := &p.blockTables[block]
		passes &= t.passes(t.hash(code))
	}
	return passes == 1
}

// nearCopy returns the earliest near-copy below limit, or limit. No set below limit may be closer.
func (p *probe) nearCopy(limit int) int {
	p.maxExtra, p.maxMissing, p.limit, p.budget = sudoku.NearCopyClues, sudoku.NearCopyClues, limit, math.MaxInt
	for block := range blocks {
		depth := (2*sudoku.NearCopyClues + blocks - block) / blocks // they add up to more than its distance
		p.search(block, p.blockTables[block].cells, depth)
	}
	return p.limit
}

// nested looks below limit for the earliest set that is the query less some of its cells
// in a state, and at most distance of them. It gives up if that takes over budget steps.
func (p *probe) nested(state, distance, limit, budget int) (found int, isDone bool) {
	var flippable [blocks]uint32
	var depths, nextCosts [blocks]int // deepening a block by one costs a binomial coefficient of look-ups
	for block, code := range p.codes {
		if flippable[block], nextCosts[block] = code, 1; state == absent {
			flippable[block] ^= p.blockTables[block].cells
		}
	}
	for range distance + 1 {
		cheapest := 0
		for block, cost := range nextCosts {
			if cost < nextCosts[cheapest] {
				cheapest = block
			}
		}
		if budget -= nextCosts[cheapest]; budget < 0 {
			return limit, false
		}
		depths[cheapest]++
		nextCosts[cheapest] = int(binomials[bits.OnesCount32(flippable[cheapest])][min(depths[cheapest], maxBlockCells+1)])
	}
	p.maxExtra, p.maxMissing, p.limit, p.budget = allCells*(1-state), allCells*state, limit, budget*comparisonsPerLookUp
	for block, depth := range depths {
		p.search(block, flippable[block], depth)
	}
	return p.limit, p.budget >= 0
}

const maxBlockCells = allCells/blocks + 1

var binomials = func() (pascal [maxBlockCells + 1][maxBlockCells + 2]int32) {
	for n := range pascal {
		pascal[n][0] = 1
		for k := 1; k <= n; k++ {
			pascal[n][k] = pascal[n-1][k-1] + pascal[n-1][k]
		}
	}
	return pascal
}()

// comparisonsPerLookUp is how many sets of one list take as long to compare as a look-up does.
const comparisonsPerLookUp = 8

func (p *probe) search(block int, flippable uint32, depth int) {
	if t := &p.blockTables[block]; depth > 0 {
		p.lookUp(t, p.codes[block])
		p.flip(t, p.codes[block], flippable, depth-1)
		p.flush(t)
	}
}

// flip looks up the codes that differ from one in some of the flippable bits, and at most count.
func (p *probe) flip(t *blockTable, code, flippable uint32, count int) {
	for count > 0 && flippable != 0 {
		flipped := code ^ flippable&-flippable
		flippable &= flippable - 1
		if p.pending == batchSize {
			p.flush(t)
		}
		if p.lookUp(t, flipped); count > 1 {
			p.flip(t, flipped, flippable, count-1)
		}
	}
}

func (p *probe) lookUp(t *blockTable, code uint32) {
	hash := t.hash(code)
	p.hashes[p.pending] = hash
	p.pending += t.passes(hash)
}

// flush compares the query with the lists of the pending hashes.
func (p *probe) flush(t *blockTable) {
	hashes, lists := p.hashes[:p.pending], &p.lists
	p.pending = 0
	for i, hash := range hashes {
		start, end := t.starts[hash>>t.listShift], t.starts[hash>>t.listShift+1]
		lists[i].start, lists[i].end, lists[i].earliest = start, end, t.entries[start].number
	}
	low, high := p.query[0], uint32(p.query[1])
	for _, list := range lists[:len(hashes)] {
		if int(list.earliest) >= p.limit || p.budget < 0 {
			continue
		}
		for _, e := range t.entries[list.start:list.end] {
			if p.budget--; int(e.number) >= p.limit || p.budget < 0 {
				break
			}
			extra := bits.OnesCount64(e.low&^low) + bits.OnesCount32(e.high&^high)
			if extra <= p.maxExtra && bits.OnesCount64(low&^e.low)+bits.OnesCount32(high&^e.high) <= p.maxMissing {
				p.limit = int(e.number)
			}
		}
	}
}
