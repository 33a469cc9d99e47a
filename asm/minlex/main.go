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

// Where the fields of a step are.
const (
	stepCandidates = 0
	stepCount      = 8
	stepSpare      = 24
	stepTrials     = 48
	stepLines      = 72
	stepSorters    = 80
	stepSuccessors = 88
	stepGuide      = 96
	stepDepth      = 104
	stepTies       = 112
	stepTwins      = 116
	stepLabelled   = 124
)

func main() {
	ConstraintExpr("amd64,!purego")
	leastLines()
	extend()
	fork()
	sortRest()
	describePairs()
	seed()
	colourOrders()
	Generate()
}
