package machine

// This file has what all encoders share: the order of a kernel's parts, and the plan of
// its work area.

// A Link is the place in the code of a jump or a call that awaits its destination.
type Link int

// An Encoder writes the parts of a kernel for one processor.
type Encoder interface {
	SingleCall()
	Batch(BatchLayout)
	// Routine writes one of the kernel's Routines, and returns its address.
	Routine(*Function) int
	Resolve(l Link, address int)
}

// Write has an encoder write the entry and then the routines. Meanwhile the encoder adds
// to each routine's list of calls. Write resolves those, and returns the size of the work area.
func (k *Kernel) Write(e Encoder, calls [][]Link) (workSize int) {
	if k.Vectors == 0 {
		e.SingleCall()
		workSize = k.Main.WorkSize + k.Inputs*k.Arguments.Size() // for a copy, if the results overlap them
	} else {
		layout := k.batchLayout()
		e.Batch(layout)
		workSize = layout.SavedEnd + PointerSize
	}
	addresses := make([]int, len(k.Routines))
	for i, routine := range k.Routines {
		addresses[i] = e.Routine(routine)
	}
	for i, links := range calls {
		for _, l := range links {
			e.Resolve(l, addresses[i])
		}
	}
	return workSize
}

// Sizes in bytes.
const (
	PointerSize = 8
	CacheLine   = 64
)

// A cache keeps each line in one set, which the address modulo 4 KiB chooses and which
// has room for about a dozen lines. Arrays that start at the same place in a page, as
// large allocations and rows of 1,024 points do, all want the same set at each step.
// Their accesses then wait for each other's conflict misses, which is up to ten times as
// slow. So such arrays are copied through the staging arrays, a tile of one at a time.
const (
	// SetPeriod is the distance at which addresses share a set of the first-level cache.
	SetPeriod = 4 << 10
	// MaxSharingSet is the number of arrays that may share a set and be used directly.
	MaxSharingSet = 16
)

// A BatchLayout plans what follows the frames in a batch's work area. Each input and
// each result has a staging array there, for points that cannot be used where they are.
type BatchLayout struct {
	Step, Tile int // the bytes of one array that the loop does at a time, and that are copied at a time
	// Each staging array has a tile, and before it a line for the end of the tile before.
	Stride int

	// The rest are offsets.
	Staging                 int
	InputTable, ResultTable int // the addresses of the staging arrays
	// The arguments, while the registers hold other things.
	SavedInputs, SavedResults, SavedEnd int
}

func (k *Kernel) batchLayout() (l BatchLayout) {
	size, arrays := k.Main.WorkSize, k.Inputs+k.Results
	reserve := func(bytes int) int {
		size += bytes
		return size - bytes
	}
	l.Step = k.Vectors * k.ColumnSize
	for l.Tile < minTile(arrays) || l.Tile%CacheLine != 0 {
		l.Tile += l.Step
	}
	l.Stride = CacheLine + l.Tile
	l.Staging = reserve(arrays * l.Stride)
	l.InputTable, l.ResultTable = reserve(k.Inputs*PointerSize), reserve(k.Results*PointerSize)
	l.SavedInputs, l.SavedResults, l.SavedEnd = reserve(PointerSize), reserve(PointerSize), reserve(PointerSize)
	return l
}

// minTile returns the number of bytes that are copied to or from one array at a time.
// Longer tiles have fewer conflict misses, but all must fit in the second-level cache.
func minTile(arrays int) int {
	const short, long, cacheSize = 256, 512, 1 << 20
	if arrays > MaxSharingSet && arrays*long <= cacheSize {
		return long
	}
	return short
}
