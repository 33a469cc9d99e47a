package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A width is the size of a vector in bytes. Its methods emit operations on
// 16-bit lanes, and hide all that differs between AVX2 and AVX-512.
type width int

const (
	avx2   width = 32
	avx512 width = 64
)

type vector = reg.VecVirtual

// An instruction takes its operands in Go's order: the result comes last.
type instruction = func(...operand.Op)

func (w width) register() vector {
	if w == avx512 {
		return build.ZMM()
	}
	return build.YMM()
}

// at returns the address of the vector that lies index vectors past base.
func (w width) at(base reg.Register, index int) operand.Mem {
	return operand.Mem{Base: base, Disp: index * int(w)}
}

func (w width) move(from, to operand.Op) {
	if w == avx512 {
		build.VMOVDQU64(from, to)
	} else {
		build.VMOVDQU(from, to)
	}
}

func (w width) copyOf(from operand.Op) vector {
	result := w.register()
	w.move(from, result)
	return result
}

func (w width) constant(value uint16) vector {
	scalar, piece, result := build.GP32(), build.XMM(), w.register()
	build.MOVL(operand.U32(value), scalar)
	build.VMOVD(scalar, piece)
	build.VPBROADCASTW(piece, result)
	return result
}

// apply returns left op right.
func (w width) apply(op instruction, left vector, right operand.Op) vector {
	result := w.register()
	op(right, left, result)
	return result
}

// bitwise returns the instruction's spelling at this width.
func (w width) bitwise(narrow func(_, _, _ operand.Op), wide instruction) instruction {
	if w == avx512 {
		return wide
	}
	return func(operands ...operand.Op) { narrow(operands[0], operands[1], operands[2]) }
}

func (w width) and(a vector, b operand.Op) vector {
	return w.apply(w.bitwise(build.VPAND, build.VPANDD), a, b)
}

func (w width) or(a vector, b operand.Op) vector {
	return w.apply(w.bitwise(build.VPOR, build.VPORD), a, b)
}

func (w width) xor(a vector, b operand.Op) vector {
	return w.apply(w.bitwise(build.VPXOR, build.VPXORD), a, b)
}

// The truth tables of VPTERNLOG's three inputs.
const inputA, inputB, inputC = 0xf0, 0xcc, 0xaa

// union returns a | b | c, and spoils a.
func (w width) union(a, b, c vector) vector {
	if w == avx2 {
		return w.or(w.or(a, b), c)
	}
	build.VPTERNLOGD(operand.U8(inputA|inputB|inputC), c, b, a)
	return a
}

// orAnd returns a | b&c, and spoils a.
func (w width) orAnd(a, b, c vector) vector {
	if w == avx2 {
		return w.or(a, w.and(b, c))
	}
	build.VPTERNLOGD(operand.U8(inputA|inputB&inputC), c, b, a)
	return a
}

// without returns a &^ (b | c).
func (w width) without(a, b, c vector) vector {
	result := w.register()
	if w == avx2 {
		build.VPANDN(a, w.or(b, c), result)
		return result
	}
	w.move(a, result)
	build.VPTERNLOGD(operand.U8(inputA&^(inputB|inputC)), c, b, result)
	return result
}

// zeroLanes returns a bit for each lane, set where v is 0.
func (w width) zeroLanes(v vector) reg.Register {
	lanes := build.GP32()
	if w == avx512 {
		mask := build.K()
		build.VPTESTNMW(v, v, mask)
		build.KMOVD(mask, lanes)
		return lanes
	}
	words, bytes := w.apply(build.VPCMPEQW, w.constant(0), v), build.XMM()
	build.VEXTRACTI128(operand.U8(1), words, bytes)
	build.VPACKSSWB(bytes, words.AsX(), bytes)
	build.VPMOVMSKB(bytes, lanes)
	return lanes
}

// loadPieces fills a vector with 128-bit pieces that lie stride bytes apart.
func (w width) loadPieces(first operand.Mem, stride int) vector {
	result := w.register()
	if w == avx2 {
		build.VBROADCASTI128(first, result)
		build.VINSERTI128(operand.U8(1), first.Offset(stride), result, result)
		return result
	}
	build.VBROADCASTI32X4(first, result)
	for piece := 1; piece < 4; piece++ {
		build.VINSERTI32X4(operand.U8(piece), first.Offset(piece*stride), result, result)
	}
	return result
}

// storePieces is the inverse of loadPieces.
func (w width) storePieces(v vector, first operand.Mem, stride int) {
	build.VMOVDQU(v.AsX(), first)
	if w == avx2 {
		build.VEXTRACTI128(operand.U8(1), v, first.Offset(stride))
		return
	}
	for piece := 1; piece < 4; piece++ {
		build.VEXTRACTI32X4(operand.U8(piece), v, first.Offset(piece*stride))
	}
}

// transpose transposes the 8×8 matrix in each piece, by three perfect shuffles.
func (w width) transpose(rows [8]vector) [8]vector {
	for range 3 {
		var shuffled [8]vector
		for i := range 4 {
			shuffled[2*i] = w.apply(build.VPUNPCKLWD, rows[i], rows[i+4])
			shuffled[2*i+1] = w.apply(build.VPUNPCKHWD, rows[i], rows[i+4])
		}
		rows = shuffled
	}
	return rows
}

// A cursor is an address that moves by step bytes at each turn of a loop.
type cursor struct {
	reg.Register
	step int
}

func cursorAt(start operand.Mem, step int) cursor {
	address := build.GP64()
	build.LEAQ(start, address)
	return cursor{address, step}
}

// repeat emits a loop that runs body the given number of times.
func repeat(label string, times int, body func(), cursors ...cursor) {
	left := build.GP32()
	build.MOVL(operand.U32(times), left)
	build.Label(label)
	body()
	for _, c := range cursors {
		build.ADDQ(operand.I32(c.step), c.Register)
	}
	build.DECL(left)
	build.JNZ(operand.LabelRef(label))
}

func (w width) String() string { return map[width]string{avx2: "AVX2", avx512: "AVX512"}[w] }
