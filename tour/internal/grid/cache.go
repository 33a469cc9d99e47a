package grid

// cacheBytes bounds what a Cache holds.
const cacheBytes = 6 << 20

// Cache keeps what was made from tiles, by key. When full, it starts again.
type Cache[T any] struct {
	Key []byte // the caller builds each key here

	entries map[string]T
	bytes   int
}

// Get returns the entry for Key. If there is none, build makes it and tells its size.
func (c *Cache[T]) Get(build func() (entry T, bytes int)) T {
	entry, found := c.entries[string(c.Key)]
	if !found {
		var bytes int
		entry, bytes = build()
		const overhead = 128
		bytes += len(c.Key) + overhead
		if c.bytes += bytes; c.entries == nil || c.bytes > cacheBytes {
			c.entries, c.bytes = make(map[string]T), bytes
		}
		c.entries[string(c.Key)] = entry
	}
	return entry
}

// ChangeCache gives the changes of tiles.
type ChangeCache struct {
	cache   Cache[[]Change]
	longest int
}

// Of returns what AppendChanges would append, valid as long as the tile is.
func (c *ChangeCache) Of(tile *Tile) []Change {
	if !tile.Recurs() {
		return tile.changes
	}
	c.cache.Key = tile.AppendKey(c.cache.Key[:0], false)
	return c.cache.Get(func() ([]Change, int) {
		changes := tile.AppendChanges(make([]Change, 0, c.longest))
		c.longest = len(changes)
		return changes, 8 * cap(changes)
	})
}
