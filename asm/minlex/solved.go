package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// Where the codes are in linePairs, and the size of a columnOrder.
const (
	pairsCodes      = 18 * LineSize
	codeSize        = 4
	columnOrderSize = 32
)

// describePairs works on a band of rows in the low halves of its vectors, and on
// a stack of columns in the high halves.
func describePairs() {
	TEXT("describePairsAVX2", NOSPLIT, "func(pairs, lines *byte)")
	pairs, lines := Argument("pairs"), Argument("lines")
	codes := Mem{Base: GP64()}
	LEAQ(pairs.Offset(pairsCodes), codes.Base)
	stackOf := Y(VMOVDQU, Shuffle(0, 0, 0, 1, 1, 1, 2, 2, 2))
	storeMask := func(lanes reg.VecVirtual, to Mem) {
		mask := R(VPMOVMSKB, lanes)
		ANDL(U32(0x01ff01ff), mask.As32())
		MOVW(mask.As16(), to)
		SHRL(Imm(16), mask.As32())
		MOVW(mask.As16(), to.Offset(9*codeSize))
	}

	Repeat("nextBand", 9*LineSize, 3*LineSize, func(band reg.GPVirtual) {
		var digits, places [3]reg.VecVirtual
		for i := range digits {
			line, place := Indexed(lines, band).Offset(i*LineSize), Indexed(pairs, band).Offset(i*LineSize)
			digits[i] = Y(VPSUBB, Splat(1), Y(VINSERTI128, Imm(1), line.Offset(9*LineSize), Y(VBROADCASTI128, line)))
			places[i] = invert(digits[i])
			VMOVDQU(places[i].AsX(), place)
			VEXTRACTI128(Imm(1), places[i], place.Offset(9*LineSize))
		}
		for i := range digits {
			next := (i + 1) % 3
			for way, p := range []reg.VecVirtual{Y(VPSHUFB, digits[next], places[i]), Y(VPSHUFB, digits[i], places[next])} {
				falls := Y(VPCMPGTB, Y(VPSHUFB, Shuffle(1, 2, 0, 4, 5, 3, 7, 8, 6), p), p)
				toNext := Y(VPCMPEQB, Shuffle(1, 1, 1, 2, 2, 2, 0, 0, 0), Y(VPSHUFB, p, stackOf))
				storeMask(falls, codes.Offset((18*way+i)*codeSize))
				storeMask(toNext, codes.Offset((18*(1-way)+i)*codeSize+2))
			}
		}
		ADDQ(Imm(3*codeSize), codes.Base)
	})
	VZEROUPPER()
	RET()
}

// invert needs no scatter. A shuffle composes permutations, and any permutation
// of nine things comes back to the start after 2,520 turns, so its 2,519th power
// is its inverse.
func invert(p reg.VecVirtual) reg.VecVirtual {
	powers, exponent := map[int]reg.VecVirtual{1: p}, 1
	for _, more := range []int{1, 2, 1, 2, 7, 2, 7, 16, 39, 78, 156, 312, 624, 1248, 23} {
		powers[exponent+more] = Y(VPSHUFB, powers[more], powers[exponent])
		exponent += more
	}
	return powers[2519]
}

func seed() {
	TEXT("seedAVX2", NOSPLIT, "func(seeds, next *byte, smallest uint64, chosen *uint16, chosenCount int, "+
		"orders, places, third *byte, rows, unused uint32) (count int, row uint64)")
	next, chosen, orders := Argument("next"), Argument("chosen"), Argument("orders")
	left, smallest := Load(Param("chosenCount"), GP64()), GP64()
	Load(Param("smallest"), smallest)
	byDigit := X(VPOR, Table(Zero, Zero, 0, 0, 0, 0, 0, 0, 0, 0, 0), X(VPSLLDQ, Imm(1), X(VMOVDQU, Argument("places"))))
	images := X(VPSHUFB, Argument("third"), byDigit)
	history := X(VPINSRD, Imm(3), Load(Param("unused"), GP32()), X(VMOVD, Load(Param("rows"), GP32())))

	Label("nextOrder")
	offset := R(MOVWLZX, chosen)
	IMUL3Q(Imm(columnOrderSize), offset, offset)
	columns, labels := X(VMOVDQU, Indexed(orders, offset)), X(VMOVDQU, Indexed(orders, offset).Offset(LineSize))
	row := X(VPSLLW, Imm(4), X(VPSHUFB, X(VPSHUFB, columns, images), labels))
	keepIfSmallest(packRow(row), smallest, next, NewParamAddr("seeds", 0), func() {
		VMOVDQU(columns, next.Offset(LayoutColumns))
		VMOVDQU(X(VPSHUFB, byDigit, labels), next.Offset(LayoutLabels))
		VMOVDQU(history, next.Offset(LayoutRows))
	})
	ADDQ(Imm(2), chosen.Base)
	DECQ(left)
	JNZ(LabelRef("nextOrder"))

	returnCount(next, NewParamAddr("seeds", 0))
	Store(smallest, Return("row"))
	RET()
}
