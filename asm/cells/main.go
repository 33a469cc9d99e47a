// Cells generates the AVX2 kernels of sudoku/internal/cells.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

//go:generate go run . -out ../../sudoku/internal/cells/kernels_amd64.s

func main() {
	ConstraintExpr("amd64,!purego")
	decode()
	decodePuzzle()
	decodeSolution()
	encode()
	clues()
	consistent()
	number()
	load()
	arrange()
	Generate()
}

// thirds are where three vectors start that cover the grid. The last overlaps.
var thirds = []int{0, 32, 81 - 32}

// join combines the vectors for the thirds of a grid by one instruction.
func join(instruction any, of func(third int) reg.VecVirtual) reg.VecVirtual {
	return Y(instruction, of(2), Y(instruction, of(1), of(0)))
}

// storeDigits decodes text into grid. It returns the characters, a mask of the
// dots among them, and a vector that is zero if all the characters are cells.
func storeDigits(grid, text Mem) (chars, dots [3]reg.VecVirtual, excess reg.VecVirtual) {
	highest := join(VPMAXUB, func(i int) reg.VecVirtual {
		chars[i] = Y(VMOVDQU, text.Offset(thirds[i]))
		dots[i] = Y(VPCMPEQB, Splat('.'), chars[i])
		digits := Y(VPANDN, Y(VPSUBB, Splat('0'), chars[i]), dots[i])
		VMOVDQU(digits, grid.Offset(thirds[i]))
		return digits
	})
	return chars, dots, Y(VPSUBUSB, Splat(9), highest)
}

func returnIsZero(v reg.VecVirtual) {
	VPTEST(v, v)
	ReturnZeroFlag(ReturnIndex(0))
}

func decode() {
	TEXT("decodeAVX2", NOSPLIT, "func(grid *[81]uint8, text *[81]byte) bool")
	_, _, excess := storeDigits(Argument("grid"), Argument("text"))
	returnIsZero(excess)
}

func decodePuzzle() {
	TEXT("decodePuzzleAVX2", NOSPLIT, "func(grid *[81]uint8, text *[81]byte) bool")
	grid, text := Argument("grid"), Argument("text")
	chars, dots, excess := storeDigits(grid, text)
	anyDots := R(VPMOVMSKB, join(VPOR, func(i int) reg.VecVirtual { return dots[i] }))
	anyZeros := R(VPMOVMSKB, join(VPOR, func(i int) reg.VecVirtual { return Y(VPCMPEQB, Splat('0'), chars[i]) }))
	IMULQ(anyDots, anyZeros) // zero unless there are both
	VPOR(X(VMOVQ, anyZeros).AsY(), excess, excess)
	returnIsZero(Y(VPOR, excess, findClashes(text)))
}

// decodeSolution needs no search for clashes: nine cells are all different if
// they have each of the digits 1 to 9. With a bit for each of 1 to 8 in the low half
// of a vector, and all bits for 9 in the high half, they then give a byte of ones in both.
func decodeSolution() {
	TEXT("decodeSolutionAVX2", NOSPLIT, "func(grid *[81]uint8, text *[81]byte, puzzle *[81]uint8) bool")
	grid, text, puzzle := Argument("grid"), Argument("text"), Argument("puzzle")
	faults := join(VPOR, func(i int) reg.VecVirtual {
		digits, clues := Y(VPSUBB, Splat('0'), Y(VMOVDQU, text.Offset(thirds[i]))), Y(VMOVDQU, puzzle.Offset(thirds[i]))
		VMOVDQU(digits, grid.Offset(thirds[i]))
		return Y(VPOR, Y(VPSUBUSB, Splat(9), digits), Y(VPMINUB, clues, Y(VPXOR, clues, digits)))
	})
	digitBits := Y(VMOVDQU, Bytes(func(i int) int {
		if i == 16+9 {
			return 0xff
		}
		return 1 << i >> 1 & 0xff
	}))
	// withAhead joins each cell with those that are one and two steps ahead of it.
	withAhead := func(row reg.VecVirtual, step int) reg.VecVirtual {
		return join(VPOR, func(i int) reg.VecVirtual {
			if i == 0 {
				return row
			}
			return Y(VPSHUFB, Bytes(func(cell int) int { return (cell%16 + i*step) % 9 }), row)
		})
	}
	firstOfBox := Mask(func(i int) bool { return i%16 < 9 && i%16%3 == 0 })
	var inAll reg.VecVirtual // the digits that every row and box has
	require := func(digits reg.VecVirtual) {
		if inAll != nil {
			digits = Y(VPAND, digits, inAll)
		}
		inAll = digits
	}
	columns := join(VPOR, func(band int) reg.VecVirtual {
		boxColumns := join(VPOR, func(i int) reg.VecVirtual {
			row := Y(VPSHUFB, wholeRow(text, 3*band+i), digitBits)
			require(withAhead(withAhead(row, 1), 3))
			return row
		})
		require(withAhead(boxColumns, 1))
		return boxColumns
	})
	VPOR(Y(VPANDN, firstOfBox, inAll), faults, faults)
	returnIsZero(Y(VPOR, Y(VPANDN, inRow(), columns), faults))
}

