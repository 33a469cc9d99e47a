package x86

// A batch runs the same loop in three ways, by giving it different tables of arrays.
//
//   - Whole steps read and write the caller's arrays.
//   - The last points, which do not fill a step, are copied through staging arrays.
//   - A job whose results would overflow the caches writes them, a tile at a time, to
//     the staging arrays, and streams them from there with non-temporal stores. An
//     ordinary store first reads its cache line from memory, which takes over twice as long.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/machine"
)

const (
	cacheLine   = 64
	pointerSize = 8
)

var (
	// minStreamed is the size of a job's results from which they are streamed.
	MinStreamed = 4 << 20
	// minTile is the number of bytes that go to one array at a time.
	MinTile = 256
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
	loopCalls []link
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
	w.tile = w.step * cacheLine / (1 << bits.TrailingZeros(uint(w.step|cacheLine)))
	w.tile *= (MinTile + w.tile - 1) / w.tile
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
	e.immediate(compareImmediate, total, MinStreamed/max(k.Results*e.format.Size(), 1))
	small := e.forward(ifBelow)
	w.stream()
	e.arrive(small)
	w.wholeSteps()
	w.lastPoints()
	e.leave()
	w.loop()
	return size
}

// loop writes the subroutine that does as many steps as fit before endOffset.
func (w *batchWriter) loop() {
	for len(w.code)%cacheLine != 0 {
		w.bytes(0xcc) // int3
	}
	top := len(w.code)
	w.body(w.kernel.Main, func() {
		w.immediate(addImmediate, inputOffset, w.step)
		w.immediate(addImmediate, resultOffset, w.step)
		for _, l := range w.loopCalls {
			w.arrive(l)
		}
		w.general(lea, scratch, at(inputOffset, w.step))
		w.general(compare, endOffset, direct(scratch))
		w.back(ifNotBelow, top)
		w.ret()
	})
}

func (w *batchWriter) runLoop() { w.loopCalls = append(w.loopCalls, w.forward(call)) }

// column returns the place of the current vector of an input's or a result's array.
func (e *encoder) column(o machine.Operand) place {
	array, offset := o.Index()/e.kernel.Vectors, o.Index()%e.kernel.Vectors*e.vectorSize
	if o.Kind() == machine.Result {
		e.general(load, scratch, at(results, array*pointerSize))
		return atSum(scratch, resultOffset, offset)
	}
	e.general(load, scratch, at(inputs, array*pointerSize))
	if offset%cacheLine == 0 {
		e.prefetch(atSum(scratch, inputOffset, offset+PrefetchDistance))
	}
	return atSum(scratch, inputOffset, offset)
}

// wholeSteps does all steps that fit before the end, on the caller's arrays.
func (w *batchWriter) wholeSteps() {
	w.general(load, endOffset, at(work, w.savedEnd))
	w.runDirectly()
}

func (w *batchWriter) runDirectly() {
	w.general(load, results, at(work, w.savedResults))
	w.general(load, resultOffset, direct(inputOffset))
	w.runLoop()
}

func (w *batchWriter) runStaged() {
	w.general(lea, results, at(work, w.resultTable))
	w.set(resultOffset, 0)
	w.runLoop()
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

// stream does the first tile directly, and streams all further whole tiles.
//
// A non-temporal store must be aligned, and is fast only if it fills a cache line.
// So each copy starts at the line in which its tile starts, and takes the bytes
// before the tile from the line that was carried over. Any alignment of any array works.
func (w *batchWriter) stream() {
	w.general(lea, scratch, at(inputOffset, 2*w.tile))
	w.general(compare, scratch, direct(endOffset))
	short := w.forward(ifAbove)
	w.fillTables()
	w.general(lea, endOffset, at(inputOffset, w.tile))
	w.runDirectly()
	w.eachArray(machine.Result, func() { w.copyBytes(vectorStore, staged, -cacheLine, theirs, -cacheLine, cacheLine) })

	top := len(w.code)
	w.general(lea, endOffset, at(inputOffset, w.tile))
	w.runStaged()
	w.eachArray(machine.Result, func() {
		const source = scratch
		w.general(load, source, direct(staged))
		w.general(sub, source, direct(theirs))
		w.immediate(andImmediate, theirs, -cacheLine)
		w.general(add, source, direct(theirs))
		w.copyBytes(vectorStream, theirs, -w.tile, source, 0, w.tile)
		w.copyBytes(vectorStore, staged, -cacheLine, staged, w.tile-cacheLine, cacheLine)
	})
	w.general(lea, scratch, at(inputOffset, w.tile))
	w.general(compare, scratch, at(work, w.savedEnd))
	done := w.forward(ifAbove)
	w.back(always, top)

	w.arrive(done)
	w.bytes(0x0f, 0xae, 0xf8) // sfence, which orders the streamed stores before all later ones
	w.eachArray(machine.Result, func() { w.copyBytes(vectorStore, theirs, -cacheLine, staged, -cacheLine, cacheLine) })
	w.arrive(short)
}

func (w *batchWriter) copyBytes(storeCode byte, to gpr, toOffset int, from gpr, fromOffset, size int) {
	s := shape{size: w.vectorSize}
	for i := 0; i < size; i += w.vectorSize {
		w.vector(w.floating(vectorLoad, s), s, 0, 0, at(from, fromOffset+i))
		w.vector(w.floating(storeCode, s), s, 0, 0, at(to, toOffset+i))
	}
}

// lastPoints does the points that do not fill a step. The other lanes repeat the
// first of them, so they take no rare path that it does not take.
func (w *batchWriter) lastPoints() {
	const length, index = endOffset, inputs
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
		s, element := shape{size: w.vectorSize}, shape{size: w.vectorSize, scalar: true}
		w.vector(w.with66(table0F38, w.pick(0x59, 0x58)), element, 0, 0, at(theirs, 0))
		for i := 0; i < w.step; i += w.vectorSize {
			w.vector(w.floating(vectorStore, s), s, 0, 0, at(staged, i))
		}
		copyPoints(staged, theirs)
	})
	w.bytes(0x51, 0x41, 0x50) // push inputOffset; push length
	w.general(lea, inputs, at(work, w.inputTable))
	w.set(inputOffset, 0)
	w.set(endOffset, w.step)
	w.runStaged()
	w.bytes(0x41, 0x58, 0x59) // pop length; pop inputOffset
	w.eachArray(machine.Result, func() { copyPoints(theirs, staged) })
	w.arrive(none)
}
