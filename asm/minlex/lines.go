package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// lineAt returns the line with the given number.
func lineAt(lines Mem, number reg.GPVirtual) Mem {
	return lines.Idx(R(LEAL, Indexed(Mem{Base: number}, number)), LineSize/2)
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
