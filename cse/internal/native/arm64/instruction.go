package arm64

// This file selects the NEON instructions for each operation.

import (
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// temporary is the vector register that the allocator does not get.
const temporary = 31

// number returns the processor's number for a register. The allocator's last eight
// are v8 to v15, which a function must preserve.
func number(o machine.Operand) uint32 {
	switch r := uint32(o.Index()); {
	case r < 8:
		return r
	case r < 23:
		return r + 8
	default:
		return r - 15
	}
}

// A pair has the scalar and the vector form of an instruction on float32.
type pair [2]uint32

var arithmetic = [prim.OpCount]pair{
	prim.Add: {0x1e202800, 0x4e20d400}, prim.Sub: {0x1e203800, 0x4ea0d400},
	prim.Mul: {0x1e200800, 0x6e20dc00}, prim.Div: {0x1e201800, 0x6e20fc00},
	prim.Sqrt: {0x1e21c000, 0x6ea1f800},
}

// conversions has fcvt for a scalar, and fcvtl or fcvtn for a vector.
var conversions = [prim.OpCount]pair{prim.Widen: {0x1e22c000, 0x0e617800}, prim.Narrow: {0x1e624000, 0x0e616800}}

var roundings = [...]pair{
	prim.ToEven: {0x1e244000, 0x4e218800}, prim.Down: {0x1e254000, 0x4e219800},
	prim.Up: {0x1e24c000, 0x4ea18800}, prim.ToZero: {0x1e25c000, 0x4ea19800},
}

// Instructions on whole vectors of bits.
const (
	and           = 0x4e201c00
	andNot        = 0x4e601c00
	orBits        = 0x4ea01c00
	xor           = 0x6e201c00
	not           = 0x6e205800
	selectByDst   = 0x6e601c00 // bsl
	insertIfTrue  = 0x6ea01c00 // bit
	insertIfFalse = 0x6ee01c00 // bif
)

var logical = [prim.OpCount]uint32{
	prim.And: and, prim.Or: orBits, prim.Xor: xor, prim.AndNot: andNot,
	prim.MaskAnd: and, prim.MaskOr: orBits, prim.MaskNot: not,
}

// Instructions on lanes of 32 bits.
const (
	intAdd     = 0x4ea08400
	intSub     = 0x6ea08400
	isNegative = 0x4ea0a800 // cmlt #0
	greater    = 0x6ea0e400
	notLess    = 0x6e20e400
	equal      = 0x4e20e400
	negate     = 0x6ea0f800
	zip        = 0x4e803800 // zip1
	maxOfPairs = 0x6ea0a400 // umaxp
)

// wideLanes turns an instruction on 32 bits into one on 64.
const wideLanes = 1 << 22

var comparisons = [prim.OpCount]uint32{prim.Less: greater, prim.LessEqual: notLess, prim.Equal: equal}

// sized returns an instruction on the kernel's format.
func (e *encoder) sized(op uint32) uint32 { return op | uint32(e.format.Size()/8)*wideLanes }

func (e *encoder) instruction(in *machine.Instruction) {
	d, a, b := number(in.Dst), number(in.Src[0]), number(in.Src[1])
	form, width := min(in.Spread, 1), uint32(e.format.Width())
	const shiftLeft, shiftRight = 0x4f005400, 0x6f000400
	switch in.Op {
	case machine.Move:
		e.move(in.Dst, in.Src[0], in.Spread)
	case prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Sqrt:
		e.three(e.sized(arithmetic[in.Op][form]), d, a, b)
	case prim.FMA:
		e.fma(in)
	case prim.Round:
		e.three(e.sized(roundings[in.Imm][form]), d, a, 0)
	case prim.Min: // fmin treats NaN and zeros otherwise
		e.three(e.sized(greater), temporary, b, a)
		e.choose(d, temporary, a, b)
	case prim.Max:
		e.three(e.sized(greater), temporary, a, b)
		e.choose(d, temporary, a, b)
	case prim.IntAdd:
		e.three(e.sized(intAdd), d, a, b)
	case prim.IntSub:
		e.three(e.sized(intSub), d, a, b)
	case prim.ShiftLeft:
		e.three(shiftLeft, d, a, width+uint32(in.Imm))
	case prim.ShiftRight:
		e.three(shiftRight, d, a, 2*width-uint32(in.Imm))
	case prim.BitSet:
		e.three(shiftLeft, d, a, 2*width-1-uint32(in.Imm))
		e.three(e.sized(isNegative), d, d, 0)
	case prim.Less, prim.LessEqual, prim.Equal:
		if e.three(e.sized(comparisons[in.Op]), d, b, a); in.Imm == prim.Negated {
			e.three(not, d, d, 0)
		}
	case prim.Select:
		if in.Src[1].InMemory() { // the result of a routine
			b = temporary
			e.access(vectorStore(machine.SizeOf(e.format, in.Spread)).load(), b, in.Src[1])
		}
		e.choose(d, a, b, number(in.Src[2]))
	case prim.Broadcast:
		const duplicate = 0x4e000400
		e.three(duplicate, d, a, uint32(e.format.Size()))
	case prim.Join:
		e.three(zip|uint32(e.format.Size()<<in.Spread/16)*wideLanes, d, a, b)
	case prim.Lane:
		const duplicate = 0x5e000400
		e.three(duplicate, d, a, uint32(2*in.Imm+1)*uint32(e.format.Size()))
	case prim.Widen, prim.Narrow:
		e.three(conversions[in.Op][form], d, a, 0)
	case prim.Call:
		e.callRoutine(in.Imm)
	default:
		e.three(logical[in.Op], d, a, b)
	}
}

// choose sets d to yes where the mask holds, and to no elsewhere. D is one of the three.
func (e *encoder) choose(d, mask, yes, no uint32) {
	switch d {
	case mask:
		e.three(selectByDst, d, yes, no)
	case yes:
		e.three(insertIfFalse, d, no, mask)
	default:
		e.three(insertIfTrue, d, yes, mask)
	}
}

func (e *encoder) fma(in *machine.Instruction) {
	d, x, y, addend := number(in.Dst), number(in.Src[0]), number(in.Src[1]), number(in.Src[2])
	negateAddend, negateProduct := uint32(in.Imm&prim.NegateAddend), uint32(in.Imm/prim.NegateProduct)
	if in.Spread == 0 { // fmadd, fmsub, fnmadd or fnmsub
		e.three(e.sized(0x1f000000)|negateAddend<<21|(negateAddend^negateProduct)<<15|addend<<10, d, x, y)
		return
	}
	accumulate := e.sized(0x4e20cc00) | negateProduct<<23 // fmla or fmls
	switch {
	case negateAddend == 0:
		e.three(accumulate, d, x, y)
	case d != x && d != y:
		e.three(e.sized(negate), d, addend, 0)
		e.three(accumulate, d, x, y)
	default:
		e.three(e.sized(negate), temporary, addend, 0)
		e.three(accumulate, temporary, x, y)
		e.three(orBits, d, temporary, temporary)
	}
}

// testMask makes scratch zero unless the mask holds in some lane that is in use.
func (e *encoder) testMask(in *machine.Instruction) {
	const moveWord, moveDouble = 0x1e260000, 0x9e660000 // fmov
	switch mask := number(in.Src[0]); machine.SizeOf(e.format, in.Spread) {
	case 4:
		e.three(moveWord, scratch, mask, 0)
	case 8:
		e.three(moveDouble, scratch, mask, 0)
	default:
		e.three(maxOfPairs, temporary, mask, mask)
		e.three(moveDouble, scratch, temporary, 0)
	}
}

func (e *encoder) move(to, from machine.Operand, spread prim.Spread) {
	size := machine.SizeOf(e.format, spread)
	if e.kernel.MovesNarrow(to, from) {
		size /= 2
	}
	switch store := vectorStore(size); {
	case to.InMemory():
		e.access(store, number(from), to)
	case from.InMemory():
		e.access(store.load(), number(to), from)
	default:
		e.three(orBits, number(to), number(from), number(from))
	}
}
