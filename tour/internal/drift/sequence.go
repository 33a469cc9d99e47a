package drift

import (
	"math"
	"math/bits"
	"slices"
)

// This file keeps an order so that a move can be judged without making it. To shift
// or reverse a stretch changes a variable's trend by an amount that follows from two
// prefix sums: of the variable, and of the variable times the rank.

// A stretch is the ranks from low up to high, to be run forward or backward.
type stretch struct {
	low, high int
	backward  bool
}

// A move replaces the ranks from low up to high with two stretches that cover them.
// The second is empty if the move is a reversal.
type move struct {
	low, high int
	stretches [2]stretch
}

// A sequence is an order of the points.
type sequence struct {
	*instance
	order  []int32
	rank   []int32 // of each point
	steps  []int64 // the cost of the step into each rank
	cost   int64
	trends []int64 // of each variable

	// Row r of sums adds up the variables over the first r points. Row r of weighted adds
	// up the variables times their ranks, and in one more column, what the steps would
	// cost more if they ran backward. A move changes all its later rows alike, so each
	// block of rows has an offset.
	sums, weighted, offsets []int64
	blockBits               int

	scratch []int32
	change  []int64
}

func newSequence(in *instance, order []int32) *sequence {
	n, width := len(order), len(in.variables)
	s := &sequence{
		instance: in, order: slices.Clone(order), rank: make([]int32, n), steps: make([]int64, n),
		trends: make([]int64, width), sums: make([]int64, (n+1)*width), weighted: make([]int64, (n+1)*(width+1)),
		blockBits: bits.Len(uint(n)) / 2, change: make([]int64, width+1),
	}
	s.offsets = make([]int64, (n>>s.blockBits+1)*(width+1))
	s.refresh(0, n)
	for _, step := range s.steps {
		s.cost += step
	}
	s.cost += s.ends(order[0], order[n-1])
	return s
}

// rows returns a row of weighted, and its offsets.
func (s *sequence) rows(r int) (weighted, offsets []int64) {
	width := len(s.change)
	return s.weighted[r*width:][:width], s.offsets[r>>s.blockBits*width:][:width]
}

func (s *sequence) weightedAt(r, column int) int64 {
	width := len(s.change)
	return s.weighted[r*width+column] + s.offsets[r>>s.blockBits*width+column]
}

// refresh works everything but the cost out again, after the ranks from low up to high have changed.
func (s *sequence) refresh(low, high int) {
	n, width := len(s.order), len(s.variables)
	high = min(high+1, n) // the step into the next rank has changed too
	for column := range s.change {
		s.change[column] = -s.weightedAt(high, column)
	}
	for r := low; r < high; r++ {
		point := s.order[r]
		s.rank[point] = int32(r)
		before, beforeOffsets := s.rows(r)
		after, afterOffsets := s.rows(r + 1)
		sums := s.sums[r*width:][:2*width]
		for v, x := range s.values[int(point)*width:][:width] {
			sums[width+v] = sums[v] + int64(x)
			after[v] = before[v] + beforeOffsets[v] - afterOffsets[v] + int64(r)*int64(x)
		}
		after[width] = before[width] + beforeOffsets[width] - afterOffsets[width]
		if r > 0 {
			if s.steps[r] = s.step(s.order[r-1], point); s.directed {
				after[width] += s.step(point, s.order[r-1]) - s.steps[r]
			}
		}
	}
	for column := range s.change {
		s.change[column] += s.weightedAt(high, column)
	}
	nextBlock := high>>s.blockBits + 1
	for _, rows := range [2][]int64{s.weighted[(high+1)*(width+1) : min(nextBlock<<s.blockBits, n+1)*(width+1)], s.offsets[nextBlock*(width+1):]} {
		for ; len(rows) > 0; rows = rows[width+1:] {
			for column, change := range s.change {
				rows[column] += change
			}
		}
	}
	for v := range s.trends {
		s.trends[v] = 2*s.weightedAt(n, v) - int64(n-1)*s.sums[n*width+v]
	}
}

