// Solver generates the vector twins of the portable kernel in
// sudoku/internal/solver, which explains the rules that they apply.
//
// A kernel transposes its boards, so that each vector holds one word of every
// board, works on those vectors, and transposes them back:
//
//	          board 0  board 1  …  board 15 (AVX2) or 31 (AVX-512)
//	vector 0  cell 0   cell 0      cell 0
//	vector 1  cell 1   cell 1      cell 1
//	…
package main

//go:generate go run . -out ../../sudoku/internal/solver/kernel_amd64.s

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of solver.board, in 16-bit words.
const (
	cellWords  = 81
	openWord   = 88
	wideWord   = 96
	boardWords = 104
	boardBytes = 2 * boardWords
)

const (
	sweeps    = 3
	allDigits = 1<<9 - 1

	// The triads of a chute follow the boards' words. They are stored twice
	// over, so that each line is followed by the other two.
	triadVector  = boardWords
	frameVectors = triadVector + 2*9
)

func main() {
	build.ConstraintExpr("amd64,!purego")
	kernel{width: avx2}.emit()
	kernel{width: avx512}.emit()
	emitLoad()
	emitStore()
	build.Generate()
}

// A kernel holds the registers that live through a whole function.
type kernel struct {
	width
	boards, frame  reg.Register
	zero, minusOne vector
	placeable      vector // the digits that have had a place in every chute
	total          vector // the sum of the cells, which falls with any change
}

func (k kernel) emit() {
	build.TEXT("propagate"+k.String(), 0, "func(boards *[32]struct{}) (failed, stalled uint32)")
	k.boards, k.frame = build.Load(build.Param("boards"), build.GP64()), build.GP64()
	build.LEAQ(build.AllocLocal((frameVectors+1)*int(k.width)).Offset(int(k.width)), k.frame)
	build.ANDQ(operand.I8(-k.width), k.frame)

	k.gather()
	k.zero, k.minusOne = k.constant(0), k.constant(0xffff)
	k.placeable, k.total = k.constant(allDigits), k.copyOf(k.zero)
	before := k.at(k.frame, cellWords) // a spare word
	repeat("sweep", sweeps, func() {
		k.move(k.total, before)
		k.move(k.zero, k.total)
		k.reduceChutes(direction{name: "stack", chute: 3, line: 1, cell: 9})
		k.reduceChutes(direction{name: "band", chute: 27, line: 9, cell: 1, hiddenSingles: true})
	})
	build.Store(k.zeroLanes(k.xor(k.total, before)), build.Return("stalled"))
	build.Store(k.zeroLanes(k.survey()), build.Return("failed"))
	k.scatter()
	build.VZEROUPPER()
	build.RET()
}

// gather transposes the boards' cells into the frame, eight words at a time.
func (k kernel) gather() {
	build.Comment("Transpose the boards, so that each has a lane.")
	from, to := cursorAt(k.at(k.boards, 0), 16), cursorAt(k.at(k.frame, 0), 8*int(k.width))
	repeat("gather", (cellWords+7)/8, func() {
		var rows [8]vector
		for i := range rows {
			rows[i] = k.loadPieces(operand.Mem{Base: from.Register, Disp: i * boardBytes}, 8*boardBytes)
		}
		for i, word := range k.transpose(rows) {
			k.move(word, k.at(to.Register, i))
		}
	}, from, to)
}

// scatter transposes the frame into the boards.
func (k kernel) scatter() {
	build.Comment("Transpose the lanes back into boards.")
	from, to := cursorAt(k.at(k.frame, 0), 8*int(k.width)), cursorAt(k.at(k.boards, 0), 16)
	repeat("scatter", boardWords/8, func() {
		var words [8]vector
		for i := range words {
			words[i] = k.copyOf(k.at(from.Register, i))
		}
		for i, row := range k.transpose(words) {
			k.storePieces(row, operand.Mem{Base: to.Register, Disp: i * boardBytes}, 8*boardBytes)
		}
	}, from, to)
}

// survey fills in open and wide, and returns a vector that is 0 for the boards
// that have failed. It shifts the cells into the two sets from the last to the
// first, and so finishes a word at every sixteenth.
func (k kernel) survey() vector {
	build.Comment("Survey the cells.")
	one := k.constant(1)
	viable := k.apply(build.VPSUBUSW, k.placeable, k.constant(allDigits-1))
	open, wide := k.copyOf(k.zero), k.copyOf(k.zero)
	cell := cursorAt(k.at(k.frame, cellWords-1), -int(k.width))
	shiftIn := func() {
		candidates := k.copyOf(k.at(cell.Register, 0))
		build.VPMINUW(candidates, viable, viable)
		for _, set := range []vector{open, wide} {
			candidates = k.and(candidates, k.apply(build.VPADDW, candidates, k.minusOne))
			build.VPADDW(set, set, set)
			build.VPADDW(k.apply(build.VPMINUW, candidates, one), set, set)
		}
	}
	word := cursorAt(k.at(k.frame, 7), -int(k.width))
	storeWords := func() {
		k.move(open, k.at(word.Register, openWord))
		k.move(wide, k.at(word.Register, wideWord))
	}
	repeat("unused_word", 2, storeWords, word)
	repeat("last_cell", 1, func() { shiftIn(); storeWords() }, cell, word)
	repeat("survey_word", 5, func() {
		repeat("survey_cell", 16, shiftIn, cell)
		storeWords()
	}, word)
	return viable
}
