package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// Where the fields of a sorter are, and the ties of stacks.
const (
	sorterCells  = 0
	sorterStacks = 64
	sorterSize   = 128

	stackTies = 0o110
)

// extend holds a row as nine bytes, each a label above the position it came
// from. Sorting the bytes is then stable, and carries the columns along.
func extend() {
	TEXT("extendAVX2", NOSPLIT, "func(step *byte) (count int, freshCells uint32)")
	step := Argument("step")
	end, smallest := tryLines(step)
	row := keepWinners(step, end, smallest)
	ANDL(repeats(row).As32(), step.Offset(stepTies))
	VZEROUPPER()
	RET()
}

// tryLines tries two lines at once, one in each half of its vectors. It returns
// the end of the trials, and their smallest key.
func tryLines(step Mem) (end reg.Register, smallest reg.GPVirtual) {
	parent, trial, lines := Follow(step.Offset(stepCandidates)), Follow(step.Offset(stepTrials)), Follow(step.Offset(stepLines))
	parentsLeft, ties := R(MOVL, step.Offset(stepCount)), R(MOVL, step.Offset(stepTies))
	sorter := Mem{Base: GP64()}
	IMUL3Q(Imm(sorterSize/2), ties, sorter.Base) // the lowest bit of ties is clear
	ADDQ(step.Offset(stepSorters), sorter.Base)
	least, cellSorter := Y(VMOVDQU, Splat(0x7f)), loadPasses(sorter.Offset(sorterCells))

	Label("nextParent")
	columns := Y(VBROADCASTI128, parent.Offset(LayoutColumns))
	highLabels := Y(VPSLLW, Imm(4), Y(VBROADCASTI128, parent.Offset(LayoutLabels)))
	next := allowedLines(parent, step)
	JZ(LabelRef("parentDone"))

	Label("nextLines")
	first := R(TZCNTL, next.As32())
	BLSRL(next.As32(), next.As32())
	second, following := R(TZCNTL, next.As32()), Address(trial.Offset(2*trialSize))
	CMOVLCS(first.As32(), second.As32()) // a lone line is tried twice, and counted once
	CMOVQCS(Address(trial.Offset(trialSize)), following)
	digits := Y(VINSERTI128, Imm(1), lineAt(lines, second), Y(VBROADCASTI128, lineAt(lines, first)))
	row := Y(VPOR, Shuffle(0, 1, 2, 3, 4, 5, 6, 7, 8), Y(VPSHUFB, Y(VPSHUFB, columns, digits), highLabels))
	TESTL(ties.As32(), ties.As32())
	JZ(LabelRef("sorted"))
	sortWithinTies(row, cellSorter, VPMINUB, VPMAXUB)
	TESTL(U32(stackTies), ties.As32())
	JZ(LabelRef("sorted"))
	sortStacks(row, sorter)
	Label("sorted")
	keys := packRow(Y(VPSRLW, Imm(4), Y(VPAND, labelBits(), row)))
	VMINPD(keys, least, least)
	storeHalves(row, trial, trial.Offset(trialSize))
	storeHalves(keys, trial.Offset(trialKey), trial.Offset(trialSize+trialKey))
	for i, line := range []reg.GPVirtual{first, second} {
		MOVL(parent.Base.(reg.GPVirtual).As32(), trial.Offset(i*trialSize+trialParent))
		MOVL(line.As32(), trial.Offset(i*trialSize+trialLine))
	}
	MOVQ(following, trial.Base)
	BLSRL(next.As32(), next.As32())
	JNZ(LabelRef("nextLines"))

	Label("parentDone")
	ADDQ(Imm(candidateSize), parent.Base)
	DECL(parentsLeft.As32())
	JNZ(LabelRef("nextParent"))
	return trial.Base, leastOfHalves(least)
}

