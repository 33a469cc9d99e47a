// Package coord has the two ways to number a setting of an axis. They are
// distinct types, so that the compiler refuses one in place of the other.
package coord

// Value is the index of a value among those of its column, as they were given.
// Orders and writers work in values.
type Value int32

// Notch is a position on an axis. Costs and rules work in notches.
//
// On a full grid, value i stands at notch i. In a list of points the notches of
// numbers are sorted, and two spellings of one number share a notch.
type Notch int32

// List is a list of points, stored end to end. It may hold a point twice.
type List[T ~int32] struct {
	Width int // the number of columns
	Cells []T
}

// Len returns the number of points.
func (l List[T]) Len() int { return len(l.Cells) / l.Width }

// At returns the i-th point.
func (l List[T]) At(i int32) []T { return l.Cells[int(i)*l.Width:][:l.Width] }

// Numbers returns those of all its points, in order.
func (l List[T]) Numbers() []int32 { return UpTo(l.Len()) }

// UpTo returns 0, 1, …, n-1.
func UpTo(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// Permuted returns the points with the given numbers.
func (l List[T]) Permuted(numbers []int32) List[T] {
	cells := make([]T, 0, len(numbers)*l.Width)
	for _, i := range numbers {
		cells = append(cells, l.At(i)...)
	}
	return List[T]{l.Width, cells}
}

// Append appends a point as another type, number for number.
func Append[To, From ~int | ~int32](to []To, from []From) []To {
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}
