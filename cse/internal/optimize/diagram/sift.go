package diagram

import (
	"cmp"
	"slices"

	"example.com/hapax/cse/internal/optimize/circuit"
	"example.com/hapax/cse/internal/optimize/constant"
	"example.com/hapax/cse/internal/optimize/dice"
	"example.com/hapax/cse/internal/optimize/tune"
)

// A Plan says how one search starts and how long it may take.
type Plan struct {
	Seed     dice.Dice
	Reversed bool // start from the variables in the reverse of their order of use
	Squares  Squares
	Work     int // nodes that it may look at
	Rival    int // operations in the best circuit known, to tell when a diagram is hopeless
}

// Squares says what to do about sin² + cos² = 1.
type Squares int

// Rewriting all the squares of one partner lets the identity cancel terms.
const (
	KeepSquares Squares = iota
	RewriteSmaller
	RewriteLarger
)

// maxVariables is where a round of sifting, which is quadratic, gets too slow.
const maxVariables = 1000

// Search returns the circuit of the smallest diagram that it finds for c, or nil
// if it finds none worth having. It reports its work to spend, and stops early
// if that returns false.
func Search(c *circuit.Circuit, plan Plan, spend func(work int) bool) *circuit.Circuit {
	system := newSystem(c)
	if len(system.variables) > maxVariables {
		return nil
	}
	system.chooseSquares(plan.Squares)
	order := make([]int32, len(system.variables))
	for i := range order {
		order[i] = int32(i)
	}
	if plan.Reversed {
		slices.Reverse(order)
	}
	first := system.build(order, nil, plan.Work/2)
	if first == nil {
		return nil
	}
	s := &search{sifter: newSifter(first), Plan: plan, spend: spend}
	startCost, startWork := s.cost, s.work
	order = s.bestOrder()
	tune.Log("diagram", plan.Reversed, plan.Squares, len(order), startCost, startWork, s.cost, s.work)
	if s.hopeless() {
		return nil
	}
	last := system.build(order, constant.NewBook(), plan.Work)
	if last == nil {
		return nil
	}
	return system.toCircuit(last)
}

func (s *system) chooseSquares(squares Squares) {
	for x, r := range s.variables {
		if partner := s.Partner(r); partner != circuit.None && squares != KeepSquares {
			if smaller := s.Symbol(r).Sine; smaller == (squares == RewriteSmaller) {
				s.squareOf[x] = s.variableOf[partner.Index()]
			}
		}
	}
}

type search struct {
	*sifter
	Plan
	spend    func(work int) bool
	reported int
	stopped  bool
}

var hopelessRatio = tune.Int("HOPELESS", 4)

// hopeless reports whether annealing could never make up for the diagram's size.
func (s *search) hopeless() bool { return s.cost > hopelessRatio*s.Rival }

func (s *search) mayGoOn() bool {
	s.stopped = s.stopped || !s.spend(s.work-s.reported) || s.work > s.Work
	s.reported = s.work
	return !s.stopped
}

// bestOrder sifts, then shakes the best order and sifts again for as long as
// that pays. It leaves the best diagram in s.
func (s *search) bestOrder() []int32 {
	const patience = 20
	s.sift()
	for failures := 0; failures < patience && !s.hopeless() && s.mayGoOn(); failures++ {
		best := s.sifter
		s.sifter = newSifter(best.packed())
		s.shake()
		s.shake()
		s.sift()
		if s.cost < best.cost {
			failures = 0
		} else if s.cost > best.cost {
			best.work, s.sifter = s.work, best
		}
	}
	return s.order
}

// shake moves a random block of levels toward a random place.
func (s *search) shake() {
	levels, ceiling := len(s.order), 2*s.cost
	width := min(levels, 1+s.Seed.Below(1+levels/3))
	from, to := s.Seed.Below(levels-width+1), s.Seed.Below(levels-width+1)
	for direction := cmp.Compare(to, from); from != to && s.cost < ceiling; from += direction {
		s.shift(from, width, direction)
	}
}

// sift moves each variable to its best level, alone and then with its
// neighbours, until no width of block gains 2%.
func (s *search) sift() {
	const widest = 3
	for width, idle := 1, 0; idle < widest; {
		before, variables := s.cost, s.snapshot()
		dice.Shuffle(&s.Seed, variables)
		for _, x := range variables {
			if !s.mayGoOn() {
				return
			}
			if top := int(s.level[x]); top+width <= len(variables) {
				s.siftBlock(top, width)
			}
		}
		if s.cost*100 < before*98 {
			idle = 0
		} else {
			idle, width = idle+1, width%widest+1
		}
	}
}

var growth = tune.Int("GROW", 130)

// siftBlock tries a block of levels in each direction until the diagram has
// grown too much, and leaves it where the diagram was smallest.
func (s *search) siftBlock(start, width int) {
	top, bestTop, bestCost := start, start, s.cost
	direction := 2*s.Seed.Below(2) - 1
	for range 2 {
		for top+direction >= 0 && top+direction+width <= len(s.order) {
			s.shift(top, width, direction)
			top += direction
			if s.cost < bestCost || s.cost == bestCost && s.Seed.Percent(50) {
				bestTop, bestCost = top, s.cost
			}
			if onNewGround := (top-start)*direction > 0; onNewGround && s.cost*100 > bestCost*growth {
				break
			}
		}
		direction = -direction
	}
	for direction = cmp.Compare(bestTop, top); top != bestTop; top += direction {
		s.shift(top, width, direction)
	}
}
