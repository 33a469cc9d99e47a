package random

import "math/bits"

// A Stream is the state of the SplitMix64 generator. Any value serves as a seed.
type Stream uint64

func (s *Stream) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	return Mix(uint64(*s))
}

// Below draws a number from 0 to n-1.
func (s *Stream) Below(n int) int { return int(s.below(int64(n))) }

func (s *Stream) below(n int64) int64 {
	high, _ := bits.Mul64(s.next(), uint64(n))
	return int64(high)
}
