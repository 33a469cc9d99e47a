// Package arm64 encodes kernels for 64-bit Arm with NEON.
package arm64

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

const (
	vectorSize  = 16
	pointerSize = 8
)

// NEON has 32 registers, of which the encoder keeps one. A mask has all bits of a lane set, or none.
var NEON = &machine.Target{
	Name: "arm64", Needs: "64-bit Arm with NEON", VectorSize: vectorSize, Registers: 31, Preserved: 8,
	Form: form, Encode: encode,
}

// form allows no operand in memory.
func form(op prim.Op, spread prim.Spread) machine.Form {
	switch {
	case op == prim.Select:
		return machine.Form{Tied: 0b111}
	case op == prim.Min || op == prim.Max:
		return machine.Form{Tied: 0b011}
	case op == prim.FMA && spread > 0:
		return machine.Form{Tied: 0b100}
	}
	return machine.Form{}
}

type encoder struct {
	buffer
	kernel    *machine.Kernel
	function  *machine.Function // the one being written
	format    prim.Format
	constants machine.Pool
	calls     [][]link // of each routine
}

func encode(k *machine.Kernel) machine.Code {
	e := &encoder{kernel: k, function: k.Main, format: k.Format, calls: make([][]link, len(k.Routines))}
	e.code = make([]byte, 0, 5*len(k.Main.Body)+1024)
	e.copy(kernelLink, linkage)
	constants := e.forward(call) // to the two instructions that set pool
	var workSize int
	if k.Vectors == 0 {
		workSize = e.singleCall()
	} else {
		workSize = e.batch()
	}
	starts := make([]int, len(k.Routines))
	for i, routine := range k.Routines {
		starts[i] = len(e.code)
		e.routine(routine)
	}
	for i, links := range e.calls {
		for _, l := range links {
			e.resolve(l, starts[i])
		}
	}
	// The constants may lie beyond the reach of adr from the entry, but not from here.
	e.arrive(constants)
	distance := machine.AlignUp(len(e.code)+8, machine.Alignment) - len(e.code)
	e.word(0x10000000 | uint32(distance/4)<<5 | pool)
	e.ret(linkage)
	return machine.Code{Bytes: append(machine.Pad(e.code, machine.Alignment), e.constants.Bytes...), WorkSize: workSize}
}

func (e *encoder) leave() {
	e.instructions(e.kernel.Main.Restore)
	e.copy(linkage, kernelLink)
	e.ret(linkage)
}

// singleCall writes the kernel of a single call, and returns the size of its work area.
// If the results overlap the inputs, it first copies the inputs to the end of that area.
func (e *encoder) singleCall() int {
	k := e.kernel
	inputSize, resultSize := k.Inputs*e.format.Size(), k.Results*e.format.Size()
	if inputSize > 0 {
		e.addNumber(scratch, results, resultSize-1)
		e.three(sub, scratch, scratch, inputs)
		e.set(length, inputSize+resultSize-1)
		e.compare(scratch, length)
		apart := e.forward(ifNotBelow)
		e.addNumber(staged, work, k.Main.WorkSize)
		e.set(length, inputSize)
		e.copyElements(staged, inputs)
		e.copy(inputs, staged)
		e.arrive(apart)
	}
	e.instructions(k.Main.Save)
	e.instructions(k.Main.Body)
	e.leave()
	return k.Main.WorkSize + inputSize
}

// copyElements copies length bytes, which is not 0.
func (e *encoder) copyElements(to, from gpr) {
	store := generalStore(e.format.Size())
	e.set(index, 0)
	top := len(e.code)
	e.atSum(store.load(), scratch, from, index)
	e.atSum(store, scratch, to, index)
	e.addNumber(index, index, e.format.Size())
	e.compare(index, length)
	e.back(ifBelow, top)
}

