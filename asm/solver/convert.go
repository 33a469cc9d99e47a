package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pieceStarts cover the 81 cells in pieces of 16. The last two overlap.
var pieceStarts = []int{0, 16, 32, 48, 64, 65}

// table loads up to 16 bytes from a constant of the given name.
func table(name string, entries ...byte) vector {
	var padded [16]byte
	copy(padded[:], entries)
	result := build.XMM()
	build.VMOVDQU(build.ConstData(name, operand.String(padded[:])), result)
	return result
}

// applyToPiece returns left op right, for vectors of 16 bytes.
func applyToPiece(op instruction, left vector, right operand.Op) vector {
	result := build.XMM()
	op(right, left, result)
	return result
}

// beginConversion starts a function of candidates and a grid, and returns their addresses.
func beginConversion(name string) (cells, grid operand.Mem) {
	build.TEXT(name, build.NOSPLIT, "func(cells *[81]uint16, grid *[81]uint8)")
	address := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	return operand.Mem{Base: address("cells")}, operand.Mem{Base: address("grid")}
}

// emitLoad looks up the two bytes of each clue's candidates.
func emitLoad() {
	cells, grid := beginConversion("loadAVX2")
	low := table("lowCandidates", 0xff, 1, 2, 4, 8, 16, 32, 64, 128)
	high := table("highCandidates", 1, 0, 0, 0, 0, 0, 0, 0, 0, 1)
	tooLarge := table("tooLarge", slices.Repeat([]byte{10}, 16)...)
	for _, start := range pieceStarts {
		clues := applyToPiece(build.VPMINUB, tooLarge, grid.Offset(start))
		lows, highs := applyToPiece(build.VPSHUFB, low, clues), applyToPiece(build.VPSHUFB, high, clues)
		build.VMOVDQU(applyToPiece(build.VPUNPCKLBW, lows, highs), cells.Offset(2*start))
		build.VMOVDQU(applyToPiece(build.VPUNPCKHBW, lows, highs), cells.Offset(2*start+16))
	}
	build.RET()
}

// emitStore hashes each cell's one candidate to four bits, and looks those up.
func emitStore() {
	// Any four neighbouring bits of a de Bruijn sequence tell how far it was shifted.
	const deBruijn uint16 = 0x0f65
	var digits [16]byte
	for bit := range 9 {
		digits[deBruijn<<bit>>12] = byte(bit + 1)
	}
	cells, grid := beginConversion("storeAVX2")
	digitOf, multiplier := table("digitOfHash", digits[:]...), avx2.constant(deBruijn)
	for _, start := range pieceStarts {
		hashes, upper := avx2.apply(build.VPMULLW, multiplier, cells.Offset(2*start)), build.XMM()
		build.VPSRLW(operand.U8(12), hashes, hashes)
		build.VEXTRACTI128(operand.U8(1), hashes, upper)
		build.VPACKUSWB(upper, hashes.AsX(), upper)
		build.VMOVDQU(applyToPiece(build.VPSHUFB, digitOf, upper), grid.Offset(start))
	}
	build.VZEROUPPER()
	build.RET()
}
