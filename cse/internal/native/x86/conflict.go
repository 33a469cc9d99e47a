package x86

// This file copies arrays in tiles, if they would evict each other from the cache.
// machine.SetPeriod tells why.

import "example.com/hapax/cse/internal/native/machine"

// avoidConflicts does all whole tiles, if the arrays conflict. It leaves inputOffset at the rest.
func (w *batchWriter) avoidConflicts() {
	if w.kernel.Inputs+w.kernel.Results <= machine.MaxSharingSet {
		return
	}
	short := w.startTile()
	w.compareSharing(machine.Input, machine.Result)
	few := w.forward(ifNotAbove)

	w.fillTables()
	top := len(w.code)
	done := w.startTile()
	w.eachArray(machine.Input, func() { w.copyBytes(vectorStore, staged, 0, theirs, 0, w.Tile) })
	w.runOnCopies(w.Tile)
	w.eachArray(machine.Result, func() { w.copyBytes(vectorStore, theirs, 0, staged, 0, w.Tile) })
	w.immediate(addImmediate, inputOffset, w.Tile)
	w.back(always, top)
	w.arrive(short, few, done)
}

// compareSharing counts the arrays of these kinds that share a set with the first of
// their kind, and compares that with machine.MaxSharingSet.
func (w *batchWriter) compareSharing(kinds ...machine.Kind) {
	const sharing = resultOffset
	w.set(sharing, 0)
	for _, kind := range kinds {
		table, count := results, w.kernel.Results
		if kind == machine.Input {
			table, count = inputs, w.kernel.Inputs
		}
		w.repeat(counter, count*machine.PointerSize, machine.PointerSize, func() {
			w.general(load, scratch, atSum(table, counter, 0))
			w.general(sub, scratch, at(table, 0))
			w.immediate(andImmediate, scratch, machine.SetPeriod-machine.CacheLine)
			apart := w.forward(ifNotEqual)
			w.immediate(addImmediate, sharing, 1)
			w.arrive(apart)
		})
	}
	w.immediate(compareImmediate, sharing, machine.MaxSharingSet)
}

// startTile puts endOffset after the next tile. It returns the jump that it takes if
// the points end before that.
func (w *batchWriter) startTile() machine.Link {
	w.general(lea, endOffset, at(inputOffset, w.Tile))
	w.general(compare, endOffset, at(work, w.SavedEnd))
	return w.forward(ifAbove)
}
