package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// Where the fields of linePairs, a ranker and an opening are.
const (
	pairsRanks    = 18 * LineSize
	rankerFalls   = 0
	rankerSplits  = 512 * 2
	openingUnused = 4
	openingFirst  = 8
	openingCount  = 10
	openingSize   = 12
)

// describePairs works on a band of rows in the low halves of its vectors, and on
// a stack of columns in the high halves.
func describePairs() {
	TEXT("describePairsAVX2", NOSPLIT, "func(pairs, lines, ranker *byte)")
	pairs, lines, ranker := Argument("pairs"), Argument("lines"), Argument("ranker")
	ranks := Mem{Base: Address(pairs.Offset(pairsRanks))}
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

// seed records a trial for every layout, with its opening for a parent and its
// order for a line, and then writes the winners.
func seed() {
	TEXT("seedAVX2", NOSPLIT, "func(step, openings *byte, openingCount int, places, best, orders *byte) (count int)")
	step, orders := Argument("step"), Argument("orders")
	end, smallest := tryOpenings(step, orders)
	seed, count := Follow(step.Offset(stepSpare)), GP64()
	XORL(count.As32(), count.As32())
	eachWinner(Follow(step.Offset(stepTrials)), end, smallest, func(trial Mem) {
		opening, order := Indexed(Argument("openings"), R(MOVL, trial.Offset(trialParent))), Indexed(orders, R(MOVL, trial.Offset(trialLine)))
		VMOVDQU(X(VMOVDQU, order), seed.Offset(LayoutColumns))
		VMOVDQU(X(VPSHUFB, placesByDigit(opening), X(VMOVDQU, order.Offset(LineSize))), seed.Offset(LayoutLabels))
		VMOVDQU(X(VPINSRD, Imm(3), opening.Offset(openingUnused), X(VMOVD, opening)), seed.Offset(LayoutRows))
		ADDQ(Imm(candidateSize), seed.Base)
		INCQ(count)
	})
	Store(count, Return("count"))
	RET()
}

// tryOpenings returns the end of the trials, and their smallest third row.
func tryOpenings(step, orders Mem) (end reg.Register, smallest reg.GPVirtual) {
	trial, offset, openingsLeft := Follow(step.Offset(stepTrials)), GP64(), Load(Param("openingCount"), GP64())
	XORL(offset.As32(), offset.As32())
	smallest = GP64()
	MOVQ(I32(-1), smallest)

	Label("nextOpening")
	opening := Indexed(Argument("openings"), offset)
	third := lineAt(Follow(step.Offset(stepLines)), R(MOVBLZX, opening.Offset(2)))
	images := X(VPSHUFB, third, placesByDigit(opening))
	chosen := Mem{Base: Address(Argument("best").Idx(R(MOVWLZX, opening.Offset(openingFirst)), 2))}
	ordersLeft := R(MOVBLZX, opening.Offset(openingCount))

	Label("nextOrder")
	order := R(MOVWLZX, chosen)
	SHLL(Imm(5), order.As32()) // times the size of a columnOrder
	row := GP64()
	VMOVQ(X(VPSHUFB, X(VPSHUFB, Indexed(orders, order), images), X(VMOVDQU, Indexed(orders, order).Offset(LineSize))), row)
	BSWAPQ(row)
	CMPQ(row, smallest)
	CMOVQCS(row, smallest)
	MOVQ(row, trial.Offset(trialKey))
	MOVL(offset.As32(), trial.Offset(trialParent))
	MOVL(order.As32(), trial.Offset(trialLine))
	ADDQ(Imm(trialSize), trial.Base)
	ADDQ(Imm(2), chosen.Base)
	DECL(ordersLeft.As32())
	JNZ(LabelRef("nextOrder"))

	ADDQ(Imm(openingSize), offset)
	DECQ(openingsLeft)
	JNZ(LabelRef("nextOpening"))
	return trial.Base, smallest
}

// placesByDigit returns a shuffle from each digit to its column in an opening's top line.
func placesByDigit(opening Mem) reg.VecVirtual {
	places := X(VMOVDQU, lineAt(Argument("places"), R(MOVBLZX, opening)))
	return X(VPOR, Table(Zero, Zero, 0, 0, 0, 0, 0, 0, 0, 0, 0), X(VPSLLDQ, Imm(1), places))
}
