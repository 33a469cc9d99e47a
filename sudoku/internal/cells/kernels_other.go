//go:build !amd64 || purego

package cells

// UseAVX2 selects the vector kernels, of which this build has none.
var UseAVX2 = false

func decodeAVX2(*[81]uint8, *[81]byte) bool                     { panic("unreachable") }
func decodePuzzleAVX2(*[81]uint8, *[81]byte) bool               { panic("unreachable") }
func decodeSolutionAVX2(*[81]uint8, *[81]byte, *[81]uint8) bool { panic("unreachable") }
func encodeAVX2(*[81]byte, *[81]uint8)                          { panic("unreachable") }
func cluesAVX2(*[81]uint8) (low, high uint64)                   { panic("unreachable") }
func consistentAVX2(*[81]uint8) bool                            { panic("unreachable") }
func numberAVX2(*Line, *[81]uint8)                              { panic("unreachable") }
func loadAVX2(*Lines, *[81]uint8)                               { panic("unreachable") }
func arrangeAVX2(*[81]uint8, *Lines, *Layout)                   { panic("unreachable") }
