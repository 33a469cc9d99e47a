package cse

import (
	"strconv"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/internal/diag"
)

// A TreeSharer eliminates common subexpressions in their plainest form. A tree is
// f or f(E,E), with names of one to four small letters. Nodes are numbered from 1
// as they are written, and a subtree that was written before becomes its number.
//
// The zero value is ready for use, and keeps its memory from tree to tree.
type TreeSharer struct {
	terms   graph.Terms
	numbers []int32 // of each term
	open    []openTerm
}

// An openTerm is a node whose children are not yet complete.
type openTerm struct {
	label, number int32
	start         int32    // of its text in the output
	left          graph.ID // 0 until it is complete
}

// Append appends the shared form of a tree. An error gives the column of the fault.
func (s *TreeSharer) Append(out, tree []byte) ([]byte, error) {
	const longestName, bytesPerNode = 4, 4
	s.terms.Reset(len(tree) / bytesPerNode / 2)
	s.numbers, s.open = append(s.numbers[:0], 0), s.open[:0]
	written, i := int32(0), 0
	next := func() byte {
		if i < len(tree) {
			return tree[i]
		}
		return 0
	}
	for {
		written++
		term, right := openTerm{number: written, start: int32(len(out))}, graph.ID(0)
		for end := i + longestName; i < end && next()-'a' < 26; i++ {
			term.label, out = term.label<<5|int32(tree[i]&31), append(out, tree[i])
		}
		if term.label == 0 {
			return nil, diag.At("", 1, i+1, "expected a name of one to four small letters")
		}
		if next() == '(' {
			s.open, out, i = append(s.open, term), append(out, '('), i+1
			continue
		}
		// Each subtree is copied as it is read, and taken back if it proves to be a repeat.
		for {
			id := s.terms.Term(term.label, term.left, right)
			if int(id) == len(s.numbers) {
				s.numbers = append(s.numbers, term.number)
			} else {
				out, written = strconv.AppendInt(out[:term.start], int64(s.numbers[id]), 10), term.number-1
			}
			if len(s.open) == 0 {
				if i < len(tree) {
					return nil, diag.At("", 1, i+1, "expected the end of the tree; names have at most four small letters")
				}
				return out, nil
			}
			parent, wanted := &s.open[len(s.open)-1], byte(')')
			if parent.left == 0 {
				wanted = ','
			}
			if next() != wanted {
				return nil, diag.At("", 1, i+1, "expected %q; a node has two children or none, and a name at most four small letters", wanted)
			}
			out, i = append(out, wanted), i+1
			if parent.left == 0 {
				parent.left = id
				break
			}
			term, right, s.open = *parent, id, s.open[:len(s.open)-1]
		}
	}
}
