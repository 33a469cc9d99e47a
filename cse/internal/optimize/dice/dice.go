// Package dice gives the searches their random numbers. A draw inlines to one
// multiplication; those of math/rand go through an interface, and a step of
// annealing takes a dozen of them.
package dice

import "math/bits"

// Dice is the wyrand generator. Any value is a good seed.
type Dice uint64

// Uint64 returns 64 random bits.
func (d *Dice) Uint64() uint64 {
	*d += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*d), uint64(*d)^0xe7037ed1a0b428db)
	return high ^ low
}

// Below returns a number from 0 to n-1, for n under 2^32.
func (d *Dice) Below(n int) int { return int(d.Uint64() >> 32 * uint64(n) >> 32) }

// Percent returns true so many times in a hundred.
func (d *Dice) Percent(chance int) bool { return d.Below(100) < chance }

// Shuffle puts items in a random order.
func Shuffle[T any](d *Dice, items []T) {
	for i := range items {
		j := d.Below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
