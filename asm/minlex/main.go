// Minlex generates the AVX2 kernels of sudoku/internal/minlex. Their portable
// twins there say what each computes.
package main

import . "github.com/mmcloughlin/avo/build"

//go:generate go run . -out ../../sudoku/internal/minlex/kernels_amd64.s

// The layout of a candidate, past its cells.Layout.
const (
	candidateUnused = 44
	candidateSize   = 48
)

func main() {
	ConstraintExpr("amd64,!purego")
	extend()
	readRows()
	describePairs()
	seed()
	colourOrders()
	Generate()
}
