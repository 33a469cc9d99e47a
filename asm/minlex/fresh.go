package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// fresh is the label of a digit that has none yet.
const fresh = 15

// label gives the next labels to a line's digits at the fresh cells, and stores
// them all in a candidate that has its columns. It uses up line and freshCells.
func label(candidate Mem, labels reg.VecVirtual, line, freshCells reg.GPVirtual, step Mem) {
	TESTL(freshCells.As32(), freshCells.As32())
	JZ(LabelRef("labelled"))
	SHLL(Imm(4), line.As32()) // times LineSize
	ADDQ(step.Offset(stepLines), line)
	next := X(VPBROADCASTB, step.Offset(stepLabelled))
	Label("nextCell")
	column := R(MOVBLZX, Indexed(candidate, R(TZCNTL, freshCells.As32())).Offset(LayoutColumns))
	isDigit := X(VPCMPEQB, Shuffle(0, 1, 2, 3, 4, 5, 6, 7, 8, 9), X(VPBROADCASTB, Indexed(Mem{Base: line}, column)))
	VPADDB(Splat(1), next, next)
	VPBLENDVB(isDigit, next, labels, labels)
	BLSRL(freshCells.As32(), freshCells.As32())
	JNZ(LabelRef("nextCell"))
	Label("labelled")
	VMOVDQU(labels, candidate.Offset(LayoutLabels))
}

// fork works from the last copy to the first, which takes the place of its original.
func fork() {
	TEXT("forkAVX2", NOSPLIT, "func(step *byte, originals int, orders *byte, orderCount int, freshCells uint32)")
	step, orders := Argument("step"), Argument("orders")
	candidates, depth := Follow(step.Offset(stepCandidates)), R(MOVL, step.Offset(stepDepth))
	endOf := func(count Op) Mem {
		size := GP64()
		IMUL3Q(Imm(candidateSize), count, size)
		return Mem{Base: Address(Indexed(candidates, size))}
	}
	to, originalsEnd := endOf(step.Offset(stepCount)), endOf(Load(Param("originals"), GP64()))
	order := Load(Param("orderCount"), GP64())
	SHLQ(Imm(4), order) // times LineSize

	Label("nextOrder")
	from := Mem{Base: Address(originalsEnd)}
	Label("nextOriginal")
	SUBQ(Imm(candidateSize), from.Base)
	SUBQ(Imm(candidateSize), to.Base)
	VMOVDQU(X(VPSHUFB, Indexed(orders, order).Offset(-LineSize), X(VMOVDQU, from.Offset(LayoutColumns))), to.Offset(LayoutColumns))
	VMOVDQU(X(VMOVDQU, from.Offset(LayoutRows)), to.Offset(LayoutRows))
	line, freshCells := R(MOVBLZX, Indexed(from, depth).Offset(LayoutRows)), GP64()
	Load(Param("freshCells"), freshCells.As32())
	label(to, X(VMOVDQU, from.Offset(LayoutLabels)), line, freshCells, step)
	CMPQ(from.Base, candidates.Base)
	JA(LabelRef("nextOriginal"))
	SUBQ(Imm(LineSize), order)
	JNZ(LabelRef("nextOrder"))
	RET()
}
