package collection

import (
	"errors"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// A Budget is the room that work on a whole collection may take. It changes the
// time that the work takes, and never the result.
type Budget struct {
	// Memory is in bytes; 0 means half of what is free. What does not fit goes
	// to a temporary file, which is removed before the function returns.
	Memory int64
	// TempDir is the folder for that file; empty means the system's.
	TempDir string
}

// ParseMemory reads a size with its unit, such as "500MB" or "2GiB", for [Budget.Memory].
func ParseMemory(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 1000 || size > math.MaxInt64 {
		return 0, errors.New("expected a size with its unit, such as 500MB or 2GiB")
	}
	return int64(size), nil
}

// usable returns the memory that is left beside the batches being worked on.
func (b Budget) usable(in Input) int64 {
	const programBytes, threadBytes = 16 << 20, 4 << 20
	memory := b.Memory
	if memory <= 0 {
		memory = freeMemory() / 2
	}
	return max(memory-programBytes-threadBytes*int64(stream.Threads(in.Threads)), memory/4)
}

// groupThreads is how many cores work on groups at once.
func groupThreads(in Input) int { return min(stream.Threads(in.Threads), spill.MaxVisitors) }

// freeMemory is the machine's, or the container's limit if that is less.
func freeMemory() int64 {
	free := uint64(2 << 30) // if the system will not say
	if system, err := mem.VirtualMemory(); err == nil {
		free = system.Available
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		free = min(free, limit)
	}
	return int64(free)
}
