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

// A solution class is the puzzles whose solutions are equivalent. Two puzzles with
// one solution each can be related only within a class, so an audit groups the
// records by class, and searches each class for nearest neighbours.

// A member is a record of a solution class. Once all are transformed to one
// solution, each is just a set of its cells.
type member struct {
	number, line int64
	image
	symmetric bool // the solution has automorphisms
}

// An image is a puzzle on its class's solution. Equivalent puzzles have equal
// clues, and only identical ones have equal images.
type image struct {
	clues  cells.Set
	toForm sudoku.Transform
}

// align sets the member's image and the key of its class, unless a filter shows that class
// is not wanted. Without a solution, the class is the puzzle's equivalents, and the clues stay empty.
func (m *member) align(canon *sudoku.Canonicalizer, key *keyset.Key, puzzle, solution *sudoku.Grid, wanted *keyFilter) bool {
	var form sudoku.Grid
	var alignments []sudoku.Transform
	if solution == nil {
		form, m.toForm = canon.Key(puzzle)
		pack(key, &form)
	} else {
		form, alignments = canon.Alignments(solution)
		pack(key, &form)
		key[markedByte] |= solutionMark
	}
	if wanted != nil && !wanted.mayHave(key.Hash()) {
		return false
	}
	m.symmetric = len(alignments) > 1
	for i, t := range alignments {
		if clues := cluesAfter(t, puzzle); i == 0 || slices.Compare(clues[:], m.clues[:]) < 0 {
			m.image = image{clues, t}
		}
	}
	return true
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

// A relater relates the members of one class after another. A class too large
// for memory is indexed a slab at a time, and a record's best finding wins.
type relater struct {
	ctx        context.Context
	threads    int
	slabLength int

	// knownStarts are the first record of each known collection, and then the end.
	// If there are none, records are related to the earlier ones.
	knownStarts []int64
	known       *knownTallies // nil if they are not asked for
	collection  int           // of the slab

	findings       *spill.Putter[finding]
	withTransforms bool

	canon    sudoku.Canonicalizer
	symmetry *symmetry // nil unless the solution is symmetric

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

func (r *relater) relate(class *spill.Group[member]) {
	if class.Len == 1 {
		return
	}
	r.symmetry, r.collection = nil, 0
	for m := range class.Values {
		if r.knownStarts != nil && m.number < r.knownStarts[0] {
			continue
		}
		for r.known != nil && m.number >= r.knownStarts[r.collection+1] {
			r.searchSlab(class)
			r.collection++
		}
		if m.symmetric && r.symmetry == nil {
			r.symmetry = newSymmetry(&r.canon, unpack(class.Key))
		}
		if r.slab = append(r.slab, *m); len(r.slab) >= r.slabLength {
			r.searchSlab(class)
		}
	}
	r.searchSlab(class)
}

// searchSlab relates the class's audited members to those of the slab, and empties it.
func (r *relater) searchSlab(class *spill.Group[member]) {
	if len(r.slab) == 0 {
		return
	}
	r.indexSlab(class)
	earlier := 0
	r.visitAudited(class, func(m *member) {
		for earlier < len(r.slab) && (r.knownStarts != nil || r.slab[earlier].number < m.number) {
			earlier++
		}
		if earlier > 0 {
			if r.queries = append(r.queries, query{member: *m, earlier: earlier}); len(r.queries) == queriesAtOnce {
				r.answerQueries()
			}
		}
	})
	r.answerQueries()
	r.slab = r.slab[:0]
}

// visitAudited visits the members of a class that are not known records.
func (r *relater) visitAudited(class *spill.Group[member], visit func(*member)) {
	for m := range class.Values {
		if r.knownStarts != nil && m.number >= r.knownStarts[0] {
			break
		}
		visit(m)
	}
}

func (r *relater) indexSlab(class *spill.Group[member]) {
	r.sets, r.first = r.sets[:0], nil
	if r.symmetry != nil {
		queries := 0
		r.visitAudited(class, func(*member) { queries++ })
		spareBytes := (r.slabLength - len(r.slab)) * bytesPerMember
		r.symmetry.factor(len(r.slab), queries, len(r.slab)+spareBytes/nearest.BytesPerSet)
	}
	for i := range r.slab {
		if r.sets = append(r.sets, r.slab[i].clues); r.symmetry != nil {
			puzzle := r.symmetry.puzzleOf(r.slab[i].clues)
			for _, t := range r.symmetry.indexed[1:] {
				r.sets = append(r.sets, cluesAfter(t, &puzzle))
			}
		}
	}
	r.index = nearest.New(r.sets)
	if len(r.slab) > shortSlab {
		r.first = make(map[image]int, len(r.slab))
		for i, m := range slices.Backward(r.slab) {
			r.first[m.image] = i
		}
	}
}

func (r *relater) answerQueries() {
	const share = 128
	if len(r.queries) <= share {
		r.answer(&r.queries)
	} else {
		rest := r.queries
		take := func(queries *[]query) (bool, error) {
			*queries, rest = rest[:min(share, len(rest))], rest[min(share, len(rest)):]
			return len(*queries) > 0, nil
		}
		// The only error is the context's, which the store reports too.
		stream.Ordered(r.ctx, r.threads, take, r.answer, func(*[]query) error { return nil })
	}
	for i := range r.queries {
		r.findings.Put(r.queries[i].number, r.queries[i].found)
	}
	if r.known != nil {
		r.known.note(r.collection, r.queries)
	}
	r.queries = r.queries[:0]
}

func (r *relater) answer(queries *[]query) error {
	for i := range *queries {
		q := &(*queries)[i]
		match := r.closest(q)
		other := &r.slab[match.Number]
		q.found = finding{line: q.line, other: other.number, otherLine: other.line, relation: match.Relation}
		if r.withTransforms {
			toForm := q.toForm
			if r.symmetry != nil && match.Relation > sudoku.Equivalent {
				toForm = toForm.Then(r.symmetry.relating(other.clues, q.clues, match.Relation))
			}
			q.found.transform = other.toForm.Then(toForm.Inverse())
		}
	}
	return nil
}

// closest returns the best match in the slab.
func (r *relater) closest(q *query) nearest.Match {
	images := len(r.sets) / len(r.slab)
	best := r.index.Closest(q.clues, q.earlier*images, nearest.Match{Relation: sudoku.Unrelated})
	if best.Relation == sudoku.Equivalent {
		if twin := r.findImage(&q.image); twin >= 0 && twin < q.earlier {
			return nearest.Match{Relation: sudoku.Identical, Number: twin}
		}
	} else if r.symmetry != nil {
		puzzle := r.symmetry.puzzleOf(q.clues)
		for _, t := range r.symmetry.asked[1:] {
			best = r.index.Closest(cluesAfter(t, &puzzle), q.earlier*images, best)
		}
	}
	best.Number /= images
	return best
}

// findImage returns the first of the slab with the image, or -1.
func (r *relater) findImage(wanted *image) int {
	if r.first == nil {
		return slices.IndexFunc(r.slab, func(m member) bool { return m.image == *wanted })
	}
	if i, ok := r.first[*wanted]; ok {
		return i
	}
	return -1
}