// costChange returns what a move adds to the cost, or some amount above limit if it is more.
func (s *sequence) costChange(m *move, limit int64) int64 {
	n := len(s.order)
	change := -s.steps[m.low]
	if m.high < n {
		change -= s.steps[m.high]
	}
	if m.stretches[1].high > 0 {
		change -= s.steps[max(m.stretches[0].low, m.stretches[1].low)]
	}
	first, last := s.order[0], s.order[n-1]
	atEnd := m.low == 0 || m.high == n
	if atEnd {
		change -= s.ends(first, last)
	}
	for _, part := range m.stretches {
		if s.directed && part.backward {
			change += s.weightedAt(part.high, len(s.variables)) - s.weightedAt(part.low+1, len(s.variables))
		}
	}
	previous := int32(-1)
	if m.low > 0 {
		previous = s.order[m.low-1]
	}
	for _, part := range m.stretches {
		if part.high == 0 {
			break
		}
		head, tail := s.order[part.low], s.order[part.high-1]
		if part.backward {
			head, tail = tail, head
		}
		if previous < 0 {
			first = head
		} else if change += s.step(previous, head); change > limit {
			return change
		}
		previous = tail
	}
	if m.high < n {
		change += s.step(previous, s.order[m.high])
	} else {
		last = previous
	}
	if atEnd {
		change += s.ends(first, last)
	}
	return change
}

// excessAfter returns how far the correlations are beyond the limit after a move. For
// many points that is a Euclidean length, which keeps one variable from being settled at the
// expense of the rest. For few it is the sum, which leads to exact zeros sooner.
func (s *sequence) excessAfter(m *move) float64 {
	var sum, squares float64
	width := len(s.variables)
	for v, trend := range s.trends {
		to := m.low
		for _, part := range m.stretches {
			total := s.sums[part.high*width+v] - s.sums[part.low*width+v]
			if part.backward {
				trend += 2*int64(to+part.high-1)*total - 4*(s.weightedAt(part.high, v)-s.weightedAt(part.low, v))
			} else {
				trend += 2 * int64(to-part.low) * total
			}
			to += part.high - part.low
		}
		// Products are converted, so that no processor fuses them with the sums.
		excess := float64(float64(max(max(trend, -trend)-s.variables[v].maxTrend, 0)) * s.variables[v].scale)
		sum, squares = sum+excess, squares+float64(excess*excess)
	}
	if s.count <= maxMelted {
		return sum
	}
	return math.Sqrt(squares)
}

// worst returns the largest correlation that is beyond the limit, or 0.
func (s *sequence) worst() (worst float64) {
	for v, trend := range s.trends {
		if trend = max(trend, -trend); trend > s.variables[v].maxTrend {
			worst = max(worst, float64(trend)*s.variables[v].scale)
		}
	}
	return worst
}

// apply makes a move that adds change to the cost, unless the problem's Allows refuses it.
func (s *sequence) apply(m *move, change int64) bool {
	s.scratch = append(s.scratch[:0], s.order[m.low:m.high]...)
	to := m.low
	for _, part := range m.stretches {
		if part.high > 0 {
			moved := s.order[to:][:part.high-part.low]
			if to += copy(moved, s.scratch[part.low-m.low:]); part.backward {
				slices.Reverse(moved)
			}
		}
	}
	if s.Allows != nil && !s.Allows(s.order) {
		copy(s.order[m.low:], s.scratch)
		return false
	}
	s.cost += change
	s.refresh(m.low, m.high)
	return true
}

// An instance is a Problem made ready for the search.
type instance struct {
	*Problem
	variables  []variable
	values     []int32   // a row of the variables for each point
	neighbours [][]int32 // of each point
	table      []int64   // the cost of every step, if the points are few
	directed   bool
	count      int32
}

// maxTabled is the most points whose steps are all priced in advance.
const maxTabled = 512

func newInstance(p *Problem, variables []variable, neighbours [][]int32) *instance {
	in := &instance{Problem: p, variables: variables, neighbours: neighbours, directed: p.Model.Directed(), count: int32(p.Points.Len())}
	for from := range in.count {
		for i := range variables {
			in.values = append(in.values, int32(variables[i].at(p.Points.At(from))))
		}
		for to := int32(0); in.count <= maxTabled && to < in.count; to++ {
			in.table = append(in.table, p.Model.Step(p.Points.At(from), p.Points.At(to)))
		}
	}
	return in
}

func (in *instance) step(from, to int32) int64 {
	if in.table != nil {
		return in.table[from*in.count+to]
	}
	return in.Model.Step(in.Points.At(from), in.Points.At(to))
}

// ends returns the cost of the way to the first point, and back to it if the model is closed.
func (in *instance) ends(first, last int32) (total int64) {
	if in.Model.Closed {
		total = in.step(last, first)
	}
	return total + in.Model.Entry(in.Points.At(first))
}
