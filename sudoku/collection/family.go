package collection

import (
	"context"
	"slices"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/keyset"
	"example.com/hapax/sudoku/collection/internal/nearest"
	"example.com/hapax/sudoku/collection/internal/spill"
	"example.com/hapax/sudoku/internal/cells"
)

// A member is a record of a family: the puzzles with equivalent solutions. Once
// all are transformed to one solution, each is just a set of its cells.
type member struct {
	number, line int64
	image
	symmetric bool // the solution has automorphisms
}

// An image is a puzzle on its family's solution. Equivalent puzzles have equal
// clues, and only identical ones have equal images.
type image struct {
	clues  cells.Set
	toForm sudoku.Transform
}

// align sets the member's image, and the key of its family. An improper puzzle
// has only its equivalents for a family, and leaves its clues empty.
func (m *member) align(canon *sudoku.Canonicalizer, key *keyset.Key, puzzle, solution *sudoku.Grid, solvability sudoku.Solvability) {
	var form sudoku.Grid
	if solvability != sudoku.Unique {
		form, m.toForm = canon.Key(puzzle)
		pack(key, &form)
		return
	}
	form, alignments := canon.Alignments(solution)
	pack(key, &form)
	m.symmetric = len(alignments) > 1
	for i, t := range alignments {
		if clues := cluesAfter(t, puzzle); i == 0 || slices.Compare(clues[:], m.clues[:]) < 0 {
			m.image = image{clues, t}
		}
	}
}

func cluesAfter(t sudoku.Transform, g *sudoku.Grid) cells.Set {
	moved := t.Apply(*g)
	return cells.Clues((*[81]uint8)(&moved))
}

// A finding relates another record to the one on a line.
type finding struct {
	line, other, otherLine int64
	relation               sudoku.Relation
	transform              sudoku.Transform
}

func (f *finding) beats(rival *finding) bool {
	return f.relation < rival.relation || f.relation == rival.relation && f.other < rival.other
}

// families relates the members of one family after another. A family too large
// for memory is indexed a slab at a time, and a record's best finding wins.
type families struct {
	ctx        context.Context
	threads    int
	slabLength int
	references int64 // the records below this number are looked for
	audited    int64 // among those from this number on

	findings       *spill.Putter[finding]
	withTransforms bool

	canon         sudoku.Canonicalizer
	solution      sudoku.Grid
	automorphisms []sudoku.Transform // nil unless the solution is symmetric

	slab    []member
	sets    []cells.Set
	index   nearest.Index
	first   map[image]int // nil for a short slab
	queries []query
}

// A query is a member, and how many of the slab come before it.
type query struct {
	member
	earlier int
	found   finding
}

const (
	bytesPerMember = 320 + nearest.BytesPerSet
	shortSlab      = 64
	queriesAtOnce  = 4096
)

func (f *families) relate(family *spill.Group[member]) {
	if family.Len == 1 {
		return
	}
	f.automorphisms = nil
	for m := range family.Values {
		if m.number >= f.references {
			break
		}
		if m.symmetric && f.automorphisms == nil {
			f.solution = unpack(family.Key)
			_, f.automorphisms = f.canon.Alignments(&f.solution)
		}
		if f.slab = append(f.slab, *m); len(f.slab) >= f.slabLength {
			f.searchSlab(family)
		}
	}
	if len(f.slab) > 0 {
		f.searchSlab(family)
	}
}

// searchSlab relates the family's later members to those of the slab, and empties it.
func (f *families) searchSlab(family *spill.Group[member]) {
	f.sets, f.first = f.sets[:0], nil
	for i := range f.slab {
		f.sets = append(f.sets, f.slab[i].clues)
	}
	f.index = nearest.New(f.sets)
	if len(f.slab) > shortSlab {
		f.first = make(map[image]int)
		for i, m := range slices.Backward(f.slab) {
			f.first[m.image] = i
		}
	}

	earlier := 0
	for m := range family.Values {
		for earlier < len(f.slab) && f.slab[earlier].number < m.number {
			earlier++
		}
		if earlier > 0 && m.number >= f.audited {
			if f.queries = append(f.queries, query{member: *m, earlier: earlier}); len(f.queries) == queriesAtOnce {
				f.answerQueries()
			}
		}
	}
	f.answerQueries()
	f.slab = f.slab[:0]
}

func (f *families) answerQueries() {
	const share = 128
	if len(f.queries) <= share {
		f.answer(&f.queries)
	} else {
		rest := f.queries
		take := func(queries *[]query) (bool, error) {
			*queries, rest = rest[:min(share, len(rest))], rest[min(share, len(rest)):]
			return len(*queries) > 0, nil
		}
		// The only error is the context's, which the store reports too.
		stream.Ordered(f.ctx, f.threads, take, f.answer, func(*[]query) error { return nil })
	}
	for i := range f.queries {
		f.findings.Put(f.queries[i].number, f.queries[i].found)
	}
	f.queries = f.queries[:0]
}

func (f *families) answer(queries *[]query) error {
	for i := range *queries {
		q := &(*queries)[i]
		match, toForm := f.closest(q)
		other := &f.slab[match.Number]
		q.found = finding{line: q.line, other: other.number, otherLine: other.line, relation: match.Relation}
		if f.withTransforms {
			q.found.transform = other.toForm.Then(toForm.Inverse())
		}
	}
	return nil
}

// closest returns the best match in the slab, and the transform that lays the
// query's puzzle over it.
func (f *families) closest(q *query) (nearest.Match, sudoku.Transform) {
	best, toForm := f.index.Closest(q.clues, q.earlier, nearest.Match{Relation: sudoku.Unrelated}), q.toForm
	if best.Relation == sudoku.Equivalent {
		if twin := f.findImage(&q.image); twin >= 0 && twin < q.earlier {
			best = nearest.Match{Relation: sudoku.Identical, Number: twin}
		}
		return best, toForm
	}
	if f.automorphisms != nil {
		puzzle := f.solution
		for cell := range puzzle {
			puzzle[cell] *= uint8(q.clues[cell/64] >> (cell % 64) & 1)
		}
		for _, t := range f.automorphisms {
			if match := f.index.Closest(cluesAfter(t, &puzzle), q.earlier, best); match != best {
				best, toForm = match, q.toForm.Then(t)
			}
		}
	}
	return best, toForm
}

// findImage returns the first of the slab with the image, or -1.
func (f *families) findImage(wanted *image) int {
	if f.first == nil {
		return slices.IndexFunc(f.slab, func(m member) bool { return m.image == *wanted })
	}
	if i, ok := f.first[*wanted]; ok {
		return i
	}
	return -1
}
