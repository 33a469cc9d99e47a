package x86

// This file selects the x86 instructions for each operation.

import (
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// Opcodes that have a form for each format, both scalar and packed.
var arithmeticCodes = [prim.OpCount]byte{
	prim.Add: 0x58, prim.Sub: 0x5c, prim.Mul: 0x59, prim.Div: 0x5e, prim.Min: 0x5d, prim.Max: 0x5f,
}

// Opcodes that are packed only, for float64 and for float32.
var packedCodes = [prim.OpCount][2]byte{
	prim.And: {0x54, 0x54}, prim.AndNot: {0x55, 0x55}, prim.Or: {0x56, 0x56}, prim.Xor: {0x57, 0x57},
	prim.MaskAnd: {0x54, 0x54}, prim.MaskOr: {0x56, 0x56}, prim.IntAdd: {0xd4, 0xfe}, prim.IntSub: {0xfb, 0xfa},
}

// predicates has the quiet predicate of each comparison, as it is and with its operands swapped.
var predicates = [prim.OpCount][2]byte{prim.Less: {0x11, 0x1e}, prim.LessEqual: {0x12, 0x1d}, prim.Equal: {0, 0}}

const negatePredicate = 4

// convert is the opcode that converts from the format of its prefix to the other.
const convert = 0x5a

// A shape is how much of its registers and of memory an instruction uses.
type shape struct {
	size   int  // of the registers, in bytes
	scalar bool // it works on the first lane alone
	// partial means that it is packed, although only the first lane matters.
	partial bool
	memory  int // the bytes that it moves, if the above do not tell
}

// natural returns the shape of an instruction that has a scalar form.
func (e *encoder) natural(s prim.Spread) shape {
	return shape{size: max(machine.SizeOf(e.format, s), 16), scalar: s == 0}
}

// packed returns the shape of an instruction that has no scalar form.
func (e *encoder) packed(s prim.Spread) shape {
	return shape{size: e.natural(s).size, partial: s == 0}
}

// isDouble is 1 for float64, and 0 for float32.
func (e *encoder) isDouble() byte { return byte(e.format.Size() / 8) }

// floating returns an opcode whose prefix tells the format and whether it is scalar.
func (e *encoder) floating(code byte, s shape) opcode {
	op := opcode{prefix: noPrefix + e.isDouble(), table: table0F, code: code, evexW: e.isDouble()}
	if s.scalar {
		op.prefix = prefixF3 + e.isDouble()
	}
	return op
}

// with66 returns an opcode that has the prefix 66 in both formats.
func (e *encoder) with66(table, code byte) opcode {
	return opcode{prefix: prefix66, table: table, code: code, evexW: e.isDouble()}
}

// pick returns the first code for float64, and the second for float32.
func (e *encoder) pick(double, single byte) byte { return [2]byte{double, single}[e.format] }

// vector writes an instruction in the shorter of the encodings that can express it.
func (e *encoder) vector(op opcode, s shape, reg, second int, p place) {
	scale := e.scale(s, p)
	if s.size == 64 || p.broadcast || max(reg, second, int(p.register)) >= 16 ||
		e.avx512 && p.memory && !p.isShort(1) && p.isShort(scale) {
		e.evex(op, s.size, reg, second, p, scale, 0)
	} else {
		e.vex(op, s.size, reg, second, p)
	}
}

// scale returns the number of bytes that an instruction reads from memory.
func (e *encoder) scale(s shape, p place) int32 {
	if s.memory > 0 {
		return int32(s.memory)
	} else if s.scalar || p.broadcast {
		return int32(e.format.Size())
	}
	return int32(s.size)
}

func (e *encoder) instruction(in *machine.Instruction) {
	a, b := in.Src[0], in.Src[1]
	dst := number(in.Dst)
	if in.Op != prim.FMA && a.InMemory() && in.Op.Commutes() {
		a, b = b, a
	}
	switch s := e.natural(in.Spread); in.Op {
	case machine.Move:
		if !e.kernel.MovesNarrow(in.Dst, a) {
			e.move(in.Dst, a, s)
		} else if a.InMemory() {
			e.moveNarrow(vectorLoad, in.Dst, a, in.Spread)
		} else {
			e.moveNarrow(vectorStore, a, in.Dst, in.Spread)
		}
	case prim.Narrow:
		e.unary(e.floating(convert, s), s, dst, a)
	case prim.Widen:
		op := opcode{table: table0F, code: convert}
		if s.scalar {
			op.prefix = prefixF3
		}
		e.unary(op, s, dst, a)
	case prim.FMA:
		e.fma(in, s)
	case prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Min, prim.Max:
		e.vector(e.floating(arithmeticCodes[in.Op], s), s, dst, number(a), e.place(b, s))
	case prim.Sqrt:
		e.unary(e.floating(0x51, s), s, dst, a)
	case prim.Round:
		const noInexact = 8
		code := 0x08 + e.isDouble()
		if s.scalar {
			code += 2
		}
		e.unary(e.with66(table0F3A, code), s, dst, a)
		e.bytes(byte(in.Imm) | noInexact)
	case prim.Less, prim.LessEqual, prim.Equal:
		e.comparison(in, s)
	case prim.Broadcast:
		e.broadcast(e.format, dst, e.place(a, shape{scalar: true}), s.size)
	case prim.Join:
		e.join(in, s)
	case prim.Shuffle:
		e.shuffle(in, s)
	case prim.Slide:
		e.evex(e.with66(table0F3A, 0x03), s.size, dst, number(b), direct(number(a)), 1, 0) // valign
		e.bytes(byte(in.Imm))
	case prim.Lane:
		e.lane(in)
	case prim.Call:
		e.callRoutine(in.Imm)
	default:
		e.bitwise(in, a, b, e.packed(in.Spread))
	}
}

// unary writes an instruction of one operand. Its scalar form keeps the other lanes
// of a second register. That is the operand again, which adds no dependence.
func (e *encoder) unary(op opcode, s shape, dst int, a machine.Operand) {
	second := 0
	if s.scalar {
		second = number(a)
	}
	e.vector(op, s, dst, second, direct(number(a)))
}

// fma picks among the forms 132, 213 and 231. The digits say which of the
// destination, the second register and the last place are the factors and the addend.
func (e *encoder) fma(in *machine.Instruction, s shape) {
	x, y, addend := in.Src[0], in.Src[1], in.Src[2]
	if x.InMemory() || y == in.Dst {
		x, y = y, x
	}
	var code byte
	var second, last machine.Operand
	switch {
	case x != in.Dst:
		code, second, last = 0xb8, x, y
	case y.InMemory():
		code, second, last = 0x98, addend, y
	default:
		code, second, last = 0xa8, y, addend
	}
	if code += 2 * byte(in.Imm); s.scalar { // the flags count vfmadd, vfmsub, vfnmadd, vfnmsub
		code++
	}
	op := e.with66(table0F38, code)
	op.vexW = op.evexW
	e.vector(op, s, number(in.Dst), number(second), e.place(last, s))
}

func (e *encoder) comparison(in *machine.Instruction, s shape) {
	a, b, predicate := in.Src[0], in.Src[1], predicates[in.Op][0]
	if a.InMemory() {
		a, b, predicate = b, a, predicates[in.Op][1]
	}
	if op, p := e.floating(0xc2, s), e.place(b, s); e.avx512 {
		e.evex(op, s.size, number(in.Dst), number(a), p, e.scale(s, p), 0)
	} else {
		e.vex(op, s.size, number(in.Dst), number(a), p)
	}
	e.bytes(predicate ^ byte(in.Imm)*negatePredicate)
}

// bitwise writes the operations on bits and on masks, which have no scalar forms.
func (e *encoder) bitwise(in *machine.Instruction, a, b machine.Operand, s shape) {
	const left, right = 6, 2 // the digits that extend the opcode of a shift
	dst := number(in.Dst)
	shift := func(direction, count int) {
		e.vector(e.with66(table0F, e.pick(0x73, 0x72)), s, direction, dst, direct(number(a)))
		e.bytes(byte(count))
	}
	switch {
	case e.avx512 && (in.Op.IsMask() || in.Op == prim.Select):
		e.withMaskRegisters(in, s)
	case in.Op == prim.Select:
		e.vex(e.with66(table0F3A, e.pick(0x4b, 0x4a)), s.size, dst, number(in.Src[2]), e.place(b, s)) // vblendv
		e.bytes(byte(number(a)) << 4)
	case in.Op == prim.ShiftLeft:
		shift(left, int(in.Imm))
	case in.Op == prim.ShiftRight:
		shift(right, int(in.Imm))
	case in.Op == prim.BitSet:
		shift(left, e.format.Width()-1-int(in.Imm))
	case in.Op == prim.MaskNot:
		e.vector(e.floating(packedCodes[prim.Xor][0], s), s, dst, number(a), e.constant(e.format.SignBit(), s))
	case in.Op == prim.IntAdd || in.Op == prim.IntSub:
		e.vector(e.with66(table0F, packedCodes[in.Op][e.format]), s, dst, number(a), e.place(b, s))
	case in.Op == prim.AndNot:
		a, b = b, a // x86 inverts its first operand
		fallthrough
	default:
		e.vector(e.floating(packedCodes[in.Op][0], s), s, dst, number(a), e.place(b, s))
	}
}

// maskOp returns the opcode of an instruction on 16-bit mask registers.
func maskOp(code byte) opcode { return opcode{table: table0F, code: code} }

func (e *encoder) withMaskRegisters(in *machine.Instruction, s shape) {
	dst, a, b := number(in.Dst), number(in.Src[0]), in.Src[1]
	switch in.Op {
	case prim.Select:
		p := e.place(b, s)
		e.evex(e.with66(table0F38, 0x65), s.size, dst, number(in.Src[2]), p, e.scale(s, p), a) // vblendm
	case prim.BitSet:
		p := e.constant(1<<in.Imm, s)
		e.evex(e.with66(table0F38, 0x27), s.size, dst, a, p, e.scale(s, p), 0) // vptestm
	case prim.MaskAnd:
		e.vex(maskOp(0x41), 32, dst, a, direct(number(b)))
	case prim.MaskOr:
		e.vex(maskOp(0x45), 32, dst, a, direct(number(b)))
	case prim.MaskNot:
		e.vex(maskOp(0x44), 16, dst, 0, direct(a))
	}
}

// testMask clears the zero flag if the mask holds in some lane that is in use.
func (e *encoder) testMask(in *machine.Instruction) {
	s, mask, lanes := e.packed(in.Spread), number(in.Src[0]), in.Spread.Lanes()
	switch {
	case e.avx512 && lanes == 8:
		e.vex(opcode{prefix: prefix66, table: table0F, code: 0x98}, 16, mask, 0, direct(mask)) // kortestb
		return
	case e.avx512 && lanes == 16:
		e.vex(maskOp(0x98), 16, mask, 0, direct(mask)) // kortestw
		return
	case e.avx512:
		e.vex(maskOp(0x93), 16, int(scratch), 0, direct(mask)) // kmovw
	default:
		e.vex(e.floating(0x50, s), s.size, int(scratch), 0, direct(mask)) // vmovmsk
	}
	e.bytes(0xa8, 1<<lanes-1) // test al, n
}

func (e *encoder) join(in *machine.Instruction, s shape) {
	dst, low, high := number(in.Dst), number(in.Src[0]), direct(number(in.Src[1]))
	switch e.format.Size() << in.Spread {
	case 8:
		e.vector(opcode{table: table0F, code: 0x14}, s, dst, low, high) // vunpcklps
	case 16:
		e.vector(opcode{prefix: prefix66, table: table0F, code: 0x14, evexW: 1}, s, dst, low, high) // vunpcklpd
	case 32:
		e.vector(opcode{prefix: prefix66, table: table0F3A, code: 0x18}, s, dst, low, high) // vinsertf128
		e.bytes(1)
	case 64:
		e.vector(opcode{prefix: prefix66, table: table0F3A, code: 0x1a, evexW: 1}, s, dst, low, high) // vinsertf64x4
		e.bytes(1)
	}
}

// shuffle writes vpermi2, which overwrites the indexes, or vpermt2, which overwrites the first source.
func (e *encoder) shuffle(in *machine.Instruction, s shape) {
	code, other := byte(0x77), in.Src[1]
	if in.Dst != in.Src[0] {
		code, other = 0x7f, in.Src[0]
	}
	e.evex(e.with66(table0F38, code), s.size, number(in.Dst), number(other), direct(number(in.Src[2])), 1, 0)
}

// lane brings a lane of a 16-byte vector to the front.
func (e *encoder) lane(in *machine.Instruction) {
	s := shape{size: 16}
	if in.Imm == 0 {
		e.move(in.Dst, in.Src[0], s)
		return
	}
	e.vector(opcode{prefix: prefix66, table: table0F3A, code: 0x04}, s, number(in.Dst), 0, direct(number(in.Src[0]))) // vpermilps
	e.bytes(e.pick(0xee, byte(in.Imm)))
}

// Opcodes of moves.
const (
	vectorLoad   = 0x10
	vectorStore  = 0x11
	vectorCopy   = 0x28
	vectorStream = 0x2b // a store that goes past the caches
)

func (e *encoder) move(to, from machine.Operand, s shape) {
	switch {
	case to == from:
	case to.Kind() == machine.MaskRegister:
		e.vex(maskOp(0x90), 16, number(to), 0, e.place(from, s))
	case from.Kind() == machine.MaskRegister:
		e.vex(maskOp(0x91), 16, number(from), 0, e.place(to, s))
	case to.InMemory():
		p := e.place(to, s)
		if to.Kind() == machine.Result {
			e.resultStores = append(e.resultStores, len(e.code))
		}
		e.vector(e.floating(vectorStore, s), s, number(from), 0, p)
	case from.Kind() == machine.Constant && !s.scalar:
		e.broadcast(e.format, number(to), e.place(from, shape{scalar: true}), s.size)
	case from.InMemory():
		e.vector(e.floating(vectorLoad, s), s, number(to), 0, e.place(from, s))
	default:
		s.scalar = false
		e.vector(e.floating(vectorCopy, s), s, number(to), 0, direct(number(from)))
	}
}

// broadcast loads one element into every lane.
func (e *encoder) broadcast(f prim.Format, dst int, p place, size int) {
	double := byte(f.Size() / 8)
	e.vector(opcode{prefix: prefix66, table: table0F38, code: 0x58 + double, evexW: double}, shape{size: size, memory: f.Size()}, dst, 0, p)
}

// moveNarrow moves float32 values between a caller's array and a register, in a kernel
// that computes in float64.
func (e *encoder) moveNarrow(code byte, register, memory machine.Operand, spread prim.Spread) {
	size := prim.Float32.Size() << spread
	op, s := opcode{table: table0F, code: code}, shape{size: max(size, 16), memory: size}
	if size == 4 {
		op.prefix = prefixF3
	} else if size == 8 {
		op.prefix, op.evexW = prefixF2, 1
	}
	e.vector(op, s, number(register), 0, e.place(memory, s))
}

// number returns the processor's number for a register.
func number(o machine.Operand) int {
	if o.Kind() == machine.MaskRegister {
		return o.Index() + 1
	}
	return o.Index()
}
