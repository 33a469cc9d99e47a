// Package random makes random numbers, and the orders of a shuffle. They depend only on a seed, and
// are the same on every machine and in every release, since resumes and shards need that.
package random

import (
	"math/bits"
	"slices"
)

// maxTabled is the size of the largest Permutation that is written out.
const maxTabled = 1 << 16

// A Permutation is a random order of the numbers below a size.
//
// A small one is a table, made by Fisher and Yates's shuffle. A large one takes no
// memory: it is Hoang, Morris and Rogaway's swap-or-not shuffle. Each round of that
// pairs x with k-x for a random k, and a coin for each pair says whether they swap.
type Permutation struct {
	size   int64
	table  []int32
	rounds []round
}

type round struct {
	sum  int64
	coin uint64
}

// Reset makes the permutation of a seed, in the memory of the old one.
func (p *Permutation) Reset(seed uint64, size int64) {
	p.size, p.table, p.rounds = size, p.table[:0], p.rounds[:0]
	draws := Stream(seed)
	if size > maxTabled {
		for range 2 * bits.Len64(uint64(size)) {
			p.rounds = append(p.rounds, round{draws.below(size), draws.next()})
		}
		return
	}
	for i := range size {
		j := draws.below(i + 1)
		p.table = append(p.table, int32(i))
		p.table[i], p.table[j] = p.table[j], p.table[i]
	}
}

// At returns the number at a place.
func (p *Permutation) At(place int64) int64 {
	if p.size <= maxTabled {
		return int64(p.table[place])
	}
	for _, r := range p.rounds {
		place = r.apply(place, p.size)
	}
	return place
}

// Index is the inverse of At.
func (p *Permutation) Index(number int64) int64 {
	if p.size <= maxTabled {
		return int64(slices.Index(p.table, int32(number)))
	}
	for _, r := range slices.Backward(p.rounds) {
		number = r.apply(number, p.size)
	}
	return number
}

// apply is its own inverse. It has no branches, which could not be predicted.
func (r round) apply(x, size int64) int64 {
	partner := r.sum - x
	partner += size & (partner >> 63)
	swaps := int64(Mix(r.coin+uint64(max(x, partner)))) >> 63
	return x ^ (x^partner)&swaps
}

// Mix scrambles the bits of a number, as SplitMix64 does.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
