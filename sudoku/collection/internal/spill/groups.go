package spill

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/hapax/sudoku/collection/internal/keyset"
)

// Groups collects values under keys, by recursive hash partitioning as in a Grace
// hash join. A key's hash chooses one of many parts, each small enough to be
// grouped in memory, or else partitioned again.
type Groups[T any] struct {
	store *Store
	seed  maphash.Seed
	parts [fanOut]part[T]
}

type entry[T any] struct {
	value T
	key   keyset.Key
	hash  uint32 // the bits that did not choose the part
}

type part[T any] struct {
	Log[entry[T]]
	firstKey keyset.Key
	mixed    bool // it has other keys too
}

// NewGroups returns an empty Groups.
func NewGroups[T any](store *Store) *Groups[T] {
	g := &Groups[T]{store: store, seed: maphash.MakeSeed()}
	for i := range g.parts {
		g.parts[i].store = store
	}
	return g
}

// Add adds a value to the group of a key.
func (g *Groups[T]) Add(key *keyset.Key, value T) {
	hash := maphash.Bytes(g.seed, key[:])
	p := &g.parts[hash%fanOut]
	if p.length == 0 {
		p.firstKey = *key
	}
	p.mixed = p.mixed || p.firstKey != *key
	e := p.Add()
	e.value, e.key, e.hash = value, *key, uint32(hash>>32)
}

// A Group is the values of one key. It may be larger than memory.
type Group[T any] struct {
	Key *keyset.Key
	Len int64

	table *table[T] // where it is, from the entry first on, unless it is all of log
	first int32
	log   *Log[entry[T]]
}

// Values yields the values in the order in which they were added. It may be
// called again, even during a call.
func (g *Group[T]) Values(yield func(*T) bool) {
	if g.log != nil {
		g.log.each(func(e *entry[T]) bool { return yield(&e.value) })
		return
	}
	for i, n := g.first, g.Len; n > 0 && yield(&g.table.entries[i].value); n-- {
		i = g.table.links[i].next
	}
}

// MaxVisitors is how many visitors the store has memory for.
const MaxVisitors = 4

// Drain gives each group to one of the visitors, which run at the same time, in
// no fixed order. It leaves g empty.
func (g *Groups[T]) Drain(visitors ...func(*Group[T])) error {
	const minEntries, maxEntries, tableBytes = 1024, 1 << 29, 24
	fit := min(max(g.store.workBytes/int64(len(visitors)*(sizeOf[entry[T]]()+tableBytes)), minEntries), maxEntries)
	var taken atomic.Int32
	var running sync.WaitGroup
	for _, visit := range visitors {
		running.Go(func() {
			t := table[T]{fit: fit, visit: visit}
			for i := taken.Add(1) - 1; i < fanOut; i = taken.Add(1) - 1 {
				t.drain(&g.parts[i])
			}
		})
	}
	running.Wait()
	return g.store.Err()
}

func (t *table[T]) drain(p *part[T]) {
	switch {
	case p.length == 0 || p.store.Err() != nil:
	case p.length <= t.fit:
		t.entries = p.Cursor().Take(t.entries[:0], int(p.length))
		p.release()
		t.visitGroups()
	case !p.mixed:
		t.visit(&Group[T]{Key: &p.firstKey, Len: p.length, log: &p.Log})
		p.release()
	default:
		smaller := NewGroups[T](p.store)
		for e := range p.each {
			smaller.Add(&e.key, e.value)
		}
		p.release()
		for i := range smaller.parts {
			t.drain(&smaller.parts[i])
		}
	}
}

// A table groups entries in memory.
type table[T any] struct {
	fit   int64 // the most entries
	visit func(*Group[T])

	entries []entry[T]
	links   []link  // for each entry
	slots   []int32 // by hash: 1 + the earliest entry so far of some key, or 0
	group   Group[T]
}

// A link leads to the next entry with the same key. Only the first has a count.
type link struct{ next, count int32 }

func (t *table[T]) visitGroups() {
	size := 2 << bits.Len(uint(len(t.entries)))
	t.slots, t.links = slices.Grow(t.slots[:0], size)[:size], slices.Grow(t.links[:0], len(t.entries))[:len(t.entries)]
	clear(t.slots)
	for i := len(t.entries) - 1; i >= 0; i-- {
		e := &t.entries[i]
		t.links[i] = link{count: 1}
		slot := int(e.hash) & (size - 1)
		for ; t.slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if later := t.slots[slot] - 1; t.entries[later].hash == e.hash && t.entries[later].key == e.key {
				t.links[i] = link{later, t.links[later].count + 1}
				t.links[later].count = 0
				break
			}
		}
		t.slots[slot] = int32(i) + 1
	}
	for i, l := range t.links {
		if l.count > 0 {
			t.group = Group[T]{Key: &t.entries[i].key, Len: int64(l.count), table: t, first: int32(i)}
			t.visit(&t.group)
		}
	}
}
