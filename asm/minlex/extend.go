package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// Where the fields of a step and of a sorter are, and the values of ties.
const (
	stepGuide = 0
	stepDepth = 8
	stepTies  = 16
	stepTwins = 20

	sorterCells  = 0
	sorterStacks = 64

	stackTies  = 0o110
	columnTies = 0o666
)

// extend holds a row as nine bytes, each a label above the position it came
// from. Sorting the bytes is then stable, and carries the columns along.
func extend() {
	TEXT("extendAVX2", NOSPLIT, "func(children, parents *byte, parentCount int, lines, step, successors, sorter *byte) (count int, repeats, freshCells uint32)")
	child, parent := Argument("children"), Argument("parents")
	lines, step, sorter := Argument("lines"), Argument("step"), Argument("sorter")
	end := Load(Param("parentCount"), GP64())
	IMUL3Q(Imm(candidateSize), end, end)
	ADDQ(parent.Base, end)
	depth, smallest := R(MOVL, step.Offset(stepDepth)), GP64()
	MOVQ(I32(-1), smallest)
	labelBits, positions := X(VMOVDQU, Splat(0xf0)), X(VMOVDQU, Shuffle(0, 1, 2, 3, 4, 5, 6, 7, 8))

	Label("nextParent")
	columns := X(VMOVDQU, parent.Offset(LayoutColumns))
	labels := X(VMOVHPS, parent.Offset(LayoutLabels+8), X(VMOVQ, parent.Offset(LayoutLabels))) // as Go stores them
	history, highLabels := X(VMOVDQU, parent.Offset(LayoutRows)), X(VPSLLW, Imm(4), labels)
	next := allowedLines(parent, step)
	JZ(LabelRef("parentDone"))

	Label("nextLine")
	line := R(TZCNTL, next.As32())
	twice := R(LEAL, Mem{Base: line, Index: line, Scale: 1})
	row := X(VPSHUFB, X(VPSHUFB, columns, X(VMOVDQU, lines.Idx(twice, LineSize/2))), highLabels)
	newColumns := X(VMOVDQU, columns)
	TESTL(U32(columnTies|stackTies), step.Offset(stepTies))
	JZ(LabelRef("sorted"))
	VPOR(positions, row, row)
	sortWithinTies(row, sorter.Offset(sorterCells), VPMINUB, VPMAXUB)
	TESTL(U32(stackTies), step.Offset(stepTies))
	JZ(LabelRef("stacksSorted"))
	sortStacks(row, labelBits, sorter)
	Label("stacksSorted")
	VPSHUFB(X(VPANDN, row, labelBits), columns, newColumns)
	VPAND(labelBits, row, row)
	Label("sorted")

	unused := R(MOVL, parent.Offset(candidateUnused))
	BTRL(line.As32(), unused.As32())
	keepIfSmallest(packRow(row), smallest, child, NewParamAddr("children", 0), func() {
		VMOVDQU(newColumns, child.Offset(LayoutColumns))
		VMOVDQU(labels, child.Offset(LayoutLabels))
		VMOVDQU(history, child.Offset(LayoutRows))
		MOVB(line.As8(), Indexed(child, depth).Offset(LayoutRows))
		MOVL(unused.As32(), child.Offset(candidateUnused))
	})
	BLSRL(next.As32(), next.As32())
	JNZ(LabelRef("nextLine"))

	Label("parentDone")
	ADDQ(Imm(candidateSize), parent.Base)
	CMPQ(parent.Base, end)
	JB(LabelRef("nextParent"))

	returnCount(child, NewParamAddr("children", 0))
	describeRow(smallest)
	RET()
}

// keepIfSmallest has no branch. It always writes a candidate at next, but goes
// back to the first if the key is a new smallest, and moves on only if it is no
// greater. Writing must leave the flags alone.
func keepIfSmallest(key, smallest reg.GPVirtual, next, first Mem, write func()) {
	CMPQ(key, smallest)
	CMOVQCS(key, smallest)
	CMOVQCS(first, next.Base)
	write()
	LEAQ(next.Offset(candidateSize), key)
	CMOVQLS(key, next.Base)
}

// returnCount returns how many candidates were kept.
func returnCount(next, first Mem) {
	SUBQ(first, next.Base)
	IMUL3Q(U32(1<<32/candidateSize+1), next.Base, next.Base) // divides, with the shift
	SHRQ(Imm(32), next.Base)
	Store(next.Base, Return("count"))
}

// allowedLines returns the lines that a parent may take, and sets the zero flag by them.
func allowedLines(parent, step Mem) reg.GPVirtual {
	guide := R(MOVBLZX, Indexed(parent, R(MOVL, step.Offset(stepGuide))).Offset(LayoutRows))
	next, unused := R(MOVL, Argument("successors").Idx(guide, 4)), R(MOVL, parent.Offset(candidateUnused))
	ANDL(unused.As32(), next.As32())
	for i := range 2 {
		waiting := R(LEAL, Mem{Base: unused, Index: unused, Scale: 1})
		MOVL(waiting.As32(), unused.As32())
		ANDL(step.Offset(stepTwins+4*i), waiting.As32())
		ANDNL(next.As32(), waiting.As32(), next.As32())
	}
	return next
}