func inRow() Mem { return Mask(func(i int) bool { return i%16 < 9 }) }

func encode() {
	TEXT("encodeAVX2", NOSPLIT, "func(text *[81]byte, grid *[81]uint8)")
	text, grid := Argument("text"), Argument("grid")
	chars := Y(VMOVDQU, Table('?', '.', '1', '2', '3', '4', '5', '6', '7', '8', '9'))
	for _, at := range thirds {
		VMOVDQU(Y(VPSHUFB, grid.Offset(at), chars), text.Offset(at))
	}
	VZEROUPPER()
	RET()
}

// cellSet returns the two words of the set of cells that pass a test.
func cellSet(test func(third int) reg.VecVirtual) (low, high reg.GPVirtual) {
	low, middle, high := R(VPMOVMSKB, test(0)), R(VPMOVMSKB, test(1)), R(VPMOVMSKB, test(2))
	SHLQ(Imm(32), middle)
	ORQ(middle, low)
	SHRQ(Imm(uint64(64-thirds[2])), high)
	return low, high
}

func clues() {
	TEXT("cluesAVX2", NOSPLIT, "func(grid *[81]uint8) (low, high uint64)")
	grid := Argument("grid")
	toSign := Y(VMOVDQU, Splat(0x7f))
	low, high := cellSet(func(third int) reg.VecVirtual { return Y(VPADDUSB, grid.Offset(thirds[third]), toSign) })
	Store(low, Return("low"))
	Store(high, Return("high"))
	VZEROUPPER()
	RET()
}

func consistent() {
	TEXT("consistentAVX2", NOSPLIT, "func(grid *[81]uint8) bool")
	returnIsZero(findClashes(Argument("grid")))
}

// findClashes gives each cell one bit for its digit: digits 1 to 8 in the low
// half of a vector that holds a row, and 9 in the high half. Two cells clash if
// they share a bit. The result is zero if none do.
//
// Only the low four bits of a cell count, so it may be a character. Loading those
// does not wait, as loading digits across two recent stores would.
func findClashes(grid Mem) reg.VecVirtual {
	digitBits := Y(VMOVDQU, Bytes(func(i int) int { return 1 << (i % 16) & 0x3ff >> 1 >> (i / 16 * 8) }))
	ahead := func(cells int) reg.VecVirtual {
		return Y(VMOVDQU, Bytes(func(i int) int { return (i%16 + cells) % 9 }))
	}
	ahead1, ahead2 := ahead(1), ahead(2)
	clashes := Y(VPXOR, digitBits, digitBits)
	clash := func(a, b reg.VecVirtual) { VPOR(Y(VPAND, a, b), clashes, clashes) }
	merge := func(sum, next reg.VecVirtual) reg.VecVirtual {
		if sum == nil {
			return next
		}
		clash(sum, next)
		return Y(VPOR, sum, next)
	}

	var columns reg.VecVirtual
	for band := range 3 {
		var boxColumns reg.VecVirtual
		for i := range 3 {
			row := Y(VPSHUFB, wholeRow(grid, 3*band+i), digitBits)
			// Round a ring of nine, any two cells are at most four steps apart.
			two := Y(VPOR, row, Y(VPSHUFB, ahead1, row))
			four := Y(VPOR, two, Y(VPSHUFB, ahead2, two))
			clash(row, Y(VPSHUFB, ahead1, four))
			boxColumns = merge(boxColumns, row)
		}
		clash(boxColumns, Y(VPSHUFB, Shuffle(1, 2, 0, 4, 5, 3, 7, 8, 6), boxColumns))
		columns = merge(columns, boxColumns)
	}
	return Y(VPAND, inRow(), clashes)
}

// wholeRow loads a row into both halves of a vector, without reading past the grid.
func wholeRow(grid Mem, row int) reg.VecVirtual {
	if row < 8 {
		return Y(VBROADCASTI128, grid.Offset(9*row))
	}
	return Y(VPSRLDQ, Imm(16-9), Y(VBROADCASTI128, grid.Offset(81-16)))
}

