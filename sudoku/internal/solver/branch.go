package solver

import (
	"math/bits"
	"sync"
)

// peers returns, for each cell, the cells of its row, column and box.
var peers = sync.OnceValue(func() *[81]cellSet {
	var sets [81]cellSet
	for cell := range sets {
		for other := 80; other >= 0; other-- {
			sameBox := cell/27 == other/27 && cell%9/3 == other%9/3
			sets[cell] = sets[cell].shiftIn(sameBox || cell/9 == other/9 || cell%9 == other%9)
		}
	}
	return &sets
})

// mostTelling returns the cell whose value says most about the rest: of those
// with the fewest candidates, the one with the most open peers.
func (b *board) mostTelling() int {
	choices, peers := b.open.without(b.wide), peers()
	if choices.empty() {
		choices = b.open
	}
	best := 0
	for cell := range choices.all() {
		score := (9-bits.OnesCount16(b.cells[cell]))<<5 + peers[cell].countShared(b.open)
		best = max(best, score<<7|cell)
	}
	return best & 127
}
