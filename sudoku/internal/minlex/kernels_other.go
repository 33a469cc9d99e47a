//go:build !amd64 || purego

package minlex

import "example.com/hapax/sudoku/internal/cells"

func extendAVX2(_, _ *candidate, _ int, _ *cells.Lines, _ *step, _ *lineMap, _ *sorter) (int, positions, positions) {
	panic("unreachable")
}

func seedAVX2(_, _ *candidate, _ uint64, _ *uint16, _ int, _ *[cells.LineOrders]columnOrder, _, _ *cells.Line, _ uint32, _ lineSet) (int, uint64) {
	panic("unreachable")
}

func describePairsAVX2(*linePairs, *cells.Lines)         { panic("unreachable") }
func readRowsAVX2(*lineKeys, *[9]cells.Line, *candidate) { panic("unreachable") }

func colourOrdersAVX2(*[2]cells.Line, *cells.Lines, *cells.Line) (_, _ uint16, _ bool) {
	panic("unreachable")
}
