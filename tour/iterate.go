package tour

import (
	"iter"
	"slices"

	"example.com/hapax/tour/internal/grid"
)

// All returns the points in order. It yields one slice again and again: do not
// change it, and clone it to keep it.
func (p *Plan) All() iter.Seq[Point] {
	// This is small enough to be inlined with the caller's loop body, which
	// leaves one store and no call for each point.
	return func(yield func(Point) bool) {
		c := p.newCursor()
		point := c.point
		for run := c.next(); run != nil; run = c.next() {
			for _, s := range run {
				if *s.target = s.value; !yield(point) {
					return
				}
			}
		}
	}
}

// A store sets one column of a cursor's point.
type store struct {
	target *int
	value  int
}

// A program is the changes of a tile, made ready for one cursor.
type program struct {
	stores []store
	silent []int // the stores that do not complete a step, and then the number of stores
}

// A cursor leads a point through a plan.
type cursor struct {
	point Point
	tiles grid.Tiles

	running program
	done    int // stores of that program

	programs grid.Cache[program]
	scratch  program
	changes  []grid.Change
}

func (p *Plan) newCursor() *cursor {
	return &cursor{point: make(Point, len(p.columns)), tiles: p.order.tiles()}
}

// next returns stores that each lead to the next point, or nil at the end.
// It makes the silent ones itself.
func (c *cursor) next() []store {
	const tileSize = 1 << 15
	if c.done == len(c.running.stores) {
		tile := c.tiles(tileSize)
		if tile == nil {
			return nil
		}
		convert(c.point[:0], tile.First)
		c.running, c.done = c.programFor(tile), 0
	}
	for ; c.running.silent[0] == c.done; c.done++ {
		s := c.running.stores[c.done]
		*s.target, c.running.silent = s.value, c.running.silent[1:]
	}
	start := c.done
	c.done = c.running.silent[0]
	return c.running.stores[start:c.done]
}

func (c *cursor) programFor(tile *grid.Tile) program {
	if column, direction := tile.Run(); direction != 0 {
		return c.along(column, direction, tile.Len())
	}
	if tile.Recurs() {
		c.programs.Key = tile.AppendKey(c.programs.Key[:0], false)
		kept, found := c.programs.Get(func() (program, int) {
			const storeBytes, indexBytes = 16, 8
			p := c.compile(tile, program{stores: make([]store, 0, tile.Len())})
			return p, storeBytes*cap(p.stores) + indexBytes*cap(p.silent)
		})
		if found {
			return kept
		}
	}
	c.scratch = c.compile(tile, c.scratch)
	return c.scratch
}

// along returns the program that takes one column through count values in a row.
// Those of a long axis are too many to keep.
func (c *cursor) along(column, direction, count int) program {
	stores, value := slices.Grow(c.scratch.stores[:0], count)[:count], c.point[column]
	for i := range stores {
		stores[i] = store{&c.point[column], value + i*direction}
	}
	c.scratch = program{stores, append(c.scratch.silent[:0], count)}
	return c.scratch
}

// compile makes a tile's program in the memory of an old one.
func (c *cursor) compile(tile *grid.Tile, old program) program {
	p := program{old.stores[:0], old.silent[:0]}
	c.changes = tile.AppendChanges(c.changes[:0])
	for i, change := range c.changes {
		if p.stores = append(p.stores, store{&c.point[change.Axis], int(change.Value)}); !change.Arrives {
			p.silent = append(p.silent, i)
		}
	}
	p.silent = append(p.silent, len(p.stores))
	return p
}
