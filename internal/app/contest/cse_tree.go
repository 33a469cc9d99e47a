package contest

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"

	"example.com/hapax/internal/base/diag"
)

// A treeSharer eliminates common subexpressions by hash-consing. A tree is
// f or f(E,E), with names of one to four small letters. Nodes are numbered from 1
// as they are written, and a subtree that was written before becomes its number.
//
// The zero value is ready for use, and keeps its memory from tree to tree.
type treeSharer struct {
	shapes   []shape  // by number
	slots    []int32  // numbers, by open addressing; at most half full
	numerals []uint64 // the digits of each number, as one word

	tree, text []byte // what is read, with a word of zeros after it, and room for what is written
	last       int32  // the number given last
}

// A shape is a name and the numbers of two subtrees, or zeros, in one word. Trees
// have a table of their own: the formulas' graph does more for each node than
// they need, at several times the cost.
type shape uint64

const (
	numberBits = 22
	maxNodes   = 1<<numberBits - 1
	nameShift  = 2 * numberBits
)

// appendShared appends the shared form of a tree of up to 4 million nodes. An error
// gives the column of the fault.
func (s *treeSharer) appendShared(out, tree []byte) ([]byte, error) {
	nodes := 2*bytes.Count(tree, []byte("(")) + 1
	if nodes > maxNodes {
		return nil, diag.At("", 1, 1, "this tree has more than the limit of 4 million nodes")
	}
	s.reset(nodes)
	// There is room to store whole words, of which only the first bytes may count.
	const maxBytesPerNode = 9
	out = slices.Grow(out, maxBytesPerNode*(nodes+1))
	s.tree, s.text, s.last = append(append(s.tree[:0], tree...), 0, 0, 0, 0), out[len(out):cap(out)], 0
	root, read, written := s.share(0, 0)
	if root == 0 || read < len(tree) {
		return nil, diag.At("", 1, read+1, "a node must be f or f(E,E), where f is one to four small letters")
	}
	return out[:len(out)+written], nil
}

func (s *treeSharer) reset(nodes int) {
	size := 2 << bits.Len(uint(nodes))
	s.shapes, s.slots = slices.Grow(s.shapes[:0], nodes+1)[:nodes+1], slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
	for number := len(s.numerals); number <= nodes; number++ {
		var digits [8]byte
		strconv.AppendInt(digits[:0], int64(number), 10)
		s.numerals = append(s.numerals, binary.LittleEndian.Uint64(digits[:]))
	}
}

// share copies the subtree at i to the text at start, and takes it back if it
// proves to be a repeat. It returns the subtree's number and both of its ends, or
// else 0 and the offset of a fault.
//
// It recurses because the processor predicts returns, but cannot predict whether
// a loop has just finished a left subtree or a right one.
func (s *treeSharer) share(i, start int) (number int32, next, end int) {
	letters, length := firstName(binary.LittleEndian.Uint32(s.tree[i : i+4]))
	if !areSmallLetters(letters) {
		return 0, i, 0
	}
	s.last++
	number, own := s.last, leaf(letters)
	binary.LittleEndian.PutUint32(s.text[start:start+4], letters)
	if i, end = i+length, start+length; s.copies('(', i, end) {
		var left, right int32
		if left, i, end = s.share(i+1, end+1); left == 0 || !s.copies(',', i, end) {
			return 0, i, 0
		}
		if right, i, end = s.share(i+1, end+1); right == 0 || !s.copies(')', i, end) {
			return 0, i, 0
		}
		own, i, end = own|shape(left)<<numberBits|shape(right), i+1, end+1
	}
	first := s.firstLike(own, number)
	if first != number {
		digits := s.numerals[first]
		binary.LittleEndian.PutUint64(s.text[start:start+8], digits)
		s.last, end = number-1, start+(bits.Len64(digits)+7)/8
	}
	return first, i, end
}

// copies writes a sign, and reports whether the tree has it at i.
func (s *treeSharer) copies(sign byte, i, end int) bool {
	s.text[end] = sign
	return s.tree[i] == sign
}

// leaf keeps five bits of each letter.
func leaf(letters uint32) shape {
	pairs := letters&0x001f001f | letters>>3&0x03e003e0
	return shape(pairs&0x3ff|pairs>>16<<10) << nameShift
}

// firstLike returns the number of the first node of a shape. If there is none, it files the given number.
func (s *treeSharer) firstLike(own shape, number int32) int32 {
	home, _ := bits.Mul64(uint64(own)*0x9e3779b97f4a7c15, uint64(len(s.slots)))
	for slot := int(home); ; slot++ {
		first := &s.slots[slot&(len(s.slots)-1)]
		if *first == 0 {
			*first, s.shapes[number] = number, own
			return number
		}
		if s.shapes[*first] == own {
			return *first
		}
	}
}

// firstName returns the bytes of a word that come before its first sign. It tests
// all four at once, since a loop would end at a different place each time.
func firstName(word uint32) (letters uint32, length int) {
	signs := ^word & 0x40404040 // every letter has this bit
	return word & (signs&-signs>>6 - 1), bits.TrailingZeros32(signs) / 8
}

// areSmallLetters reports whether a word has only small letters and zeros, and is not empty.
func areSmallLetters(word uint32) bool {
	const ones, tops = 0x01010101, 0x80808080
	fromA, pastZ := word+(0x80-'a')*ones, word+(0x7f-'z')*ones // in each byte's top bit
	return word != 0 && (word|pastZ|word<<1&^fromA)&tops == 0
}
