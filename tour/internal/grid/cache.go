package grid

// cacheBytes bounds what a Cache holds.
const cacheBytes = 8 << 20

// Cache keeps what was made from tiles, by key.
type Cache[T any] struct {
	Key []byte // the caller builds each key here

	entries map[string]T
	bytes   int
	misses  int // since it became full
}

// Get returns the entry for Key, which build makes if there is room for it.
// Build also tells the entry's size. A full cache starts again only after many
// misses, so that tiles which never recur cost little more than without it.
func (c *Cache[T]) Get(build func() (entry T, bytes int)) (entry T, found bool) {
	if entry, found = c.entries[string(c.Key)]; found {
		return entry, true
	}
	const patience, overhead = 8, 128
	if c.bytes >= cacheBytes {
		if c.misses++; c.misses < patience*len(c.entries) {
			return entry, false
		}
		c.entries = nil
	}
	if c.entries == nil {
		c.entries, c.bytes, c.misses = make(map[string]T), 0, 0
	}
	entry, bytes := build()
	c.entries[string(c.Key)] = entry
	c.bytes += bytes + len(c.Key) + overhead
	return entry, true
}

// changeCache gives the changes of tiles.
type changeCache struct {
	cache   Cache[[]Change]
	scratch []Change
}

// of returns what AppendChanges would append, valid until the next call.
func (c *changeCache) of(tile *Tile) []Change {
	if !tile.Recurs() {
		return tile.changes
	}
	c.cache.Key = tile.AppendKey(c.cache.Key[:0], false)
	changes, found := c.cache.Get(func() ([]Change, int) {
		const changeBytes = 8
		changes := tile.AppendChanges(make([]Change, 0, tile.Len()))
		return changes, changeBytes * cap(changes)
	})
	if !found {
		c.scratch = tile.AppendChanges(c.scratch[:0])
		return c.scratch
	}
	return changes
}
