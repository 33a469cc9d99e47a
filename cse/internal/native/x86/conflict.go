package x86

// A cache keeps each line in one set, which the address modulo 4 KiB chooses and which
// has room for about a dozen lines. Arrays that start at the same place in a page, as
// large allocations and rows of 1,024 points do, all want the same set at each step.
// Their accesses then wait for each other's conflict misses, which is up to ten times as
// slow. So such arrays are copied through the staging arrays, a tile of one at a time.

import "example.com/hapax/cse/internal/native/machine"

const (
	// setPeriod is the distance at which addresses share a set of the first-level cache.
	setPeriod = 4 << 10
	// maxSharingSet is the number of arrays that may share a set and be used directly.
	maxSharingSet = 16
)

// avoidConflicts does all whole tiles, if the arrays conflict. It leaves inputOffset at the rest.
func (w *batchWriter) avoidConflicts() {
	if w.kernel.Inputs+w.kernel.Results <= maxSharingSet {
		return
	}
	short := w.startTile()
	w.compareSharing(machine.Input, machine.Result)
	few := w.forward(ifNotAbove)

	w.fillTables()
	top := len(w.code)
	done := w.startTile()
	w.eachArray(machine.Input, func() { w.copyBytes(vectorStore, staged, 0, theirs, 0, w.tile) })
	w.runOnCopies(w.tile)
	w.eachArray(machine.Result, func() { w.copyBytes(vectorStore, theirs, 0, staged, 0, w.tile) })
	w.immediate(addImmediate, inputOffset, w.tile)
	w.back(always, top)
	w.arrive(short, few, done)
}

// compareSharing counts the arrays of these kinds that share a set with the first of
// their kind, and compares that with maxSharingSet.
func (w *batchWriter) compareSharing(kinds ...machine.Kind) {
	const sharing = resultOffset
	w.set(sharing, 0)
	for _, kind := range kinds {
		table, count := results, w.kernel.Results
		if kind == machine.Input {
			table, count = inputs, w.kernel.Inputs
		}
		w.repeat(counter, count*pointerSize, pointerSize, func() {
			w.general(load, scratch, atSum(table, counter, 0))
			w.general(sub, scratch, at(table, 0))
			w.immediate(andImmediate, scratch, setPeriod-cacheLine)
			apart := w.forward(ifNotEqual)
			w.immediate(addImmediate, sharing, 1)
			w.arrive(apart)
		})
	}
	w.immediate(compareImmediate, sharing, maxSharingSet)
}

// startTile puts endOffset after the next tile. It returns the jump that it takes if
// the points end before that.
func (w *batchWriter) startTile() link {
	w.general(lea, endOffset, at(inputOffset, w.tile))
	w.general(compare, endOffset, at(work, w.savedEnd))
	return w.forward(ifAbove)
}
