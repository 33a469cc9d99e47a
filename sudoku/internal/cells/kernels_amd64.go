//go:build amd64 && !purego

package cells

import "golang.org/x/sys/cpu"

// UseAVX2 selects the vector kernels. Only tests change it.
var UseAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

//go:noescape
func decodeAVX2(grid *[81]uint8, text *[81]byte) bool

//go:noescape
func decodePuzzleAVX2(grid *[81]uint8, text *[81]byte) bool

//go:noescape
func decodeSolutionAVX2(grid *[81]uint8, text *[81]byte, puzzle *[81]uint8) bool

//go:noescape
func encodeAVX2(text *[81]byte, grid *[81]uint8)

//go:noescape
func cluesAVX2(grid *[81]uint8) (low, high uint64)

//go:noescape
func consistentAVX2(grid *[81]uint8) bool

//go:noescape
func numberAVX2(labels *Line, grid *[81]uint8)

//go:noescape
func loadAVX2(lines *Lines, grid *[81]uint8)

//go:noescape
func arrangeAVX2(grid *[81]uint8, lines *Lines, layout *Layout)
