package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// The constants of sudoku/internal/minlex/key.go.
const (
	colourRounds = 3
	bandFactor   = 0x9e37
	mixFactor    = 0x6b43
)

// colourOrders holds the colours of each side in a vector of words, four to a band.
func colourOrders() {
	TEXT("colourOrdersAVX2", 0, "func(orders, lines, clueWeights *byte) (leastRow, leastColumn uint16, strict bool)")
	colours := AllocLocal(2 * 32)
	refine(colours, Argument("lines"))

	var positions [2]reg.VecVirtual
	equal := Y(VMOVDQU, Splat(0))
	for side, result := range []string{"leastRow", "leastColumn"} {
		lineRanks, bandColours := rankOfThree(Y(VMOVDQU, colours.Offset(32*side)), equal, func(v reg.VecVirtual) reg.VecVirtual {
			return Y(VPSHUFB, Shuffle(2, 3, 4, 5, 0, 1, Zero, Zero, 10, 11, 12, 13, 8, 9), v)
		})
		bandRanks, least := rankOfThree(bandColours, equal, func(v reg.VecVirtual) reg.VecVirtual {
			return Y(VPERMQ, Imm(0b11_00_10_01), v)
		})
		positions[side] = Y(VPABSW, Y(VPADDW, Y(VPADDW, lineRanks, bandRanks), Y(VPADDW, bandRanks, bandRanks)))
		Store(R(VMOVD, least.AsX()).As16(), Return(result))
	}
	slots := Y(VPERMQ, Imm(0b11_01_10_00), Y(VPACKUSWB, positions[1], positions[0]))
	VMOVDQU(invert(Y(VPSHUFB, Shuffle(0, 1, 2, 4, 5, 6, 8, 9, 10), slots)), Argument("orders"))
	VPTEST(Mask(func(i int) bool { return isLine(i / 2) }), equal)
	ReturnZeroFlag(Return("strict"))
}

func isLine(slot int) bool { return slot%4 < 3 && slot < 12 }

// rankOfThree compares each colour with the two that next brings round. It
// returns minus the count of lesser ones and the least of the three, and marks
// equal ones.
func rankOfThree(colours, equal reg.VecVirtual, next func(reg.VecVirtual) reg.VecVirtual) (ranks, least reg.VecVirtual) {
	second := next(colours)
	third := next(second)
	VPOR(Y(VPCMPEQW, colours, second), equal, equal)
	return Y(VPADDW, Y(VPCMPGTW, second, colours), Y(VPCMPGTW, third, colours)), Y(VPMINUW, third, Y(VPMINUW, second, colours))
}

// refine multiplies the colours by the matrix of the clues' weights, each round.
func refine(colours, lines Mem) {
	weights := Y(VPSHUFB, digitCounts(lines), Y(VBROADCASTI128, Argument("clueWeights")))
	toSlots := Y(VMOVDQU, Bytes(func(i int) int {
		if slot := i / 2; i%2 == 0 && isLine(slot) {
			return slot - slot/4
		}
		return Zero
	}))
	matrix := AllocLocal(18 * 32)
	Repeat("weighLine", 18*LineSize, LineSize, func(line reg.GPVirtual) {
		digits := Y(VPSHUFB, toSlots, Y(VBROADCASTI128, Indexed(lines, line)))
		VMOVDQU(Y(VPSHUFB, digits, weights), matrix.Idx(line, 2))
	})

	for side := range 2 {
		VMOVDQU(Y(VMOVDQU, words(1)), colours.Offset(32*side))
	}
	Repeat("nextRound", colourRounds, 1, func(reg.GPVirtual) {
		var sums [2]reg.VecVirtual
		for side := range sums {
			for i := range 9 {
				crossing := Y(VPBROADCASTW, colours.Offset(32*(1-side)+2*(i+i/3)))
				term := Y(VPMULLW, matrix.Offset(32*(9*(1-side)+i)), crossing)
				if i > 0 {
					VPADDW(sums[side], term, term)
				}
				sums[side] = term
			}
		}
		for side, sum := range sums {
			halves := Y(VPADDW, sum, Y(VPSHUFD, Imm(0b10_11_00_01), sum))
			bands := Y(VPADDW, halves, Y(VPSHUFB, Bytes(func(i int) int { return i%16 ^ 2 }), halves))
			band := Y(VPMULLW, words(bandFactor), scramble(bands))
			VMOVDQU(scramble(Y(VPADDW, sum, band)), colours.Offset(32*side))
		}
	})
}

// digitCounts returns how often each digit appears, in both halves. Lane 0 is 0.
func digitCounts(lines Mem) reg.VecVirtual {
	var rows [5]reg.VecVirtual
	for i := range rows {
		rows[i] = Y(VPAND, Mask(func(lane int) bool { return lane%16 < 9 && 2*i+lane/16 < 9 }), Y(VMOVDQU, lines.Offset(2*i*LineSize)))
	}
	zero := Y(VPXOR, rows[0], rows[0])
	totals := zero
	for pair := range 5 { // two digits share a byte, as no count is above 9
		tally := Y(VMOVDQU, Bytes(func(i int) int { return map[int]int{2*pair + 1: 0x01, 2*pair + 2: 0x10}[i%16] }))
		sum := Y(VPSHUFB, rows[0], tally)
		for _, row := range rows[1:] {
			VPADDB(Y(VPSHUFB, row, tally), sum, sum)
		}
		totals = Y(VPOR, totals, Y(VPSLLQ, Imm(uint64(8*pair)), Y(VPSADBW, zero, sum)))
	}
	totals = Y(VPADDB, totals, Y(VPSHUFD, Imm(0b01_00_11_10), totals))
	totals = Y(VPADDB, totals, Y(VPERMQ, Imm(0b01_00_11_10), totals))
	counts := Y(VPAND, Splat(15), Y(VPUNPCKLBW, Y(VPSRLW, Imm(4), totals), totals))
	return Y(VPSLLDQ, Imm(1), counts)
}

func words(value int) Mem { return Bytes(func(i int) int { return value >> (i % 2 * 8) }) }

func scramble(colours reg.VecVirtual) reg.VecVirtual {
	product := Y(VPMULLW, words(mixFactor), colours)
	return Y(VPXOR, Y(VPSRLW, Imm(1), product), Y(VPSRLW, Imm(8), product))
}
