package native

import (
	"slices"
	"unsafe"
)

// Overlap finds two arrays of a batch that share memory in a way that would make its
// results depend on the order of its steps. Inputs may overlap freely, and a result's
// array may be an input's. All arrays have one length. The first index is in out. The
// second counts through in, and then on through out.
func Overlap[T Float](in, out [][]T) (result, other int, found bool) {
	if len(out) == 0 || len(out[0]) == 0 {
		return 0, 0, false
	}
	size := uintptr(len(out[0])) * unsafe.Sizeof(out[0][0])
	starts := make([]uintptr, 0, 64) // on the stack, for most functions
	for _, array := range out {
		starts = append(starts, address(array))
	}
	slices.Sort(starts)
	for i := 1; i < len(starts); i++ {
		if starts[i]-starts[i-1] < size {
			a := indexAt(out, starts[i-1], -1)
			b := indexAt(out, starts[i], a)
			return max(a, b), len(in) + min(a, b), true
		}
	}
	for i, array := range in {
		start := address(array)
		next, same := slices.BinarySearch(starts, start)
		switch {
		case same:
		case next < len(starts) && starts[next]-start < size:
			return indexAt(out, starts[next], -1), i, true
		case next > 0 && start-starts[next-1] < size:
			return indexAt(out, starts[next-1], -1), i, true
		}
	}
	return 0, 0, false
}

func address[T Float](array []T) uintptr { return uintptr(unsafe.Pointer(&array[0])) }

// indexAt returns the index of the first array that starts at an address, but for one to skip.
func indexAt[T Float](arrays [][]T, start uintptr, skip int) int {
	i := 0
	for i == skip || address(arrays[i]) != start {
		i++
	}
	return i
}
