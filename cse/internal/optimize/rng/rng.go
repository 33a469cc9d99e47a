// Package rng gives the searches their random numbers. A draw inlines to one
// multiplication; those of math/rand go through an interface, and a step of
// annealing takes a dozen of them.
package rng

import "math/bits"

// A Source is the wyrand generator. Any value is a good seed.
type Source uint64

// Uint64 returns 64 random bits.
func (s *Source) Uint64() uint64 {
	*s += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*s), uint64(*s)^0xe7037ed1a0b428db)
	return high ^ low
}

// Below returns a number from 0 to n-1, for n under 2^32.
func (s *Source) Below(n int) int { return int(s.Uint64() >> 32 * uint64(n) >> 32) }

// Percent returns true so many times in a hundred.
func (s *Source) Percent(chance int) bool { return s.Below(100) < chance }

// Shuffle puts items in a random order.
func Shuffle[T any](s *Source, items []T) {
	for i := range items {
		j := s.Below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
