package rules

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// This file extends the counting bound of package cost to orders that keep the rules.
//
// The steps between blocks are counted apart from those within them. Each block
// must show all its settings of the dearest inner axes by itself. If an axis makes
// m passes of k points, a pass that holds s settings of other axes takes s-1 steps
// among them at each of its k points. Few passes are therefore dear for the other
// axes, and many are dear for the axis itself. The sum is convex in m and linear
// between the numbers of settings, so its least value is at one of those.

// A Counter returns how many settings of some columns the points have.
type Counter func(columns []int) *big.Int

// Bound returns a cost that no order within the rules is below.
func (s *Set) Bound(model *cost.Model, count Counter) *big.Int {
	b := bounder{Set: s, model: model, count: count, axes: s.except(nil)}
	bound := b.without(nil, nil, 0)
	for _, p := range s.Passes {
		if moving := s.Moving(p); model.Adds(p.Axis) && b.crossed(b.axes, moving) {
			bound = cost.Larger(bound, b.withPass(p, moving))
		}
	}
	return bound.Add(bound, big.NewInt(b.entry()))
}

// entry returns a cost that the way from the start to the first point is not below.
func (b *bounder) entry() int64 {
	return b.model.Combine(func(axis int) int64 {
		a := &b.model.Axes[axis]
		if a.Origin == nil || a.Size > maxScanned || !slices.Contains(b.axes, axis) {
			return 0
		}
		least := a.Entry(0)
		for notch := range a.Size {
			least = min(least, a.Entry(notch))
		}
		if p := b.wholePass(axis); p != nil && p.Falling {
			least = a.Entry(a.Size - 1)
		} else if p != nil {
			least = a.Entry(0)
		}
		return least
	})
}

// maxScanned is the size of the longest axis whose notches are priced one by one. A
// longer one is a range, whose steps are all alike.
const maxScanned = 1 << 20

// wholePass returns the pass of an axis, if it has one and no line of that has holes.
func (b *bounder) wholePass(axis int) *Pass {
	if i := slices.IndexFunc(b.Passes, func(p Pass) bool { return p.Axis == axis }); i >= 0 && b.crossed(b.axes, b.Moving(b.Passes[i])) {
		return &b.Passes[i]
	}
	return nil
}

type bounder struct {
	*Set
	model *cost.Model
	count Counter
	axes  []int
}

func remove(columns, unwanted []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return slices.Contains(unwanted, i) })
}

// crossed reports whether every setting of the other columns comes with every notch of the moving ones.
func (b *bounder) crossed(columns, moving []int) bool {
	others := remove(columns, moving)
	settings := big.NewInt(int64(b.model.Axes[moving[0]].Size))
	if len(moving) > len(b.group(moving[0])) {
		settings.Lsh(settings, 1) // there and back
	}
	return b.count(slices.Concat(others, moving)).Cmp(settings.Mul(settings, b.count(others))) == 0
}

// inner returns the axes that are neither nested nor moving, dearest first.
func (b *bounder) inner(moving []int) []int {
	return slices.DeleteFunc(remove(b.model.DearestFirst(), slices.Concat(b.Nest, moving)), func(i int) bool { return !slices.Contains(b.axes, i) })
}

// without bounds what all axes but the moving ones cost. If passes is not nil, the
// moving ones make so many, of length points each.
func (b *bounder) without(moving []int, passes *big.Int, length int64) *big.Int {
	total, depth := new(big.Int), 0
	for _, level := range b.DearestFirst(b.model) {
		total.Add(total, b.within(b.Nest[:depth], remove(level, moving), nil, 0))
		depth += len(level)
	}
	return total.Add(total, b.within(b.Nest, b.inner(moving), passes, length))
}

