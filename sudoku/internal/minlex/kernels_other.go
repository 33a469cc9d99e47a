//go:build !amd64 || purego

package minlex

import "example.com/hapax/sudoku/internal/cells"

func leastLinesAVX2(*[18]uint16, *uint8) (lineSet, uint8) { panic("unreachable") }
func extendAVX2(*step) (int, positions)                   { panic("unreachable") }
func forkAVX2(*step, int, *cells.Line, int, positions)    { panic("unreachable") }
func sortRestAVX2(*candidate, *[9]cells.Line, uint8) bool { panic("unreachable") }
func describePairsAVX2(*linePairs, *cells.Lines, *ranker) { panic("unreachable") }

func seedAVX2(*step, *opening, int, *cells.Line, *uint16, *columnOrder) int {
	panic("unreachable")
}

func colourOrdersAVX2(*[2]cells.Line, *cells.Lines, *cells.Line) (_, _ uint16, _ bool) {
	panic("unreachable")
}
