package plot

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.com/hapax/tour"
)

// A scale lays out the values that an axis takes, from 0 to 1. Numbers are
// placed by their size, unless that would crowd most of them together, as with
// 1, 10, 100, 1000. Those, and words, are evenly spaced.
type scale struct {
	column    *tour.Column
	used      []int32 // one value for each notch taken, in the order drawn
	positions map[int32]float64
	extent    float64 // the share of the picture's side that it takes, if it is drawn to the same scale as another
	low, high float64 // equal unless values are placed by size
}

// fewValues is the most that get a label each, or are ever spaced evenly for being crowded.
const fewValues = 24

func newScale(column *tour.Column, values []int32) *scale {
	s := &scale{column: column, positions: map[int32]float64{}}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	compare := func(a, b int32) int { return cmp.Compare(column.Notch(int(a)), column.Notch(int(b))) }
	s.used = slices.CompactFunc(slices.SortedStableFunc(slices.Values(distinct), compare), func(a, b int32) bool { return compare(a, b) == 0 })
	if column.Numeric() && !column.IsChoice() {
		s.findRange()
	}
	for _, value := range distinct {
		if s.low < s.high {
			s.positions[value] = s.locate(column.Float(int(value)))
		} else {
			place, _ := slices.BinarySearchFunc(s.used, value, compare)
			s.positions[value] = float64(place) / float64(max(len(s.used)-1, 1))
		}
	}
	return s
}

// findRange sets low and high if the numbers are fit to be placed by size.
func (s *scale) findRange() {
	var gaps []float64
	numbers := s.numbers()
	slices.Sort(numbers)
	for i, number := range numbers[1:] {
		gaps = append(gaps, number-numbers[i])
	}
	slices.Sort(gaps)
	low, high := numbers[0], numbers[len(numbers)-1]
	if len(gaps) == 0 || gaps[0] == 0 || math.IsInf(high-low, 0) || math.IsNaN(high-low) {
		return // too few, or past what floats can tell apart
	}
	crowded := gaps[(len(gaps)-1)/2] < 0.4*(high-low)/float64(len(gaps))
	if !crowded || len(numbers) > fewValues {
		s.low, s.high = low, high
	}
}

// minExtent leaves a thin shape room for its labels.
const minExtent = 0.2

// shareScale places the numbers of two axes by size, with a unit as long on each.
func shareScale(a, b *scale) {
	if !a.column.Numeric() || !b.column.Numeric() {
		return
	}
	longest := max(a.width(), b.width())
	if !(longest > 0) || math.IsInf(longest, 0) {
		return
	}
	for _, s := range []*scale{a, b} {
		s.extent = max(s.width()/longest, minExtent)
		low := slices.Min(s.numbers()) - (float64(s.extent*longest)-s.width())/2
		s.low, s.high = low, low+float64(s.extent*longest)
		for value := range s.positions {
			s.positions[value] = s.locate(s.column.Float(int(value)))
		}
	}
}

func (s *scale) numbers() (numbers []float64) {
	for _, value := range s.used {
		numbers = append(numbers, s.column.Float(int(value)))
	}
	return numbers
}

func (s *scale) width() float64 { return slices.Max(s.numbers()) - slices.Min(s.numbers()) }

func (s *scale) locate(number float64) float64 { return (number - s.low) / (s.high - s.low) }

func (s *scale) position(value int32) float64 { return s.positions[value] }

// A tick is a label at a position from 0 to 1.
type tick struct {
	position float64
	label    string
}

// ticks returns labels that are at least gap apart: values as they were typed,
// or round numbers if there are many.
func (s *scale) ticks(gap float64) []tick {
	if s.low < s.high && len(s.used) > fewValues {
		return roundTicks(s.low, s.high, 0, max(gap, 0.08))
	}
	var all, spaced []tick
	for _, value := range s.used {
		all = append(all, tick{s.position(value), shorten(s.column.Value(int(value)))})
	}
	slices.SortStableFunc(all, func(a, b tick) int { return cmp.Compare(a.position, b.position) })
	for _, t := range all {
		if len(spaced) == 0 || t.position-spaced[len(spaced)-1].position >= gap {
			spaced = append(spaced, t)
		}
	}
	return spaced
}

// roundTicks labels the multiples of 1, 2 or 5 times a power of ten, at least
// finest apart in value and gap apart in position.
func roundTicks(low, high, finest, gap float64) []tick {
	least := max(finest, gap*(high-low))
	power := -300
	for math.Pow10(power+1) <= least {
		power++
	}
	stride := math.Pow10(power)
	for _, factor := range []float64{2, 5, 10} {
		if stride < least {
			stride = factor * math.Pow10(power)
		}
	}
	var ticks []tick
	for i, first := 0.0, math.Ceil(low/stride); i <= 1/gap+1; i++ {
		number := float64((first + i) * stride) // rounded here on every CPU
		if position := (number - low) / (high - low); position <= 1+1e-9 {
			ticks = append(ticks, tick{position, strconv.FormatFloat(number, 'g', 12, 64)})
		}
	}
	return ticks
}