// within bounds what some axes, listed dearest first, cost inside the blocks of the outer ones.
func (b *bounder) within(outer, inner []int, passes *big.Int, length int64) *big.Int {
	total, blocks := new(big.Int), b.count(outer)
	for j, axis := range inner {
		lead := b.model.Axes[axis].Cheapest()
		if j+1 < len(inner) {
			lead -= b.model.Axes[inner[j+1]].Cheapest()
		}
		settings := b.count(slices.Concat(outer, inner[:j+1]))
		steps := sub(settings, blocks)
		if passes != nil && settings.Cmp(passes) > 0 {
			addProduct(steps, sub(settings, passes), length-1)
		}
		addProduct(total, steps, lead)
		total.Add(total, b.unevenness(axis, outer))
	}
	return total
}

// unevenness returns what an axis pays beyond its cheapest changes, if it takes all its
// notches in each of some blocks.
func (b *bounder) unevenness(axis int, outer []int) *big.Int {
	if p := b.wholePass(axis); p != nil {
		outer = remove(outer, []int{p.Half}) // both halves are in the cost of a pass
	}
	if !b.model.Adds(axis) || slices.Contains(outer, axis) || !b.crossed(outer, []int{axis}) {
		return new(big.Int)
	}
	a := &b.model.Axes[axis]
	excess := a.Unevenness()
	if p := b.wholePass(axis); p != nil {
		way, changes := p.cost(a)
		excess = addProduct(way, big.NewInt(changes), -a.Cheapest())
	}
	return excess.Mul(excess, b.count(outer))
}

// withPass bounds the cost by the best number of passes that an axis could make.
func (b *bounder) withPass(p Pass, moving []int) (least *big.Int) {
	a := &b.model.Axes[p.Axis]
	way, _ := p.cost(a)
	var back int64
	if p.Half == None && p.Falling {
		back = a.Change(0, a.Size-1)
	} else if p.Half == None {
		back = a.Change(a.Size-1, 0)
	}
	total := func(passes, others *big.Int) *big.Int {
		addProduct(others, sub(passes, big.NewInt(1)), back)
		return others.Add(others, new(big.Int).Mul(passes, way))
	}
	if outer, nested := b.around(p); nested {
		return total(b.count(outer), b.without(moving, nil, 0))
	}
	inner := b.inner(moving)
	for j := range len(inner) + 1 {
		passes := b.count(slices.Concat(b.Nest, inner[:j]))
		if sum := total(passes, b.without(moving, passes, b.count(moving).Int64())); least == nil || sum.Cmp(least) < 0 {
			least = sum
		}
	}
	return least
}

// cost returns what one pass over a whole axis costs at least, and how many changes it makes.
func (p *Pass) cost(a *cost.Axis) (total *big.Int, changes int64) {
	total = new(big.Int)
	summed, times := a.Size-1, big.NewInt(1)
	if summed > maxScanned {
		summed, times = 1, big.NewInt(int64(summed))
	}
	for notch := range coord.Notch(summed) {
		if p.Half != None || !p.Falling {
			addProduct(total, times, a.Change(notch, notch+1))
			changes += times.Int64()
		}
		if p.Half != None || p.Falling {
			addProduct(total, times, a.Change(notch+1, notch))
			changes += times.Int64()
		}
	}
	return total, changes
}

func sub(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }

func addProduct(total, count *big.Int, each int64) *big.Int {
	return total.Add(total, new(big.Int).Mul(count, big.NewInt(each)))
}

// CounterOf returns the Counter of a list of points.
func CounterOf(points cost.Points) Counter {
	all, known := points.Numbers(), make(map[string]int)
	return func(columns []int) *big.Int {
		key := fmt.Sprint(slices.Sorted(slices.Values(columns)))
		if known[key] == 0 {
			known[key] = len(Partition(points, all, columns))
		}
		return big.NewInt(int64(known[key]))
	}
}

// SettingsInBlocks returns the sorted settings of some columns, for each setting of the outer ones.
func SettingsInBlocks(points cost.Points, outer, columns []int) (settings []cost.Points) {
	for _, block := range Partition(points, points.Numbers(), outer) {
		settings = append(settings, project(points, stage{columns: columns}.split(points, block), columns))
	}
	return settings
}
