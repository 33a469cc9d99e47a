package diagram

// A sifter reorders a diagram in place, and keeps an estimate of the operations
// that it stands for.
type sifter struct {
	*diagram
	cost        int
	costs       []int     // by variable
	seen        []int     // by node: the last count that met it as a high
	counts      int       // how many times a variable's cost has been counted
	byDegree    [][]int32 // the nodes that a swap must rewrite
	oldChildren []int32
}

// dropped is the variable of a node that a swap has left unused.
const dropped = -1

func newSifter(d *diagram) *sifter {
	s := &sifter{diagram: d, costs: make([]int, len(d.order))}
	for _, x := range d.order {
		s.recount(x)
	}
	return s
}

// recount clears out the nodes that have left variable x, and counts an
// addition for each low and a multiplication for each distinct high.
func (s *sifter) recount(x int32) {
	s.seen = append(s.seen, make([]int, len(s.nodes)-len(s.seen))...)
	s.counts++
	cost, kept := 0, s.byVariable[x][:0]
	for _, i := range s.byVariable[x] {
		n := &s.nodes[i]
		if n.variable != x {
			continue
		}
		kept = append(kept, i)
		if n.low != zero {
			cost++
		}
		if s.seen[n.high] != s.counts {
			s.seen[n.high] = s.counts
			cost++
		}
	}
	s.cost += cost - s.costs[x]
	s.byVariable[x], s.costs[x] = kept, cost
}

// swap exchanges the variables at a level and the next. Each node keeps its
// polynomial, so nothing above or below the two levels changes.
func (s *sifter) swap(level int) {
	x, y := s.order[level], s.order[level+1]
	s.order[level], s.order[level+1] = y, x
	s.level[x]++
	s.level[y]--
	s.work += 1 + len(s.byVariable[x])/4

	// A node is rewritten in terms of polynomials of lower degree. Taking those
	// first means that each is found in its new form, and never made twice.
	highest := 0
	for _, i := range s.byVariable[x] {
		if degreeInY := s.degreeBelow(i, x, y); degreeInY > 0 {
			degree := int(s.nodes[i].degree + degreeInY)
			for len(s.byDegree) <= degree {
				s.byDegree = append(s.byDegree, nil)
			}
			s.byDegree[degree], highest = append(s.byDegree[degree], i), max(highest, degree)
		}
	}
	if highest == 0 {
		return
	}
	s.oldChildren = s.oldChildren[:0]
	for degree, nodes := range s.byDegree[:highest+1] {
		for _, i := range nodes {
			s.rewrite(i, x, y)
		}
		s.byDegree[degree] = nodes[:0]
	}
	for _, i := range s.oldChildren {
		s.release(i)
	}
	s.recount(x)
	s.recount(y)
}

// degreeBelow returns the degree in y of a node of x, where y is just below x.
func (s *sifter) degreeBelow(i, x, y int32) (degree int32) {
	s.work += int(s.nodes[i].degree) / 8
	for ; s.nodes[i].variable == x; i = s.nodes[i].high {
		degree = max(degree, s.degreeIn(s.nodes[i].low, y))
	}
	return max(degree, s.degreeIn(i, y))
}

// rewrite turns a node of x into one of y, which is now above it.
func (s *sifter) rewrite(i, x, y int32) {
	oldLow, oldHigh := s.nodes[i].edges()
	low, high := s.exchange(x, y, oldLow, oldHigh)
	s.unlink(i)
	s.define(i, y, low, high)
	s.oldChildren = append(s.oldChildren, oldLow.node, oldHigh.node)
}

// exchange writes p + x*q as low + y*high, where p is free of x.
func (s *sifter) exchange(x, y int32, p, q edge) (low, high edge) {
	lowP, highP := s.split(p, y)
	lowQ, highQ := s.split(q, y)
	low = s.join(x, lowP, lowQ)
	if highQ.node == zero || s.nodes[highP.node].variable != y && s.nodes[highQ.node].variable != y {
		return low, s.join(x, highP, highQ)
	}
	lowOfHigh, highOfHigh := s.exchange(x, y, highP, highQ)
	return low, s.join(y, lowOfHigh, highOfHigh)
}

func (s *sifter) release(i int32) {
	n := &s.nodes[i]
	if n.uses--; n.uses == 0 && i > one {
		s.unlink(i)
		n.variable, s.freeList = dropped, append(s.freeList, i)
		s.release(n.low)
		s.release(n.high)
	}
}

// shift moves a block of levels by one place, down if the direction is 1 and up
// if it is -1.
func (s *sifter) shift(top, width, direction int) {
	for k := range width {
		if direction > 0 {
			s.swap(top + width - 1 - k)
		} else {
			s.swap(top - 1 + k)
		}
	}
}
