package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// tagBytes is the room under a key for the lines that it carries along.
const tagBytes = 3

// sortRest has a vector for each line of a band, with the keys of the three
// bands side by side. It reads the rows that are placed like the others, since
// they sort into the places that they have.
func sortRest() {
	TEXT("sortRestAVX2", NOSPLIT, "func(candidate, lines *byte, first uint8) bool")
	candidate := Argument("candidate")
	lines := sort3(readKeys(candidate, Argument("lines")))
	bands := lines[0]
	for i := 1; i < tagBytes; i++ {
		bands = Y(VPBLENDVB, Y(VMOVDQU, Mask(func(lane int) bool { return lane%8 == i })), lines[i], bands)
	}
	nextBands := Y(VPERMQ, Imm(0b10_00_10_01), bands)
	sure := Y(VPAND, Y(VPAND, apart(lines[0], lines[1]), apart(lines[1], lines[2])), apart(bands, nextBands))
	CMPL(R(VPMOVMSKB, sure).As32(), I8(-1))
	JNE(LabelRef("done"))

	sorted := sort3([3]reg.VecVirtual{bands, nextBands, Y(VPERMQ, Imm(0b10), bands)})
	tags := X(VPUNPCKLQDQ, sorted[2].AsX(), X(VPUNPCKLDQ, sorted[1].AsX(), sorted[0].AsX()))
	VPADDB(X(VPBROADCASTB, NewParamAddr("first", 16)), tags, tags)
	VMOVDQU(X(VPSHUFB, Shuffle(0, 1, 2, 4, 5, 6, 8, 9, 10), tags), candidate.Offset(LayoutRows))
	Label("done")
	ReturnZeroFlag(ReturnIndex(0))
}

// readKeys packs each line as the candidate would write it, above its number in
// every tag. The fourth key of a vector repeats the second.
func readKeys(candidate, lines Mem) (keys [3]reg.VecVirtual) {
	labels, columns := Y(VBROADCASTI128, candidate.Offset(LayoutLabels)), Y(VBROADCASTI128, candidate.Offset(LayoutColumns))
	backwards := Table(Zero, Zero, Zero, Zero, Zero, Zero, Zero, 8, 7, 6, 5, 4, 3, 2, 1, 0)
	unusedLanes := Table(Zero, Zero, Zero, Zero, Zero, Zero, Zero, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	sources := Y(VPOR, unusedLanes, Y(VPSHUFB, backwards, columns))
	pack := func(twoLines reg.VecVirtual) reg.VecVirtual {
		placeValues := Bytes(func(i int) int { return 1 << (i % 2 * 4) })
		return Y(VPMADDUBSW, placeValues, Y(VPSHUFB, Y(VPSHUFB, sources, twoLines), labels))
	}
	for i := range keys {
		inBand := func(band int) Mem { return lines.Offset((3*band + i) * LineSize) }
		outer, middle := Y(VINSERTI128, Imm(1), inBand(2), Y(VBROADCASTI128, inBand(0))), Y(VBROADCASTI128, inBand(1))
		tags := Bytes(func(lane int) int {
			line := 3*[]int{0, 1, 2, 1}[lane/8] + i
			return []int{line, line, line, 0, 0, 0, 0, keyExponent}[lane%8]
		})
		keys[i] = Y(VPOR, tags, Y(VPACKUSWB, pack(middle), pack(outer)))
	}
	return keys
}

func sort3(keys [3]reg.VecVirtual) [3]reg.VecVirtual {
	for _, i := range []int{0, 1, 0} {
		keys[i], keys[i+1] = Y(VMINPD, keys[i], keys[i+1]), Y(VMAXPD, keys[i], keys[i+1])
	}
	return keys
}

// apart marks the pairs of keys that differ before any cell that is fresh in both.
func apart(a, b reg.VecVirtual) reg.VecVirtual {
	both := Y(VPAND, a, b)
	thirdBits := Bytes(func(i int) int { return []int{0, 0, 0, 0x44, 0x44, 0x44, 0x44, 0x04}[i%8] })
	freshInBoth := Y(VPAND, thirdBits, Y(VPAND, both, Y(VPSRLQ, Imm(1), both)))
	return Y(VPCMPGTQ, Y(VPOR, Mask(func(i int) bool { return i%8 < tagBytes }), freshInBoth), Y(VPXOR, a, b))
}
