package collection

import (
	"sync"

	"example.com/hapax/sudoku"
)

// A KnownReport relates the input of an audit to one of the files or folders that it
// was against, as if there were no others. So a record may count for several.
type KnownReport struct {
	Name    string `json:"name"`
	Records int64  `json:"records"` // its own
	Relations
}

// knownTallies note, for each known collection, which records have each relation to it.
type knownTallies struct {
	mutex   sync.Mutex
	related [][sudoku.Unrelated]bitset
}

func (k *knownTallies) note(collection int, queries []query) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for i := range queries {
		k.related[collection][queries[i].found.relation].add(queries[i].number)
	}
}

// count counts each record under its closest relation to a collection.
func (k *knownTallies) count(collection int, records int64) (counts Relations) {
	for record := range records {
		for relation, related := range k.related[collection] {
			if related.has(record) {
				counts.count(sudoku.Relation(relation))
				break
			}
		}
	}
	return counts
}

// A keyFilter is a Bloom filter with one hash. It tells, of most keys that it was not given, that it was not.
type keyFilter [1 << 17]uint64

func (f *keyFilter) add(hash uint32) { f[hash/64%uint32(len(f))] |= 1 << (hash % 64) }

func (f *keyFilter) mayHave(hash uint32) bool { return f[hash/64%uint32(len(f))]>>(hash%64)&1 != 0 }
