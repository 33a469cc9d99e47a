//go:build amd64 && !purego

package minlex

import "example.com/hapax/sudoku/internal/cells"

//go:noescape
func extendAVX2(children, parents *candidate, parentCount int, lines *cells.Lines, step *step, successors *lineMap, sorter *sorter) (count int, repeats, freshCells positions)

//go:noescape
func describePairsAVX2(pairs *linePairs, lines *cells.Lines)

//go:noescape
func seedAVX2(seeds, next *candidate, smallest uint64, chosen *uint16, chosenCount int, orders *[cells.LineOrders]columnOrder, places, third *cells.Line, rows uint32, unused lineSet) (count int, row uint64)

//go:noescape
func colourOrdersAVX2(orders *[2]cells.Line, lines *cells.Lines, clueWeights *cells.Line) (leastRow, leastColumn uint16, strict bool)

//go:noescape
func readRowsAVX2(rows *lineKeys, lines *[9]cells.Line, candidate *candidate)
