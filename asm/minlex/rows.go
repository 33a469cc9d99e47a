package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// keyExponent is the top byte of a key. AVX2 has no minimum of 64-bit integers,
// but with this they are ordinary floats, in the same order.
const keyExponent = 0x40

// packRow makes a key of the nine labels in each half: four bits each, the first highest.
func packRow(labels reg.VecVirtual) reg.VecVirtual {
	pairs := Y(VPMADDUBSW, Table(0, 16, 1, 16, 1, 16, 1, 16, 1, 16), labels)
	return Y(VPOR, Table(0, 0, 0, 0, 0, 0, 0, 0, keyExponent), Y(VPSHUFB, Shuffle(8, 6, 4, 2, 0), pairs))
}

// leastOfHalves returns the lesser of two keys.
func leastOfHalves(keys reg.VecVirtual) reg.GPVirtual {
	least := GP64()
	VMOVQ(X(VMINPD, X(VEXTRACTI128, Imm(1), keys), keys.AsX()), least)
	return least
}

func storeHalves(halves reg.VecVirtual, low, high Mem) {
	VMOVDQU(halves.AsX(), low)
	VEXTRACTI128(Imm(1), halves, high)
}

// lineAt returns the line with the given number.
func lineAt(lines Mem, number reg.GPVirtual) Mem {
	return lines.Idx(R(LEAL, Indexed(Mem{Base: number}, number)), LineSize/2)
}

// follow loads a pointer, and returns what it points at.
func follow(pointer Mem) Mem {
	target := GP64()
	MOVQ(pointer, target)
	return Mem{Base: target}
}

func address(of Mem) reg.GPVirtual {
	result := GP64()
	LEAQ(of, result)
	return result
}

// leastLines looks up the scores of the rows into one vector, and of the columns into another.
func leastLines() {
	TEXT("leastLinesAVX2", NOSPLIT, "func(codes *[18]uint16, scores *uint8) (lines uint32, least uint8)")
	codes, scores := Argument("codes"), Argument("scores")
	sides := [2]reg.VecVirtual{X(VMOVDQU, Splat(0xff)), X(VMOVDQU, Splat(0xff))}
	for line := range 18 {
		side := sides[line/9]
		VPINSRB(Imm(uint64(line%9)), Indexed(scores, R(MOVWLZX, codes.Offset(2*line))), side, side)
	}
	both := X(VPMINUB, sides[0], sides[1])
	least := X(VPHMINPOSUW, X(VPMINUB, X(VPSRLW, Imm(8), both), both))
	Store(R(VMOVD, least).As8(), Return("least"))
	VPBROADCASTB(least, least)
	rows, columns := R(VPMOVMSKB, X(VPCMPEQB, least, sides[0])), R(VPMOVMSKB, X(VPCMPEQB, least, sides[1]))
	SHLL(Imm(9), columns.As32())
	ORL(columns.As32(), rows.As32())
	Store(rows.As32(), Return("lines"))
	RET()
}