// number finds each digit's first cell. Its label is the count of digits whose
// first cell is no later.
func number() {
	TEXT("numberAVX2", NOSPLIT, "func(labels *[16]uint8, grid *[81]uint8)")
	labels, grid := Argument("labels"), Argument("grid")
	var cells [3]reg.VecVirtual
	for third, at := range thirds {
		cells[third] = Y(VMOVDQU, grid.Offset(at))
	}
	one := Y(VMOVDQU, Splat(1))
	digit, firsts := Y(VMOVDQU, one), X(VPXOR, one.AsX(), one.AsX())
	var everywhere [9]reg.VecVirtual // each digit's first cell, in every lane
	for d := range everywhere {
		low, high := cellSet(func(third int) reg.VecVirtual { return Y(VPCMPEQB, cells[third], digit) })
		ORL(U32(1<<(81-64+d)), high.As32()) // an absent digit is found past the grid
		TZCNTQ(high, high)
		ADDL(Imm(64), high.As32())
		TZCNTQ(low, low)
		CMOVLCS(high.As32(), low.As32())
		everywhere[d] = X(VPBROADCASTB, X(VMOVD, low.As32()))
		VPINSRB(Imm(uint64(d+1)), low.As32(), firsts, firsts)
		VPADDB(one, digit, digit)
	}
	ranks := X(VMOVDQU, Table(0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1))
	for _, first := range everywhere {
		VPSUBB(X(VPCMPGTB, first, firsts), ranks, ranks)
	}
	VMOVDQU(ranks, labels)
	inBothHalves := Y(VINSERTI128, Imm(1), ranks, ranks.AsY())
	for third, at := range thirds {
		VMOVDQU(Y(VPSHUFB, cells[third], inBothHalves), grid.Offset(at))
	}
	VZEROUPPER()
	RET()
}

// load transposes the first eight rows by interleaving bytes, then words, then
// double words, and joins the ninth row on with a last interleaving.
func load() {
	TEXT("loadAVX2", NOSPLIT, "func(lines *byte, grid *[81]uint8)")
	lines, grid := Argument("lines"), Argument("grid")
	toSign := Y(VMOVDQU, Splat(0x7f))
	store := func(first int, pair reg.VecVirtual) {
		VMOVDQU(pair, lines.Offset(first*LineSize))
		clues := R(VPMOVMSKB, Y(VPADDUSB, toSign, pair))
		ANDL(U32(0x01ff01ff), clues.As32())
		MOVL(clues.As32(), lines.Offset(LinesClues+2*first))
	}

	// Lines are stored in pairs, so the low half of a vector makes columns 1, 3,
	// 5 and 7, and the high half 2, 4, 6, 8 and then 0, which pairs with row 8.
	column := func(half, n int) int { return (2*n + 1 + half) % 10 }
	alternate := Y(VMOVDQU, Bytes(func(i int) int { return column(i/16, i%16) }))
	var twos [4]reg.VecVirtual
	for i := range twos {
		upper, lower := wholeRow(grid, 2*i), wholeRow(grid, 2*i+1)
		store(2*i, Y(VPBLENDD, Imm(0xf0), lower, upper))
		twos[i] = Y(VPUNPCKLBW, Y(VPSHUFB, alternate, lower), Y(VPSHUFB, alternate, upper))
	}
	top, bottom := Y(VPUNPCKLWD, twos[1], twos[0]), Y(VPUNPCKLWD, twos[3], twos[2])
	eights := []reg.VecVirtual{
		Y(VPUNPCKLDQ, bottom, top),
		Y(VPUNPCKHDQ, bottom, top),
		Y(VPUNPCKLDQ, Y(VPUNPCKHWD, twos[3], twos[2]), Y(VPUNPCKHWD, twos[1], twos[0])),
	}
	lastRow := wholeRow(grid, 8)
	for n := range 5 {
		ninth := Y(VPSHUFB, Bytes(func(i int) int { return column(i/16, n) }), lastRow)
		pair := Y([]any{VPUNPCKLQDQ, VPUNPCKHQDQ}[n%2], ninth, eights[n/2])
		if n < 4 {
			store(9+column(0, n), pair)
		} else {
			store(8, Y(VPBLENDD, Imm(0xf0), pair, lastRow))
		}
	}
	VZEROUPPER()
	RET()
}

func arrange() {
	TEXT("arrangeAVX2", NOSPLIT, "func(grid *[81]uint8, lines, layout *byte)")
	grid, lines, layout := Argument("grid"), Argument("lines"), Argument("layout")
	columns, labels := X(VMOVDQU, layout.Offset(LayoutColumns)), X(VMOVDQU, layout.Offset(LayoutLabels))
	for i := range 9 {
		line := R(MOVBLZX, layout.Offset(LayoutRows+i))
		SHLL(Imm(4), line.As32())
		row := X(VPSHUFB, X(VPSHUFB, columns, X(VMOVDQU, Indexed(lines, line))), labels)
		if i < 8 {
			VMOVDQU(row, grid.Offset(9*i)) // the next row overwrites the excess
		} else {
			VMOVQ(row, grid.Offset(9*i))
			VPEXTRB(Imm(8), row, grid.Offset(80))
		}
	}
	RET()
}
