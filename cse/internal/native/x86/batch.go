package x86

// A batch runs the same loop in several ways, by giving it different tables of arrays.
//
//   - Whole steps read and write the caller's arrays.
//   - Points that do not fill a step are copied through staging arrays.
//   - A job whose results would overflow the caches streams them, with non-temporal
//     stores. An ordinary store first reads its cache line from memory, which makes it
//     over twice as slow. See stream.go.
//   - A smaller job whose arrays would evict each other from the cache copies them in
//     and out, in tiles. See conflict.go.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/machine"
)

const (
	cacheLine   = 64
	pointerSize = 8
)

// A batchLayout gives offsets from the work register, for what follows the frames.
type batchLayout struct {
	step, tile int // in bytes of one array
	// Each staging array has a tile, and before it the last line of the tile before.
	stride                  int
	inputTable, resultTable int // the addresses of the staging arrays
	staging                 int
	// The arguments, while the registers hold other things.
	savedInputs, savedResults, savedEnd int
}

type batchWriter struct {
	*encoder
	batchLayout
	// The calls of the subroutines.
	loopCalls, streamingLoopCalls, partialStepCalls []link
}

// batch writes the kernel of a batch, and returns the size of its work area.
func (e *encoder) batch() int {
	k, w := e.kernel, &batchWriter{encoder: e}
	size := k.Main.WorkSize
	reserve := func(bytes int) int {
		size += bytes
		return size - bytes - e.frameBias
	}
	w.step = k.Vectors * e.vectorSize
	for w.tile < minTile(k.Inputs+k.Results) || w.tile%cacheLine != 0 {
		w.tile += w.step
	}
	w.stride = cacheLine + w.tile
	w.staging = reserve((k.Inputs + k.Results) * w.stride)
	w.inputTable, w.resultTable = reserve(k.Inputs*pointerSize), reserve(k.Results*pointerSize)
	w.savedInputs, w.savedResults, w.savedEnd = reserve(pointerSize), reserve(pointerSize), reserve(pointerSize)

	const total = r9
	e.shiftLeft(inputOffset, bits.TrailingZeros(uint(e.format.Size())))
	e.shiftLeft(endOffset, bits.TrailingZeros(uint(e.format.Size())))
	e.general(store, inputs, at(work, w.savedInputs))
	e.general(store, results, at(work, w.savedResults))
	e.general(store, endOffset, at(work, w.savedEnd))
	e.immediate(compareImmediate, total, minStreamed/max(k.Results*e.format.Size(), 1))
	small := e.forward(ifBelow)
	w.stream()
	streamed := e.forward(always)
	e.arrive(small)
	w.avoidConflicts()
	e.arrive(streamed)
	w.general(load, endOffset, at(work, w.savedEnd))
	w.runDirectly(&w.loopCalls)
	w.call(&w.partialStepCalls)
	e.leave()

	w.partialStep()
	w.loop(w.loopCalls)
	if w.streamingLoopCalls != nil {
		e.streaming = true
		w.loop(w.streamingLoopCalls)
		e.streaming = false
	}
	return size
}

// minTile returns the number of bytes that are copied to or from one array at a time.
// Longer tiles have fewer conflict misses, but all must fit in the second-level cache.
func minTile(arrays int) int {
	const short, long, cacheSize = 256, 512, 1 << 20
	if arrays > maxSharingSet && arrays*long <= cacheSize {
		return long
	}
	return short
}

// loop writes the subroutine that does as many steps as fit before endOffset.
func (w *batchWriter) loop(calls []link) {
	for len(w.code)%cacheLine != 0 {
		w.bytes(0xcc) // int3
	}
	top := len(w.code)
	w.body(w.kernel.Main, func() {
		w.immediate(addImmediate, inputOffset, w.step)
		w.immediate(addImmediate, resultOffset, w.step)
		w.arrive(calls...)
		w.general(lea, scratch, at(inputOffset, w.step))
		w.general(compare, endOffset, direct(scratch))
		w.back(ifNotBelow, top)
		w.ret()
	})
}