// batch writes the kernel of a batch, and returns the size of its work area. The
// last points, which do not fill a step, are copied through staging arrays. Their
// other lanes repeat the first of them, so they take no rare path that it does not take.
func (e *encoder) batch() int {
	k, step := e.kernel, e.kernel.Vectors*vectorSize
	staging := k.Main.WorkSize
	table := staging + (k.Inputs+k.Results)*step
	pointer := generalStore(pointerSize)
	// eachArray sets theirs to the last points of a caller's array, and staged to its staging array.
	eachArray := func(theirTable gpr, first, count int, body func()) {
		if count == 0 {
			return
		}
		e.addNumber(staged, work, staging+first*step)
		e.set(counter, 0)
		top := len(e.code)
		e.atSum(pointer.load(), theirs, theirTable, counter)
		e.three(add, theirs, theirs, theirOffset)
		body()
		e.addNumber(staged, staged, step)
		e.addNumber(counter, counter, pointerSize)
		e.set(scratch, count*pointerSize)
		e.compare(counter, scratch)
		e.back(ifBelow, top)
	}

	e.instructions(k.Main.Save)
	e.shiftLeft(offset, bits.TrailingZeros(uint(e.format.Size())))
	e.shiftLeft(endOffset, bits.TrailingZeros(uint(e.format.Size())))
	wholeSteps := e.forward(call)
	e.three(sub, length, endOffset, offset)
	none := e.forward(ifZero | transfer(length))
	e.copy(theirInputs, inputs)
	e.copy(theirResults, results)
	e.copy(theirOffset, offset)
	e.addNumber(inputs, work, table)
	e.addNumber(results, inputs, k.Inputs*pointerSize)
	eachArray(theirInputs, 0, k.Inputs, func() {
		e.atSum(pointer, staged, inputs, counter)
		e.three(0x4d40c800|uint32(e.format.Size()/8)<<10, temporary, theirs, 0) // ld1r
		for i := 0; i < step; i += vectorSize {
			e.at(vectorStore(vectorSize), temporary, staged, i)
		}
		e.copyElements(staged, theirs)
	})
	eachArray(theirResults, k.Inputs, k.Results, func() { e.atSum(pointer, staged, results, counter) })
	e.set(offset, 0)
	e.set(endOffset, step)
	lastStep := e.forward(call)
	eachArray(theirResults, k.Inputs, k.Results, func() { e.copyElements(theirs, staged) })
	e.arrive(none)
	e.leave()

	e.arrive(wholeSteps)
	e.arrive(lastStep)
	e.loop(step)
	return table + (k.Inputs+k.Results)*pointerSize
}

// loop writes the subroutine that does as many steps as fit before endOffset.
func (e *encoder) loop(step int) {
	e.copy(loopLink, linkage)
	top := len(e.code)
	e.addNumber(scratch, offset, step)
	e.compare(endOffset, scratch)
	fits := e.forward(ifNotBelow)
	e.ret(loopLink)
	e.arrive(fits)
	e.instructions(e.kernel.Main.Body)
	e.addNumber(offset, offset, step)
	e.back(always, top)
}

func (e *encoder) routine(f *machine.Function) {
	e.function = f
	e.at(generalStore(pointerSize), linkage, work, machine.ReturnAddressSlot)
	e.instructions(f.Save)
	e.instructions(f.Body)
	e.instructions(f.Restore)
	e.at(generalStore(pointerSize).load(), linkage, work, machine.ReturnAddressSlot)
	e.ret(linkage)
}

// instructions leaves each rare path in line, since a conditional branch reaches only 1 MiB.
func (e *encoder) instructions(list []machine.Instruction) {
	var skip link
	for i := range list {
		switch in := &list[i]; in.Op {
		case machine.Rare:
			e.testMask(in)
			skip = e.forward(ifZero | transfer(scratch))
		case machine.EndRare:
			e.arrive(skip)
		default:
			e.instruction(in)
		}
	}
}

func (e *encoder) callRoutine(routine int32) {
	e.addNumber(work, work, e.function.FrameSize)
	e.calls[routine] = append(e.calls[routine], e.forward(call))
	e.addNumber(work, work, -e.function.FrameSize)
}

// access loads or stores a vector register at an operand in memory.
func (e *encoder) access(a access, r uint32, o machine.Operand) {
	base := inputs
	if o.Kind() == machine.Result {
		base = results
	}
	switch kind, i, vectors := o.Kind(), o.Index(), e.kernel.Vectors; {
	case kind == machine.Constant:
		e.at(a, r, pool, e.constants.Offset(e.format, e.function.Constants[i], a.size))
	case kind == machine.Constants:
		e.at(a, r, pool, e.constants.Append(e.format, e.function.Constants[i:][:a.size/e.format.Size()]))
	case kind == machine.Slot:
		e.at(a, r, work, i)
	case kind == machine.CalleeSlot:
		e.at(a, r, work, e.function.FrameSize+i)
	case vectors == 0:
		e.at(a, r, base, i*e.format.Size())
	default:
		e.at(generalStore(pointerSize).load(), scratch, base, i/vectors*pointerSize)
		if i%vectors != 0 {
			e.addNumber(scratch, scratch, i%vectors*vectorSize)
		}
		e.atSum(a, r, scratch, offset)
	}
}