// sortWithinTies runs the two passes of a sorter.
func sortWithinTies(values reg.VecVirtual, passes Mem, lesser, greater func(...Op)) {
	for pass := range 2 {
		before, newcomer := X(VPSHUFB, passes.Offset(32*pass), values), X(VPSHUFB, passes.Offset(32*pass+16), values)
		greater(before, X(lesser, newcomer, values), values)
	}
}

// sortStacks sorts double words, each three labels above the stack's first position.
func sortStacks(row, labelBits reg.VecVirtual, sorter Mem) {
	stacks := X(VPSHUFB, Shuffle(Zero, 2, 1, 0, Zero, 5, 4, 3, Zero, 8, 7, 6), X(VPAND, labelBits, row))
	VPOR(Table(0, 0, 0, 0, 0, 3, 0, 0, 0, 6), stacks, stacks)
	sortWithinTies(stacks, sorter.Offset(sorterStacks), VPMINUD, VPMAXUD)
	firsts := X(VPSHUFB, Shuffle(0, 0, 0, 4, 4, 4, 8, 8, 8), stacks)
	VPSHUFB(X(VPADDB, Shuffle(0, 1, 2, 0, 1, 2, 0, 1, 2), firsts), row, row)
}

// packRow makes a number of nine labels, four bits each, the first highest.
func packRow(row reg.VecVirtual) reg.GPVirtual {
	low, high := X(VPSRLW, Imm(4), X(VPSHUFB, Shuffle(8, 6, 4, 2, 0), row)), X(VPSHUFB, Shuffle(7, 5, 3, 1), row)
	key := GP64()
	VMOVQ(X(VPOR, low, high), key)
	return key
}

// describeRow unpacks the smallest row, and returns its repeats and fresh cells.
func describeRow(key reg.GPVirtual) {
	packed := X(VMOVQ, key)
	backwards := X(VPAND, Splat(15), X(VPUNPCKLBW, X(VPSRLW, Imm(4), packed), packed))
	row := X(VPSHUFB, Shuffle(8, 7, 6, 5, 4, 3, 2, 1, 0), backwards)
	repeated := func(distance uint64) reg.GPVirtual {
		return R(VPMOVMSKB, X(VPCMPEQB, X(VPSLLDQ, Imm(distance), row), row))
	}
	repeats, ofStacks := repeated(1), repeated(3)
	ANDL(U32(columnTies), repeats.As32())
	whole := R(MOVL, ofStacks.As32())
	for range 2 {
		SHRL(Imm(1), ofStacks.As32())
		ANDL(ofStacks.As32(), whole.As32())
	}
	ANDL(U32(stackTies), whole.As32())
	ORL(whole.As32(), repeats.As32())
	Store(repeats.As32(), Return("repeats"))
	Store(R(VPMOVMSKB, X(VPCMPEQB, Splat(15), row)).As32(), Return("freshCells"))
}

// readRows packs four rows a vector. Those past the ninth repeat it.
func readRows() {
	TEXT("readRowsAVX2", NOSPLIT, "func(rows, lines, candidate *byte)")
	rows, lines, candidate := Argument("rows"), Argument("lines"), Argument("candidate")
	labels := Y(VBROADCASTI128, candidate.Offset(LayoutLabels))
	backwards := Y(VPSHUFB, Shuffle(8, 7, 6, 5, 4, 3, 2, 1, 0), Y(VBROADCASTI128, candidate.Offset(LayoutColumns)))
	VPOR(Shuffle(0, 0, 0, 0, 0, 0, 0, 0, 0), backwards, backwards)
	placeValues := Y(VMOVDQU, Bytes(func(i int) int { return 1 << (i % 2 * 4) }))
	pack := func(twoLines reg.VecVirtual) reg.VecVirtual {
		row := Y(VPSHUFB, Y(VPSHUFB, backwards, twoLines), labels)
		return Y(VPMADDUBSW, placeValues, Y(VPOR, Table(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1), row))
	}
	for first := 0; first < 8; first += 4 {
		low, high := pack(Y(VMOVDQU, lines.Offset(first*LineSize))), pack(Y(VMOVDQU, lines.Offset((first+2)*LineSize)))
		VMOVDQU(Y(VPERMQ, Imm(0b11_01_10_00), Y(VPACKUSWB, high, low)), rows.Offset(8*first))
	}
	last := pack(Y(VBROADCASTI128, lines.Offset(8*LineSize)))
	VMOVDQU(Y(VPACKUSWB, last, last), rows.Offset(8*8))
	VZEROUPPER()
	RET()
}