// column returns the place of the current vector of an input's or a result's array.
func (e *encoder) column(o machine.Operand) place {
	array, offset := o.Index()/e.kernel.Vectors, o.Index()%e.kernel.Vectors*e.vectorSize
	if o.Kind() == machine.Result {
		e.general(load, scratch, at(results, array*pointerSize))
		return atSum(scratch, resultOffset, offset)
	}
	e.general(load, scratch, at(inputs, array*pointerSize))
	if offset%cacheLine == 0 {
		e.prefetch(atSum(scratch, inputOffset, offset+prefetchDistance))
	}
	return atSum(scratch, inputOffset, offset)
}

// runDirectly runs a loop on the caller's arrays.
func (w *batchWriter) runDirectly(loop *[]link) {
	w.general(load, inputs, at(work, w.savedInputs))
	w.general(load, results, at(work, w.savedResults))
	w.general(load, resultOffset, direct(inputOffset))
	w.call(loop)
}

// runStaged runs the loop with its results going to the staging arrays.
func (w *batchWriter) runStaged() {
	w.general(lea, results, at(work, w.resultTable))
	w.set(resultOffset, 0)
	w.call(&w.loopCalls)
}

// runOnCopies runs the loop from and to the staging arrays, for so many bytes of each.
// It keeps inputOffset and endOffset.
func (w *batchWriter) runOnCopies(length int) {
	w.bytes(0x51, 0x41, 0x50) // push inputOffset; push endOffset
	w.general(lea, inputs, at(work, w.inputTable))
	w.set(inputOffset, 0)
	w.set(endOffset, length)
	w.runStaged()
	w.bytes(0x41, 0x58, 0x59) // pop endOffset; pop inputOffset
}

// fillTables writes the addresses of the staging arrays.
func (w *batchWriter) fillTables() {
	w.general(lea, scratch, at(work, w.staging+cacheLine))
	w.repeat(counter, (w.kernel.Inputs+w.kernel.Results)*pointerSize, pointerSize, func() {
		w.general(store, scratch, atSum(work, counter, w.inputTable))
		w.immediate(addImmediate, scratch, w.stride)
	})
}

// While arrays are copied, two registers of the loop hold their addresses.
const (
	theirs = results
	staged = resultOffset
)

// eachArray writes a loop over the inputs or the results. In it, theirs points
// at inputOffset in the caller's array, and staged at the staging array's tile.
func (w *batchWriter) eachArray(kind machine.Kind, body func()) {
	count, saved, table := w.kernel.Results, w.savedResults, w.resultTable
	if kind == machine.Input {
		count, saved, table = w.kernel.Inputs, w.savedInputs, w.inputTable
	}
	w.repeat(counter, count*pointerSize, pointerSize, func() {
		w.general(load, theirs, at(work, saved))
		w.general(load, theirs, atSum(theirs, counter, 0))
		w.general(add, theirs, direct(inputOffset))
		w.general(load, staged, atSum(work, counter, table))
		body()
	})
}

// partialStep writes the subroutine that does the points up to endOffset, which are
// fewer than a step. The other lanes repeat the first of them, so they take no rare
// path that it does not take.
func (w *batchWriter) partialStep() {
	const length, index = endOffset, inputs
	w.arrive(w.partialStepCalls...)
	w.general(compare, inputOffset, direct(endOffset))
	none := w.forward(ifNotBelow)
	w.fillTables()
	copyPoints := func(to, from gpr) {
		w.set(index, 0)
		top := len(w.code)
		w.sized(w.format.Size(), load, scratch, atSum(from, index, 0))
		w.sized(w.format.Size(), store, scratch, atSum(to, index, 0))
		w.immediate(addImmediate, index, w.format.Size())
		w.general(compare, index, direct(length))
		w.back(ifBelow, top)
	}
	w.general(sub, length, direct(inputOffset))
	w.eachArray(machine.Input, func() {
		s := shape{size: w.vectorSize}
		w.broadcast(0, at(theirs, 0), w.vectorSize)
		for i := 0; i < w.step; i += w.vectorSize {
			w.vector(w.floating(vectorStore, s), s, 0, 0, at(staged, i))
		}
		copyPoints(staged, theirs)
	})
	w.runOnCopies(w.step)
	w.eachArray(machine.Result, func() { copyPoints(theirs, staged) })
	w.general(add, inputOffset, direct(length))
	w.arrive(none)
	w.ret()
}
