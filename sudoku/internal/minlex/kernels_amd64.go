//go:build amd64 && !purego

package minlex

import "example.com/hapax/sudoku/internal/cells"

//go:noescape
func extendAVX2(step *step) (count int, freshCells positions)

//go:noescape
func leastLinesAVX2(codes *[18]uint16, scores *uint8) (lines lineSet, least uint8)

//go:noescape
func forkAVX2(step *step, originals int, orders *cells.Line, orderCount int, freshCells positions)

//go:noescape
func describePairsAVX2(pairs *linePairs, lines *cells.Lines, ranker *ranker)

//go:noescape
func seedAVX2(step *step, openings *opening, openingCount int, places *cells.Line, best *uint16, orders *columnOrder) (count int)

//go:noescape
func colourOrdersAVX2(orders *[2]cells.Line, lines *cells.Lines, clueWeights *cells.Line) (leastRow, leastColumn uint16, strict bool)

//go:noescape
func sortRestAVX2(candidate *candidate, lines *[9]cells.Line, first uint8) bool
