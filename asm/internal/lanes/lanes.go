// Package lanes has what the generators of the byte-shuffling kernels share.
package lanes

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Zero, in the control of a byte shuffle, clears the lane.
const Zero = 0x80

// Where the fields of cells.Lines and cells.Layout are.
const (
	LineSize      = 16
	LinesClues    = 18 * LineSize
	LayoutColumns = 0
	LayoutLabels  = 16
	LayoutRows    = 32
)

var constants = map[[32]byte]operand.Mem{}

// Bytes returns a constant of 32 bytes, given the value of each.
func Bytes(lane func(i int) int) operand.Mem {
	var value [32]byte
	for i := range value {
		value[i] = byte(lane(i))
	}
	if _, ok := constants[value]; !ok {
		constants[value] = build.ConstData(fmt.Sprint("constant", len(constants)), operand.String(value[:]))
	}
	return constants[value]
}

// Splat returns a constant with value in every byte.
func Splat(value int) operand.Mem { return Bytes(func(int) int { return value }) }

// Mask returns a constant with all bits set in the chosen bytes.
func Mask(chosen func(i int) bool) operand.Mem {
	return Bytes(func(i int) int {
		if chosen(i) {
			return 0xff
		}
		return 0
	})
}

// Table returns a constant that starts with values and goes on with rest, in each half.
func Table(rest int, values ...int) operand.Mem {
	return Bytes(func(i int) int {
		if i%16 < len(values) {
			return values[i%16]
		}
		return rest
	})
}

// Shuffle returns a control that picks the given lanes and clears the rest.
func Shuffle(lanes ...int) operand.Mem { return Table(Zero, lanes...) }

// Argument loads a pointer argument, and returns what it points at.
func Argument(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name), build.GP64())}
}

// Follow loads a pointer, and returns what it points at.
func Follow(pointer operand.Mem) operand.Mem {
	target := build.GP64()
	build.MOVQ(pointer, target)
	return operand.Mem{Base: target}
}

// Address puts the address of memory in a new register, and leaves the flags alone.
func Address(of operand.Mem) reg.GPVirtual {
	result := build.GP64()
	build.LEAQ(of, result)
	return result
}

// Indexed returns the address that lies index bytes past base.
func Indexed(base operand.Mem, index reg.Register) operand.Mem { return base.Idx(index, 1) }

// X runs an instruction into a new 16-byte register.
func X(instruction any, sources ...operand.Op) reg.VecVirtual {
	return into(build.XMM(), instruction, sources)
}

// Y runs an instruction into a new 32-byte register.
func Y(instruction any, sources ...operand.Op) reg.VecVirtual {
	return into(build.YMM(), instruction, sources)
}

// R runs an instruction into a new general register, of which it writes the low 32 bits.
func R(instruction any, sources ...operand.Op) reg.GPVirtual {
	result := build.GP64()
	into(result.As32(), instruction, sources)
	return result
}

func into[Register reg.Register](result Register, instruction any, sources []operand.Op) Register {
	switch emit := instruction.(type) {
	case func(...operand.Op):
		emit(append(sources, result)...)
	case func(a, b operand.Op):
		emit(sources[0], result)
	case func(a, b, c operand.Op):
		emit(sources[0], sources[1], result)
	case func(a, b, c, d operand.Op):
		emit(sources[0], sources[1], sources[2], result)
	default:
		panic(fmt.Sprintf("%T is not an instruction", instruction))
	}
	return result
}

// Repeat emits a loop whose body sees a counter go from 0 to below end, by step.
func Repeat(name string, end, step int, body func(counter reg.GPVirtual)) {
	counter := build.GP64()
	build.XORL(counter.As32(), counter.As32())
	build.Label(name)
	body(counter)
	build.ADDQ(operand.U32(step), counter)
	build.CMPQ(counter, operand.U32(end))
	build.JB(operand.LabelRef(name))
}

// ReturnZeroFlag ends a kernel, with the zero flag as a boolean result.
func ReturnZeroFlag(result gotypes.Component) {
	flag := build.GP8()
	build.SETEQ(flag)
	build.Store(flag, result)
	build.VZEROUPPER()
	build.RET()
}
