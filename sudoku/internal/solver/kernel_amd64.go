//go:build amd64 && !purego

package solver

import "golang.org/x/sys/cpu"

var allKernels = [...]kernel{
	portable,
	{"AVX2", 16, propagateAVX2, loadAVX2, storeAVX2},
	{"AVX-512", 32, propagateAVX512, loadAVX2, storeAVX2},
}

// kernels returns the kernels that this CPU runs, narrowest first.
func kernels() []kernel {
	switch {
	case !cpu.X86.HasAVX2:
		return allKernels[:1]
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW:
		return allKernels[:2]
	}
	return allKernels[:]
}

//go:noescape
func propagateAVX2(boards *[maxLanes]board) (failed, stalled laneSet)

//go:noescape
func propagateAVX512(boards *[maxLanes]board) (failed, stalled laneSet)

//go:noescape
func loadAVX2(cells *candidates, grid *[81]uint8)

//go:noescape
func storeAVX2(cells *candidates, grid *[81]uint8)
