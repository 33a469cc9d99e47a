package order

import (
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/grid"
)

// This file walks an order at the cost of one store a point. Each tile is compiled
// to a list of stores, which is kept if the tile may come again.

// A Store sets one column of a cursor's point.
type Store struct {
	Target *int
	Value  int
}

// A program is the changes of a tile, made ready for one cursor.
type program struct {
	stores []Store
	silent []int // the stores that do not complete a step, and then the number of stores
}

// A Cursor leads a point through an order.
type Cursor struct {
	Point []int
	tiles grid.Tiles

	running program
	done    int // stores of that program

	programs grid.Cache[program]
	scratch  program
	changes  []grid.Change
}

// NewCursor returns a cursor before the first of some points that have width columns.
func NewCursor(o Order, width int) *Cursor {
	return &Cursor{Point: make([]int, width), tiles: o.Tiles()}
}

// Next returns stores that each lead to the next point, or nil at the end.
// It makes the silent ones itself.
func (c *Cursor) Next() []Store {
	const tileSize = 1 << 15
	if c.done == len(c.running.stores) {
		tile := c.tiles(tileSize)
		if tile == nil {
			return nil
		}
		coord.Append(c.Point[:0], tile.First)
		c.running, c.done = c.programFor(tile), 0
	}
	for ; c.running.silent[0] == c.done; c.done++ {
		s := c.running.stores[c.done]
		*s.Target, c.running.silent = s.Value, c.running.silent[1:]
	}
	start := c.done
	c.done = c.running.silent[0]
	return c.running.stores[start:c.done]
}

func (c *Cursor) programFor(tile *grid.Tile) program {
	if column, direction := tile.Run(); direction != 0 {
		return c.along(column, direction, tile.Len())
	}
	if tile.Recurs() {
		c.programs.Key = tile.AppendKey(c.programs.Key[:0], false)
		kept, found := c.programs.Get(func() (program, int) {
			const storeBytes, indexBytes = 16, 8
			p := c.compile(tile, program{stores: make([]Store, 0, tile.Len())})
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
func (c *Cursor) along(column, direction, count int) program {
	stores, value := slices.Grow(c.scratch.stores[:0], count)[:count], c.Point[column]
	for i := range stores {
		stores[i] = Store{&c.Point[column], value + i*direction}
	}
	c.scratch = program{stores, append(c.scratch.silent[:0], count)}
	return c.scratch
}

// compile makes a tile's program in the memory of an old one.
func (c *Cursor) compile(tile *grid.Tile, old program) program {
	p := program{old.stores[:0], old.silent[:0]}
	c.changes = tile.AppendChanges(c.changes[:0])
	for i, change := range c.changes {
		if p.stores = append(p.stores, Store{&c.Point[change.Axis], int(change.Value)}); !change.Arrives {
			p.silent = append(p.silent, i)
		}
	}
	p.silent = append(p.silent, len(p.stores))
	return p
}
