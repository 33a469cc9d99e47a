package rules

import (
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// Continuing returns the order in which to take the points that are left, after some
// that are done, so that no block or pass is left half done for long. It keeps their
// own order wherever that does so already.
func (s *Set) Continuing(done, left cost.Points) []int32 {
	all := cost.Points{Width: done.Width, Cells: slices.Concat(done.Cells, left.Cells)}
	order := coord.UpTo(left.Len())
	shape := *s
	if shape.Reference = nil; shape.Violations(all) == 0 {
		return order
	}
	last := done.At(int32(done.Len() - 1))
	var tests []func(point []coord.Notch) bool // of the points that come first, the weightiest first
	blocks, nested := s.Blocks(), len(s.levels())
	for _, columns := range blocks[:nested] {
		tests = append(tests, func(point []coord.Notch) bool { return Agree(point, last, columns) })
	}
	for _, p := range s.Passes {
		// The pass under way is the latest stretch of points in which the phase does not fall.
		begun := make(map[string]bool)
		for i := int32(done.Len() - 1); i >= 0; i-- {
			if begun[string(AppendKey(nil, done.At(i), p.Line))] = true; i > 0 && p.Phase(done.At(i)) < p.Phase(done.At(i-1)) {
				break
			}
		}
		tests = append(tests, func(point []coord.Notch) bool { return begun[string(AppendKey(nil, point, p.Line))] })
	}
	for _, columns := range blocks[nested:] {
		tests = append(tests, func(point []coord.Notch) bool { return Agree(point, last, columns) })
	}
	for _, test := range slices.Backward(tests) {
		var first, rest []int32
		for _, i := range order {
			if test(left.At(i)) {
				first = append(first, i)
			} else {
				rest = append(rest, i)
			}
		}
		order = append(first, rest...)
	}
	return order
}
