package nearest

import (
	"math/bits"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// Near-copies are found by multi-index hashing. They differ in at most four cells.
// So if the cells are dealt into five partitions, then by the pigeonhole principle
// they agree on the whole of one, and a hash table for each partition finds them.
const partitions = 2*sudoku.NearCopyClues + 1

type nearTables [partitions]nearTable

// A nearTable lists the sets, in order, for each hash of their cells in one partition.
type nearTable struct {
	partition cells.Set
	shift     int
	starts    []int32 // of each hash's list
	numbers   []int32
	sets      []cells.Set // beside the numbers, so that a list is read in one sweep
}

func newNearTables(sets []cells.Set, numbers []int32) *nearTables {
	tables := new(nearTables)
	for cell := range allCells {
		tables[cell%partitions].partition[cell/64] |= 1 << (cell % 64)
	}
	hashBits := min(bits.Len(uint(len(numbers))), allCells/partitions+1)
	for i := range tables {
		t := &tables[i]
		t.shift, t.starts = 64-hashBits, make([]int32, 1<<hashBits+1)
		t.numbers, t.sets = make([]int32, len(numbers)), make([]cells.Set, len(numbers))
		for _, number := range numbers {
			t.starts[t.hash(sets[number])]++
		}
		for hash := range t.starts[1:] {
			t.starts[hash+1] += t.starts[hash]
		}
		for j := len(numbers) - 1; j >= 0; j-- {
			start := &t.starts[t.hash(sets[numbers[j]])]
			*start--
			t.numbers[*start], t.sets[*start] = numbers[j], sets[numbers[j]]
		}
	}
	return tables
}

func (t *nearTable) hash(set cells.Set) uint64 {
	const oddA, oddB = 0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f
	return (set[0]&t.partition[0]*oddA + set[1]&t.partition[1]*oddB) >> t.shift
}

// find returns the earliest near-copy below limit, or limit.
func (tables *nearTables) find(query cells.Set, limit int) int {
	for i := range tables {
		t := &tables[i]
		hash := t.hash(query)
		for j := t.starts[hash]; j < t.starts[hash+1] && int(t.numbers[j]) < limit; j++ {
			if sudoku.AlignedRelation(onlyIn(&t.sets[j], &query), onlyIn(&query, &t.sets[j])) == sudoku.NearCopy {
				limit = int(t.numbers[j])
			}
		}
	}
	return limit
}