// keepWinners makes a child of each trial with the smallest key, and returns
// the labels of their row.
func keepWinners(step Mem, end reg.Register, smallest reg.GPVirtual) (row reg.VecVirtual) {
	parents, child, count := Follow(step.Offset(stepCandidates)), Follow(step.Offset(stepSpare)), GP64()
	XORL(count.As32(), count.As32())
	atDepth := X(VPCMPEQB, Shuffle(0, 1, 2, 3, 4, 5, 6, 7, 8), X(VPBROADCASTB, step.Offset(stepDepth)))
	firstUnused := X(VPSLLDQ, Imm(candidateUnused-LayoutRows), X(VMOVDQU, Table(0, 1)))
	row = X(VPXOR, atDepth, atDepth)
	eachWinner(Follow(step.Offset(stepTrials)), end, smallest, func(trial Mem) {
		offset, line := R(MOVL, trial.Offset(trialParent)), trial.Offset(trialLine)
		SUBL(step.Offset(stepCandidates), offset.As32())
		parent := Indexed(parents, offset)
		sorted := X(VMOVDQU, trial)
		VPAND(labelBits(), sorted, row)
		VMOVDQU(X(VPSHUFB, X(VPXOR, row, sorted), X(VMOVDQU, parent.Offset(LayoutColumns))), child.Offset(LayoutColumns))

		// The rows and the unused lines are stored as they will be loaded, in one piece.
		lineBit := X(VPSLLVD, X(VPBROADCASTD, line), firstUnused)
		history := X(VPANDN, parent.Offset(LayoutRows), X(VPOR, atDepth, lineBit))
		VMOVDQU(X(VPOR, X(VPAND, atDepth, X(VPBROADCASTB, line)), history), child.Offset(LayoutRows))

		freshCells := R(VPMOVMSKB, X(VPCMPEQB, Table(1, slices.Repeat([]int{fresh << 4}, 9)...), row))
		Store(freshCells.As32(), Return("freshCells"))
		label(child, X(VMOVDQU, parent.Offset(LayoutLabels)), R(MOVL, line), freshCells, step)
		ADDQ(Imm(candidateSize), child.Base)
		INCQ(count)
	})
	Store(count, Return("count"))
	return row
}

// allowedLines returns the lines that a parent may take, and sets the zero flag by them.
func allowedLines(parent, step Mem) reg.GPVirtual {
	guide := R(MOVBLZX, Indexed(parent, R(MOVL, step.Offset(stepGuide))).Offset(LayoutRows))
	next, unused := R(MOVL, Follow(step.Offset(stepSuccessors)).Idx(guide, 4)), R(MOVL, parent.Offset(candidateUnused))
	CMPQ(step.Offset(stepTwins), Imm(0))
	JEQ(LabelRef("twinsWait"))
	shifted := R(MOVL, unused.As32())
	for i := range 2 {
		ADDL(shifted.As32(), shifted.As32())
		waiting := R(MOVL, step.Offset(stepTwins+4*i))
		ANDL(shifted.As32(), waiting.As32())
		ANDNL(next.As32(), waiting.As32(), next.As32())
	}
	Label("twinsWait")
	ANDL(unused.As32(), next.As32())
	return next
}

// loadPasses loads the shuffles of two insertions.
func loadPasses(passes Mem) (shuffles [4]reg.VecVirtual) {
	for i := range shuffles {
		shuffles[i] = Y(VBROADCASTI128, passes.Offset(i*LineSize))
	}
	return shuffles
}

// sortWithinTies runs the two passes of a sorter.
func sortWithinTies(values reg.VecVirtual, shuffles [4]reg.VecVirtual, lesser, greater func(...Op)) {
	for pass := range 2 {
		before, newcomer := Y(VPSHUFB, shuffles[2*pass], values), Y(VPSHUFB, shuffles[2*pass+1], values)
		greater(before, Y(lesser, newcomer, values), values)
	}
}

// sortStacks sorts double words, each three labels above the stack's first position.
func sortStacks(row reg.VecVirtual, sorter Mem) {
	stacks := Y(VPSHUFB, Shuffle(Zero, 2, 1, 0, Zero, 5, 4, 3, Zero, 8, 7, 6), Y(VPAND, labelBits(), row))
	VPOR(Table(0, 0, 0, 0, 0, 3, 0, 0, 0, 6), stacks, stacks)
	sortWithinTies(stacks, loadPasses(sorter.Offset(sorterStacks)), VPMINUD, VPMAXUD)
	firsts := Y(VPSHUFB, Shuffle(0, 0, 0, 4, 4, 4, 8, 8, 8), stacks)
	VPSHUFB(Y(VPADDB, Shuffle(0, 1, 2, 0, 1, 2, 0, 1, 2), firsts), row, row)
}

func labelBits() Mem { return Splat(0xf0) }

// repeats returns the cells and stacks of a row that repeat the one before,
// among other bits that are never ties.
func repeats(row reg.VecVirtual) reg.GPVirtual {
	cells := X(VPCMPEQB, X(VPSHUFB, Shuffle(Zero, 0, 1, 3, 3, 4, 6, 6, 7), row), row)
	stacks := X(VPCMPEQD, X(VPSHUFB, Shuffle(0, 1, 2, Zero, 3, 4, 5), row), X(VPSHUFB, Shuffle(3, 4, 5, Zero, 6, 7, 8), row))
	return R(VPMOVMSKB, X(VPAND, cells, X(VPSHUFB, Shuffle(8, 8, 8, 0, 8, 8, 4, 8, 8), stacks)))
}
