// Package nearest finds, among many puzzles with the very same solution, the one
// most closely related to another. Such puzzles differ only in their sets of clues.
package nearest

import (
	"math"
	"math/bits"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/internal/cells"
)

// A Match is one of the indexed sets, by its number, and its relation to a query.
type Match struct {
	Relation sudoku.Relation
	Number   int
}

// beats prefers the closer relation, and then the earlier set.
func (m Match) beats(other Match) bool {
	return m.Relation < other.Relation || m.Relation == other.Relation && m.Number < other.Number
}

// An Index answers queries on a list of sets. Any number may run at once.
type Index struct {
	sets []cells.Set

	// These are nil for a short list, which is quicker to scan.
	first  map[cells.Set]int32
	blocks *blockTables
	tree   *node

	usual  [2]int // all but a few sets have at least so many cells in each state
	budget int    // the look-ups that take as long as a search of the tree
}

// BytesPerSet bounds the memory of an Index.
const BytesPerSet = 224

const maxScanned = 256

// New indexes sets, which must not change while it is in use.
func New(sets []cells.Set) Index {
	index := Index{sets: sets}
	if len(sets) <= maxScanned {
		return index
	}
	index.first = make(map[cells.Set]int32, len(sets))
	distinct := make([]int32, 0, len(sets))
	for i, set := range sets {
		if _, seen := index.first[set]; !seen {
			index.first[set], distinct = int32(i), append(distinct, int32(i))
		}
	}
	index.blocks = newBlockTables(sets, distinct)
	index.usual = usualCounts(sets, distinct)
	index.budget = int(math.Sqrt(float64(len(distinct))))
	index.tree = newTree(sets, distinct)
	return index
}

// usualCounts leaves out the sparsest and the fullest sets, so that one odd puzzle does not lengthen every search.
func usualCounts(sets []cells.Set, numbers []int32) (usual [2]int) {
	const oddShare = 1024
	var setsWith [2][allCells + 1]int
	for _, number := range numbers {
		clues := sets[number].Len()
		setsWith[present][clues]++
		setsWith[absent][allCells-clues]++
	}
	for state := range usual {
		for odd := setsWith[state][0]; odd <= len(numbers)/oddShare; odd += setsWith[state][usual[state]] {
			usual[state]++
		}
	}
	return usual
}

// Closest returns the best match among the first count sets, if it beats best,
// and otherwise best. Equal sets are Equivalent.
func (x *Index) Closest(query cells.Set, count int, best Match) Match {
	if x.first == nil {
		for i := range x.sets[:count] {
			if match := (Match{sudoku.AlignedRelation(onlyIn(&x.sets[i], &query), onlyIn(&query, &x.sets[i])), i}); match.beats(best) {
				best = match
			}
		}
		return best
	}
	// try runs a search for the earliest set below a limit with one relation.
	try := func(relation sudoku.Relation, search func(limit int) int) {
		limit := count
		if best.Relation == relation {
			limit = best.Number
		}
		if relation <= best.Relation {
			if found := search(limit); found < limit {
				best = Match{relation, found}
			}
		}
	}
	var p probe
	p.start(x.blocks, query)
	try(sudoku.Equivalent, func(limit int) int {
		if p.mayHoldQuery() {
			if found, ok := x.first[query]; ok {
				return int(found)
			}
		}
		return limit
	})
	try(sudoku.Subset, func(limit int) int { return x.findNested(&p, present, everyCell.Without(query), limit) })
	try(sudoku.Superset, func(limit int) int { return x.findNested(&p, absent, query, limit) })
	try(sudoku.NearCopy, p.nearCopy)
	try(sudoku.SameSolution, func(int) int { return 0 })
	return best
}

// findNested returns the earliest set below limit that has none of the avoided cells in
// a state, or limit. The hash tables find the sets of the usual sizes, if those are close
// enough to the query's. The tree finds the rest.
func (x *Index) findNested(p *probe, state int, avoided cells.Set, limit int) int {
	fewerThan := allCells - avoided.Len()
	if distance := fewerThan - x.usual[state]; distance > 0 {
		var isDone bool
		if limit, isDone = p.nested(state, distance, limit, x.budget); isDone {
			fewerThan = x.usual[state]
		}
	}
	return x.tree.find(state, avoided, fewerThan, limit)
}

// onlyIn counts the cells of a that b lacks. Unlike Set's methods it copies no
// array, which would take most of a scan's time.
func onlyIn(a, b *cells.Set) int { return bits.OnesCount64(a[0]&^b[0]) + bits.OnesCount64(a[1]&^b[1]) }

const allCells = len(sudoku.Grid{})

var everyCell = cells.Set{1<<64 - 1, 1<<(allCells-64) - 1}

func has(set cells.Set, cell int) int { return int(set[cell/64] >> (cell % 64) & 1) }
