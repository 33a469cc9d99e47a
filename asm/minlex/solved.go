package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// Where the ranks are in linePairs, where the two parts of a ranker are, and
// the size of a columnOrder.
const (
	pairsRanks      = 18 * LineSize
	rankerFalls     = 0
	rankerSplits    = 512 * 2
	columnOrderSize = 32
)

// describePairs works on a band of rows in the low halves of its vectors, and on
// a stack of columns in the high halves.
func describePairs() {
	TEXT("describePairsAVX2", NOSPLIT, "func(pairs, lines, ranker *byte)")
	pairs, lines, ranker := Argument("pairs"), Argument("lines"), Argument("ranker")
	ranks := Mem{Base: address(pairs.Offset(pairsRanks))}
	stackOf := Y(VMOVDQU, Shuffle(0, 0, 0, 1, 1, 1, 2, 2, 2))
	lookUp := func(mask reg.GPVirtual, table int) (low, high Mem) {
		ANDL(U32(0x01ff01ff), mask.As32())
		first := R(MOVWLZX, mask.As16())
		SHRL(Imm(16), mask.As32())
		return ranker.Idx(first, 2).Offset(table), ranker.Idx(mask, 2).Offset(table)
	}
	storeSum := func(a, b, to Mem) {
		sum := R(MOVWLZX, a)
		ADDW(b, sum.As16())
		MOVW(sum.As16(), to)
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
			images, sources := Y(VPSHUFB, digits[next], places[i]), Y(VPSHUFB, digits[i], places[next])
			falls := Y(VPCMPGTB, Y(VPSHUFB, Shuffle(1, 2, 0, 4, 5, 3, 7, 8, 6), images), images)
			fromNext := Y(VPCMPEQB, Shuffle(1, 1, 1, 2, 2, 2, 0, 0, 0), Y(VPSHUFB, sources, stackOf))
			rowFalls, columnFalls := lookUp(R(VPMOVMSKB, falls), rankerFalls)
			rowSplit, columnSplit := lookUp(R(VPMOVMSKB, fromNext), rankerSplits)
			storeSum(rowFalls, rowSplit, ranks.Offset(2*i))
			storeSum(columnFalls, columnSplit, ranks.Offset(2*(9+i)))
		}
		ADDQ(Imm(3*2), ranks.Base)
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

// seed has no branch but its loop. It always writes a candidate, but goes back
// to the first place if the row is a new smallest, and moves on only if it is no
// greater.
func seed() {
	TEXT("seedAVX2", NOSPLIT, "func(seeds *byte, kept int, smallest uint64, chosen *uint16, chosenCount int, "+
		"orders, places, third, opener *byte) (count int, row uint64)")
	seeds, chosen, orders := Argument("seeds"), Argument("chosen"), Argument("orders")
	left, smallest, kept := Load(Param("chosenCount"), GP64()), Load(Param("smallest"), GP64()), Load(Param("kept"), GP64())
	byDigit := X(VPOR, Table(Zero, Zero, 0, 0, 0, 0, 0, 0, 0, 0, 0), X(VPSLLDQ, Imm(1), X(VMOVDQU, Argument("places"))))
	images, history := X(VPSHUFB, Argument("third"), byDigit), X(VMOVDQU, Argument("opener").Offset(LayoutRows))
	none := GP64()
	XORL(none.As32(), none.As32())

	Label("nextOrder")
	order := Mem{Base: R(MOVWLZX, chosen)}
	IMUL3Q(Imm(columnOrderSize), order.Base, order.Base)
	columns, labels := X(VMOVDQU, Indexed(orders, order.Base)), X(VMOVDQU, Indexed(orders, order.Base).Offset(LineSize))
	row := GP64()
	VMOVQ(X(VPSHUFB, X(VPSHUFB, columns, images), labels), row)
	BSWAPQ(row)
	CMPQ(smallest, row)
	CMOVQHI(none, kept)
	CMOVQCC(row, smallest)
	offset := address(Mem{Base: kept, Index: kept, Scale: 2})
	SBBQ(I8(-1), kept)   // adds 1 unless the row is greater
	SHLQ(Imm(4), offset) // three lines make a candidate
	next := Indexed(seeds, offset)
	VMOVDQU(columns, next.Offset(LayoutColumns))
	VMOVDQU(X(VPSHUFB, byDigit, labels), next.Offset(LayoutLabels))
	VMOVDQU(history, next.Offset(LayoutRows))
	ADDQ(Imm(2), chosen.Base)
	DECQ(left)
	JNZ(LabelRef("nextOrder"))

	Store(kept, Return("count"))
	Store(smallest, Return("row"))
	RET()
}
