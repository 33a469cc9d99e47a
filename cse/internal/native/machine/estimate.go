package machine

// The estimate of a function's time comes from a small model of an out-of-order
// processor. It only has to rank a few schedules of the same program, so one set
// of figures, typical of recent cores, serves every target.

import "example.com/hapax/cse/internal/native/prim"

const maxLatency = 20

// latencies has the cycles from an operation's operands to its result.
var latencies = func() (cycles [EndRare + 1]int32) {
	for op := range cycles {
		cycles[op] = 2
	}
	cycles[prim.Mul], cycles[prim.FMA], cycles[prim.Round] = 3, 4, 3
	cycles[prim.Div], cycles[prim.Sqrt], cycles[prim.Call] = 13, maxLatency, maxLatency
	cycles[prim.Join], cycles[prim.Lane], cycles[prim.Patch] = 3, 4, 1
	return cycles
}()

// The model counts in ticks, of which a cycle has so many.
const ticksPerCycle = 20

var (
	DispatchTicks int32 = 5                  // for each instruction
	StoreTicks    int32 = 5                  // more for a store
	ForwardTicks  int32 = 10 * ticksPerCycle // from a store to a load of the same slot
	Window              = 96                 // instructions that may wait for their operands
)

// estimate returns the ticks that a function takes when it is run again and again.
func estimate(f *Function) int {
	var registers [MaskRegister + 1][firstMaskRegister]int32 // when each value is ready
	slots := make([]int32, f.FrameSize/4)
	started := make([]int32, Window)
	var dispatched int32
	inRare, oldest := false, 0
	for i := range f.Body {
		in := &f.Body[i]
		if inRare {
			inRare = in.Op != EndRare
			continue
		}
		inRare = in.Op == Rare
		dispatched = max(dispatched, started[oldest]) + DispatchTicks
		start := dispatched
		for _, src := range &in.Src {
			if kind := src.Kind(); kind <= MaskRegister {
				start = max(start, registers[kind][src.Index()])
			} else if kind == Slot {
				start = max(start, slots[src.Index()/4])
			}
		}
		started[oldest] = start
		if oldest++; oldest == Window {
			oldest = 0
		}
		switch kind := in.Dst.Kind(); {
		case kind == Slot:
			first := in.Dst.Index() / 4
			for k := range min(2<<in.Spread, len(slots)-first) {
				slots[first+k] = start + ForwardTicks
			}
			dispatched += StoreTicks
		case kind == Nowhere || kind > MaskRegister:
		case in.Op == Move:
			registers[kind][in.Dst.Index()] = start
		default:
			registers[kind][in.Dst.Index()] = start + latencies[in.Op]*ticksPerCycle
		}
	}
	return int(dispatched)
}
