package derive

import (
	"cmp"
	"slices"
)

// A system is a linearised graph. Its vertices are the columns, then the inner
// ones, which are to be eliminated, and then the rows.
//
// For a Hessian it has no rows, but a quadratic form in the differentials for each
// root. Eliminating a vertex substitutes its sum into these forms too. Only one
// of each symmetric pair of coefficients is kept, which halves the work.
type system struct {
	columns, firstRow vertex
	rows              int
	inner             []vertex // those that have edges, in ascending order
	edges             []edge
	labels            []label
}

// An edge is a term of a differential, or a coefficient of a quadratic form.
type edge struct {
	form     int32  // the index of the form's root, or linear
	from, to vertex // from is no larger
}

const linear = -1

func (s *system) vertices() int { return int(s.firstRow) + s.rows }

func (s *system) isInner(v vertex) bool { return v >= s.columns && v < s.firstRow }

func (s *system) add(e edge, l label) { s.edges, s.labels = append(s.edges, e), append(s.labels, l) }

// A ring has the arithmetic of labels. They are formulas in the end, but mere
// numbers while an order is searched for. The zero value is 0.
type ring[L comparable] interface {
	plus(x, y L) L
	times(outer, inner L) L
}

// An elimination is a system from which some vertices are gone.
type elimination[L comparable] struct {
	*system
	ring ring[L]

	index    map[edge]int32
	edges    []edge
	labels   []L
	incident [][]int32 // by inner vertex: its edges, even those to vertices that are gone
	degrees  []degree
	gone     []bool
	work     int // the products so far

	pivot star[L] // of the vertex last eliminated
}

// A degree counts a vertex's edges. Those of quadratic forms count as going out.
type degree struct{ in, out int }

// A star has the edges of one vertex.
type star[L comparable] struct{ in, out, quadratic []spoke[L] }

// A spoke is an edge as seen from one of its ends.
type spoke[L comparable] struct {
	form  int32
	other vertex
	label L
}

func newElimination[L comparable](s *system, r ring[L], labels []L) *elimination[L] {
	e := &elimination[L]{
		system: s, ring: r, index: make(map[edge]int32, 2*len(labels)),
		incident: make([][]int32, s.vertices()), degrees: make([]degree, s.vertices()), gone: make([]bool, s.vertices()),
	}
	for i, l := range labels {
		e.accumulate(s.edges[i].form, s.edges[i].from, s.edges[i].to, l)
	}
	return e
}

// accumulate adds to the label of an edge, which it makes if there is none.
func (e *elimination[L]) accumulate(form int32, a, b vertex, l L) {
	e.work++
	key := edge{form, min(a, b), max(a, b)}
	if i, exists := e.index[key]; exists {
		e.labels[i] = e.ring.plus(e.labels[i], l)
		return
	}
	i := int32(len(e.edges))
	e.index[key], e.edges, e.labels = i, append(e.edges, key), append(e.labels, l)
	e.count(key, 1)
	if e.isInner(a) {
		e.incident[a] = append(e.incident[a], i)
	}
	if e.isInner(b) && b != a {
		e.incident[b] = append(e.incident[b], i)
	}
}

func (e *elimination[L]) count(key edge, change int) {
	if e.degrees[key.from].out += change; key.form == linear {
		e.degrees[key.to].in += change
	} else {
		e.degrees[key.to].out += change
	}
}

// eliminate removes a vertex, and puts its sum in its place wherever it is used.
func (e *elimination[L]) eliminate(v vertex) {
	e.detach(v)
	for _, out := range e.pivot.out {
		for _, in := range e.pivot.in {
			e.accumulate(linear, in.other, out.other, e.ring.times(out.label, in.label))
		}
	}
	for rest := e.pivot.quadratic; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].form == rest[0].form {
			end++
		}
		e.substitute(v, rest[:end])
		rest = rest[end:]
	}
}

// detach moves a vertex's edges to the pivot.
func (e *elimination[L]) detach(v vertex) {
	var zero L
	p := &e.pivot
	p.in, p.out, p.quadratic = p.in[:0], p.out[:0], p.quadratic[:0]
	for _, i := range e.incident[v] {
		key := e.edges[i]
		s := spoke[L]{key.form, key.from + key.to - v, e.labels[i]}
		if e.gone[s.other] {
			continue
		}
		switch e.count(key, -1); {
		case s.label == zero:
		case key.form != linear:
			p.quadratic = append(p.quadratic, s)
		case key.to == v:
			p.in = append(p.in, s)
		default:
			p.out = append(p.out, s)
		}
	}
	e.gone[v], e.incident[v] = true, nil
	for _, spokes := range [...][]spoke[L]{p.in, p.out, p.quadratic} {
		slices.SortFunc(spokes, func(a, b spoke[L]) int { return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(a.other, b.other)) })
	}
}

func bySpokeEnd[L comparable](s spoke[L], v vertex) int { return cmp.Compare(s.other, v) }

// substitute puts the pivot's sum, Σ c(i) d(i), in place of v in one quadratic form.
// If w is v's row of that form, the coefficient of i and j gains
//
//	c(i) w(j) + c(j) w(i) + c(i) c(j) w(v) = c(i) t(j) + c(j) w(i),  where t(j) = w(j) + c(j) w(v).
func (e *elimination[L]) substitute(v vertex, row []spoke[L]) {
	var zero L
	form, in, r := row[0].form, e.pivot.in, e.ring
	coefficient := func(u vertex) L {
		if i, found := slices.BinarySearchFunc(row, u, bySpokeEnd); found {
			return row[i].label
		}
		return zero
	}
	loop := coefficient(v)
	for _, s := range row {
		_, isIn := slices.BinarySearchFunc(in, s.other, bySpokeEnd)
		if s.other == v || isIn && loop != zero {
			continue
		}
		for _, c := range in {
			product := r.times(s.label, c.label)
			if c.other == s.other {
				product = r.plus(product, product)
			}
			e.accumulate(form, c.other, s.other, product)
		}
	}
	if loop == zero {
		return
	}
	w, t := make([]L, len(in)), make([]L, len(in))
	for i, c := range in {
		w[i] = coefficient(c.other)
		t[i] = r.plus(w[i], r.times(loop, c.label))
		e.accumulate(form, c.other, c.other, r.times(r.plus(t[i], w[i]), c.label))
		for j := range i {
			first, second := j, i
			if w[j] != zero { // the other way round may spare the second product
				first, second = i, j
			}
			e.accumulate(form, c.other, in[j].other, r.plus(r.times(t[second], in[first].label), r.times(w[first], in[second].label)))
		}
	}
}

// entries returns what is left when all inner vertices are gone.
func entries(e *elimination[label], a *algebra) (left []Entry) {
	for i, key := range e.edges {
		if e.gone[key.from] || e.gone[key.to] || e.labels[i].isZero() {
			continue
		}
		entry := Entry{int(key.form), [2]int{int(key.from), int(key.to)}, a.node(e.labels[i])}
		if key.form == linear {
			entry.Row, entry.Columns[1] = int(key.to-e.firstRow), 0
		}
		left = append(left, entry)
	}
	slices.SortFunc(left, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), slices.Compare(a.Columns[:], b.Columns[:]))
	})
	return left
}
