package assembly

// A small work area is on the stack. A large one could overflow that, so the file
// reserves several in zeroed static memory, of which the system provides only the pages
// that are used. A call takes one by setting its flag atomically, and waits if all are taken.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/machine"
)

const (
	// maxStackWork is the largest work area that goes on the stack: a quarter of
	// the smallest stack that a common system gives a thread, musl's.
	maxStackWork = 32 << 10
	// probeStep is how far the stack may grow between two touches. It is less than a
	// page, since Windows commits stacks by the page and other systems guard only one.
	probeStep = 4096 - 2*machine.Alignment
)

// OnStack reports whether the work area is small enough for the stack.
func (e Entry) OnStack() bool { return e.WorkSize <= maxStackWork }

// StackSteps returns the steps by which the stack grows to hold the work area.
func (e Entry) StackSteps() (steps []int) {
	for left := machine.AlignUp(e.WorkSize, machine.Alignment); left > 0; left -= probeStep {
		steps = append(steps, min(left, probeStep))
	}
	return steps
}

// Areas are the static work areas of an entry. Each starts with a cache line for its flag.
type Areas struct {
	Symbol string
	Count  int // a power of two
	Stride int
}

// Areas returns as many as fit in a size of which a program can link dozens, since all
// its static memory must lie within 2 GiB.
func (e Entry) Areas() Areas {
	const size, minCount, maxCount = 32 << 20, 2, 256
	stride := machine.Alignment + machine.AlignUp(e.WorkSize, machine.Alignment)
	count := min(max(size/stride, minCount), maxCount)
	return Areas{"hapax_work_" + e.Name, 1 << (bits.Len(uint(count)) - 1), stride}
}

// Size returns the bytes to reserve, with room to align them.
func (a Areas) Size() int { return a.Count*a.Stride + machine.Alignment }

// Multiplier hashes the address of a stack (Fibonacci hashing). So a thread keeps
// to one area, which stays in its core's cache.
func (Areas) Multiplier() int { return 0x61c88647 }
