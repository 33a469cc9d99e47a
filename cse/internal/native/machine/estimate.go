package machine

// The estimate of a function's time comes from a small model of an out-of-order
// processor. It only has to rank a few schedules of the same program, so one set
// of figures, typical of recent cores, serves every target.

import (
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// The model counts in ticks, of which a cycle has so many.
const ticksPerCycle = 20

// A unit is a part of the processor that takes one instruction at a time.
type unit uint8

const (
	adders unit = iota // also logic and shuffles
	multipliers
	divider
	loaders
	storers
	unitCount
)

// A cost is what an operation takes.
type cost struct {
	latency int32 // in cycles
	unit    unit
	ticks   int32 // for which it keeps the unit busy
}

var costs = func() (table [EndRare + 1]cost) {
	for op := range table {
		table[op] = cost{2, adders, 7}
	}
	table[prim.Mul], table[prim.FMA] = cost{3, multipliers, 10}, cost{4, multipliers, 10}
	table[prim.Div], table[prim.Sqrt] = cost{13, divider, 80}, cost{20, divider, 160}
	table[prim.Lane], table[prim.Patch], table[Move] = cost{latency: 4}, cost{}, cost{}
	return table
}()

const (
	loadTicks, storeTicks = 10, 15
	forwardingTicks       = 9 * ticksPerCycle // from a store to a load of the same slot
	// Code that fits in the cache of decoded instructions is dispatched faster.
	maxCachedInstructions      = 4500
	cachedTicks, decodingTicks = 4, 9
)

// window is the number of instructions that may wait for their operands.
const window = 96

// An estimate is the time of a function that runs again and again, in ticks.
type estimate struct {
	total int
	busy  int // of the busiest unit; the rest of the total is spent waiting
}

// waits reports whether much of the time goes on waiting for operands.
func (e estimate) waits() bool { return e.total > e.busy+e.busy/8 }

// vectorsToFill returns how many copies of the work would keep the processor busy.
// It rounds up from a third, since each copy also takes registers.
func (e estimate) vectorsToFill() int { return (e.total + e.busy*2/3) / max(e.busy, 1) }

func estimateTime(f *Function, format prim.Format) estimate {
	var (
		registers [MaskRegister + 1][firstMaskRegister]int // when each value is ready
		slots     = make([]int, f.FrameSize/format.Size())
		started   [256]int // a ring of the last instructions
		freeAt    [unitCount]int
		busy      [unitCount]int
	)
	dispatchTicks := cachedTicks
	if len(f.Body) > maxCachedInstructions {
		dispatchTicks = decodingTicks
	}
	count, dispatched, inRare := 0, 0, false
	occupy := func(u unit, ticks int) int {
		busy[u] += ticks
		freeAt[u] = max(freeAt[u], dispatched) + ticks
		return freeAt[u]
	}
	slotShift := 3 - int(format)
	for i := range f.Body {
		in := &f.Body[i]
		if inRare {
			inRare = in.Op != EndRare
			continue
		}
		inRare = in.Op == Rare
		c := &costs[in.Op]
		dispatched = max(dispatched, started[uint8(count-window)]) + dispatchTicks
		start := occupy(c.unit, int(c.ticks))
		for _, src := range &in.Src {
			if !src.InMemory() {
				start = max(start, registers[src.Kind()][src.Index()])
			} else if start = max(start, occupy(loaders, loadTicks)); src.Kind() == Slot {
				start = max(start, slots[src.Index()>>slotShift])
			}
		}
		if !in.Dst.InMemory() {
			if in.Dst != 0 {
				registers[in.Dst.Kind()][in.Dst.Index()] = start + int(c.latency)*ticksPerCycle
			}
		} else if start = max(start, occupy(storers, storeTicks)); in.Dst.Kind() == Slot {
			for lane := range in.Spread.Lanes() {
				slots[in.Dst.Index()>>slotShift+lane] = start + forwardingTicks
			}
		}
		started[uint8(count)] = start
		count++
	}
	return estimate{
		total: max(dispatched, slices.Max(freeAt[:])),
		busy:  max(count*dispatchTicks, slices.Max(busy[:])),
	}
}
