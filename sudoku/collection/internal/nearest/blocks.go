package nearest

import (
	"math/bits"

	"example.com/hapax/sudoku/internal/cells"
)

// Sets that differ from a query in few cells are found by multi-index hashing.
//
// The cells are dealt into four blocks, and each block has a hash table of the sets, by their
// code: the bits that they have there. To search a block to depth k is to look up every code that
// differs from the query's in fewer than k cells. A set that escapes the searches of all four
// blocks differs in at least the sum of their depths, so by the pigeonhole principle they
// find every set that is closer than that. The work depends on the distance, and hardly on the number of sets.

const blocks = 4

// A blockTable lists the sets, in order, for each hash of their code in one block.
type blockTable struct {
	cells       uint32   // a code with every bit set
	filter      []uint64 // a bit for each of a finer hash: whether any set has it. It stays in the cache.
	filterShift uint8
	listShift   uint8
	starts      []int32 // of each list
	entries     []entry
}

// An entry is a set and its number, in as little room as they can have.
type entry struct {
	low    uint64
	high   uint32
	number int32
}

type blockTables [blocks]blockTable

// codeOf gathers every fourth cell of a set.
func codeOf(set cells.Set, block int) uint32 {
	gather := func(x uint64) uint32 {
		x &= 0x1111111111111111
		x = (x | x>>3) & 0x0303030303030303
		x = (x | x>>6) & 0x000f000f000f000f
		x = (x | x>>12) & 0x000000ff000000ff
		return uint32(x|x>>24) & 0xffff
	}
	return gather(set[0]>>block) | gather(set[1]>>block)<<16
}

// hash permutes the codes, so that a table with a list for each has no collisions.
func (t *blockTable) hash(code uint32) uint32 { return code * 0x9e3779b1 & t.cells }

func newBlockTables(sets []cells.Set, numbers []int32) *blockTables {
	const filterBitsPerList = 4 // as a power of two
	tables := new(blockTables)
	for block := range tables {
		t := &tables[block]
		t.cells = codeOf(everyCell, block)
		spareBits := bits.Len32(t.cells) - bits.Len(uint(len(numbers)))
		t.listShift, t.filterShift = uint8(max(spareBits, 0)), uint8(max(spareBits-filterBitsPerList, 0))
		t.filter, t.starts, t.entries = make([]uint64, t.cells>>t.filterShift/64+1), make([]int32, t.cells>>t.listShift+2), make([]entry, len(numbers))
		for _, number := range numbers {
			hash := t.hash(codeOf(sets[number], block))
			t.starts[hash>>t.listShift]++
			t.filter[hash>>t.filterShift/64] |= 1 << (hash >> t.filterShift % 64)
		}
		for list := range t.starts[1:] {
			t.starts[list+1] += t.starts[list]
		}
		for i := len(numbers) - 1; i >= 0; i-- {
			set := sets[numbers[i]]
			start := &t.starts[t.hash(codeOf(set, block))>>t.listShift]
			*start--
			t.entries[*start] = entry{set[0], uint32(set[1]), numbers[i]}
		}
	}
	return tables
}

// passes returns 0 if no set has the hash, and otherwise 1.
func (t *blockTable) passes(hash uint32) int {
	hash >>= t.filterShift & 31
	return int(t.filter[hash/64] >> (hash % 64) & 1)
}
