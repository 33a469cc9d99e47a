package x86

// A non-temporal store must be aligned, and is fast only if it fills a cache line. If a
// vector is a line, and all results' arrays start at the same place in a line, a copy
// of the loop streams as it computes. Otherwise results are gathered in tiles of a
// few lines, and streamed between runs of the loop, which overlaps less.

import "example.com/hapax/cse/internal/native/machine"

// minStreamed is the size of a job's results from which they are streamed.
const minStreamed = 4 << 20

// maxWorkPerStore is the number of instructions for each result above which
// storing takes too little of the time to be worth a copy of the loop.
const maxWorkPerStore = 200

// stream does most of the points, and leaves inputOffset at the rest.
func (w *batchWriter) stream() {
	w.general(lea, scratch, at(inputOffset, 2*w.Tile))
	w.general(compare, scratch, direct(endOffset))
	done := []machine.Link{w.forward(ifAbove)}
	if k := w.kernel; k.ColumnSize == machine.CacheLine && len(k.Main.Body) < maxWorkPerStore*k.Results*k.Vectors {
		w.compareSharing(machine.Result)
		conflicting := w.forward(ifAbove)
		unlike := append(w.streamDirectly(), conflicting)
		done = append(done, w.forward(always))
		w.arrive(unlike...)
	}
	w.streamTiles()
	w.arrive(done...)
	w.bytes(0x0f, 0xae, 0xf8) // sfence, which orders the streamed stores before all later ones
}

// streamDirectly does the points before the first whole cache line, and then all whole
// steps. It returns the jumps that it takes instead if the arrays are not aligned alike.
func (w *batchWriter) streamDirectly() (unlike []machine.Link) {
	const firstArray = resultOffset
	w.general(load, firstArray, at(results, 0))
	w.repeat(counter, w.kernel.Results*machine.PointerSize, machine.PointerSize, func() {
		w.general(load, scratch, atSum(results, counter, 0))
		w.general(sub, scratch, direct(firstArray))
		w.immediate(andImmediate, scratch, machine.CacheLine-1)
		unlike = append(unlike, w.forward(ifNotEqual))
	})
	w.general(load, scratch, direct(firstArray))
	w.immediate(andImmediate, scratch, w.kernel.Arguments.Size()-1)
	unlike = append(unlike, w.forward(ifNotEqual))

	w.general(lea, endOffset, atSum(firstArray, inputOffset, machine.CacheLine-1))
	w.immediate(andImmediate, endOffset, -machine.CacheLine)
	w.general(sub, endOffset, direct(firstArray))
	w.call(&w.partialStepCalls)
	w.general(load, endOffset, at(work, w.SavedEnd))
	w.runDirectly(&w.streamingLoopCalls)
	return unlike
}

// streamingLoop writes a copy of the loop that has just been written, with its stores
// of results changed. That is quicker than encoding it again.
func (w *batchWriter) streamingLoop(top, entry int) {
	const opcodeOffset = 4 // after the EVEX prefix
	loop := w.code[top:]
	shift := w.alignCode() - top
	w.bytes(loop...)
	for _, store := range w.resultStores {
		w.code[store+shift+opcodeOffset] = vectorStream
	}
	for routine, links := range w.calls {
		for _, l := range links {
			w.calls[routine] = append(w.calls[routine], l+machine.Link(shift))
		}
	}
	for _, l := range w.streamingLoopCalls {
		w.Resolve(l, entry+shift)
	}
}

// streamTiles does the first tile directly, and each further whole one through the
// staging arrays. A copy starts at the cache line in which its tile starts, and takes
// the bytes before the tile from a line that was carried over. So any alignment works.
func (w *batchWriter) streamTiles() {
	w.fillTables()
	w.general(lea, endOffset, at(inputOffset, w.Tile))
	w.runDirectly(&w.loopCalls)
	w.eachArray(machine.Result, func() {
		w.copyBytes(vectorStore, staged, -machine.CacheLine, theirs, -machine.CacheLine, machine.CacheLine)
	})

	top := len(w.code)
	w.general(lea, endOffset, at(inputOffset, w.Tile))
	w.runStaged()
	w.eachArray(machine.Result, func() {
		const source = scratch
		w.general(load, source, direct(staged))
		w.general(sub, source, direct(theirs))
		w.immediate(andImmediate, theirs, -machine.CacheLine)
		w.general(add, source, direct(theirs))
		w.copyBytes(vectorStream, theirs, -w.Tile, source, 0, w.Tile)
		w.copyBytes(vectorStore, staged, -machine.CacheLine, staged, w.Tile-machine.CacheLine, machine.CacheLine)
	})
	w.general(lea, scratch, at(inputOffset, w.Tile))
	w.general(compare, scratch, at(work, w.SavedEnd))
	done := w.forward(ifAbove)
	w.back(always, top)

	w.arrive(done)
	w.eachArray(machine.Result, func() {
		w.copyBytes(vectorStore, theirs, -machine.CacheLine, staged, -machine.CacheLine, machine.CacheLine)
	})
}

func (w *batchWriter) copyBytes(storeCode byte, to gpr, toOffset int, from gpr, fromOffset, size int) {
	s := shape{size: w.vectorSize}
	for i := 0; i < size; i += w.vectorSize {
		w.vector(w.floating(vectorLoad, s), s, 0, 0, at(from, fromOffset+i))
		w.vector(w.floating(storeCode, s), s, 0, 0, at(to, toOffset+i))
	}
}
