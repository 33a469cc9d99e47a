package grid

import "example.com/hapax/tour/internal/coord"

// A Pull returns the next point of an order, valid until the next call. It must not
// be called past the end.
type Pull func() []coord.Value

// Pulled returns the points of some tiles, one at a time.
func Pulled(next Tiles) Pull {
	var point []coord.Value
	var cache changeCache
	var left []Change
	return func() []coord.Value {
		if len(left) == 0 {
			tile := next(walkSize)
			point, left = append(point[:0], tile.First...), cache.of(tile)
		}
		for {
			change := left[0]
			if point[change.Axis], left = change.Value, left[1:]; change.Arrives {
				return point
			}
		}
	}
}

// PulledTiles returns the tiles of so many points.
func PulledTiles(next Pull, count int64) Tiles {
	tile := new(Tile)
	return func(size int) *Tile {
		if count == 0 {
			return nil
		}
		tile.changes = tile.changes[:0]
		for end := max(count-int64(size), 0); count > end; count-- {
			tile.Add(next())
		}
		return tile
	}
}
