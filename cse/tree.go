package cse

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/hapax/internal/diag"
)

// A TreeSharer eliminates common subexpressions in their plainest form. A tree is
// f or f(E,E), with names of one to four small letters. Nodes are numbered from 1
// as they are written, and a subtree that was written before becomes its number.
//
// The zero value is ready for use, and keeps its memory from tree to tree.
type TreeSharer struct {
	terms []term  // by number
	slots []int32 // open addressing, at most half full
}

// A term is a written node. Terms have a table of their own: the formulas' graph
// does more for each node than the judge's problem needs, at twice the time.
type term struct {
	shape
	parent int32  // where it is being written
	start  int32  // of its text in the output
	digits uint64 // of its number, once they are needed
}

type shape struct {
	name        uint32
	left, right int32 // 0 until they are complete
}

// longestTree keeps numbers within eight digits.
const longestTree = 128 << 20

// Append appends the shared form of a tree of up to 128 MiB. An error gives the column of the fault.
func (s *TreeSharer) Append(out, tree []byte) ([]byte, error) {
	if len(tree) > longestTree {
		return nil, diag.At("", 1, 1, "this tree is longer than the limit of 128 MiB")
	}
	nodes := 2*bytes.Count(tree, []byte("(")) + 1
	size := 2 << bits.Len(uint(nodes))
	s.terms, s.slots = slices.Grow(s.terms[:0], nodes+1)[:nodes+1], slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
	terms := s.terms

	// A subtree is copied as it is read, and taken back if it proves to be a repeat.
	// There is room to store whole words, of which only the first bytes may count.
	const mostPerNode = 10
	out = slices.Grow(out, mostPerNode*(nodes+1))
	text := out[len(out):cap(out)]
	written, open, end, i := int32(0), int32(0), 0, 0
	for {
		name, length := nameAt(tree, i)
		if length == 0 {
			return nil, diag.At("", 1, i+1, "expected a name of one to four small letters")
		}
		written++
		terms[written] = term{shape: shape{name: name}, parent: open, start: int32(end)}
		binary.LittleEndian.PutUint32(text[end:], name)
		if i, end = i+length, end+length; i < len(tree) && tree[i] == '(' {
			text[end] = '('
			open, i, end = written, i+1, end+1
			continue
		}
		for number := written; ; number, open = open, terms[open].parent {
			if first := s.firstLike(number); first != number {
				digits := terms[first].numeral(first)
				end = int(terms[number].start)
				binary.LittleEndian.PutUint64(text[end:], digits)
				written, number, end = number-1, first, end+(bits.Len64(digits)+7)/8
			}
			if open == 0 && i == len(tree) {
				return out[:len(out)+end], nil
			}
			if open == 0 || i == len(tree) || tree[i] != ",)"[min(terms[open].left, 1)] {
				return nil, diag.At("", 1, i+1, "a node must be f or f(E,E), where f is one to four small letters")
			}
			text[end] = tree[i]
			if i, end = i+1, end+1; terms[open].left == 0 {
				terms[open].left = number
				break
			}
			terms[open].right = number
		}
	}
}

// numeral returns the digits of the term's number as one word.
func (t *term) numeral(number int32) uint64 {
	if t.digits == 0 {
		for ; number > 0; number /= 10 {
			t.digits = t.digits<<8 | uint64('0'+number%10)
		}
	}
	return t.digits
}

// firstLike returns the number of the first term of the same shape, and files the term if that is itself.
func (s *TreeSharer) firstLike(number int32) int32 {
	terms, slots := s.terms, s.slots
	own := terms[number].shape
	const golden = 0x9e3779b97f4a7c15
	hash := ((uint64(own.left)<<32|uint64(own.right))*golden + uint64(own.name)) * golden
	for slot := int(hash >> 33); ; slot++ {
		if first := &slots[slot&(len(slots)-1)]; *first == 0 {
			*first = number
			return number
		} else if terms[*first].shape == own {
			return *first
		}
	}
}

// nameAt returns the small letters at i, up to four, as one word. It tests four
// bytes at once, since a loop would end at a different place each time.
func nameAt(text []byte, i int) (letters uint32, length int) {
	var four [4]byte
	if i+4 <= len(text) {
		four = [4]byte(text[i:])
	} else {
		copy(four[:], text[i:])
	}
	const ones, tops = 0x01010101, 0x80808080
	word := binary.LittleEndian.Uint32(four[:])
	fromA, pastZ := word&^tops+(0x80-'a')*ones, word&^tops+(0x7f-'z')*ones // in each byte's top bit
	length = bits.TrailingZeros32((word|^fromA|pastZ)&tops) / 8
	return word & uint32(uint64(1)<<(8*length)-1), length
}
