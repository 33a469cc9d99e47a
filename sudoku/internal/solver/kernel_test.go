package solver

import (
	"math/rand/v2"
	"testing"
)

// propagateEach runs a kernel on each board alone, in the first lane.
func propagateEach(k kernel, boards *[maxLanes]board) (failed, stalled laneSet) {
	for lane := range boards {
		alone := [maxLanes]board{boards[lane]}
		oneFailed, oneStalled := k.propagate(&alone)
		boards[lane], failed, stalled = alone[0], failed|oneFailed&1<<lane, stalled|oneStalled&1<<lane
	}
	return failed, stalled
}

func TestEveryLaneMatchesThePortableKernel(t *testing.T) {
	for _, k := range kernels() {
		random := rand.New(rand.NewPCG(1, 1))
		for range 40 {
			var got [maxLanes]board
			for lane := range got {
				puzzle := randomPuzzle(random)
				k.load(&got[lane].cells, &puzzle)
				got[lane].cells[random.IntN(81)] &= uint16(random.Uint32())
			}
			for range 3 {
				want := got
				wantFailed, wantStalled := propagateEach(portable, &want)
				failed, stalled := k.propagate(&got)
				if all := laneSet(1)<<k.lanes - 1; failed != wantFailed&all || stalled != wantStalled&all {
					t.Fatalf("%s: failed %b and stalled %b, want %b and %b", k.name, failed, stalled, wantFailed&all, wantStalled&all)
				}
				for lane := range k.lanes {
					got, want := got[lane], want[lane]
					surveyed := (stalled&^failed)>>lane&1 != 0
					if got.cells != want.cells || surveyed && (got.open != want.open || got.wide != want.wide) {
						t.Fatalf("%s, lane %d:\ngot  %x\nwant %x", k.name, lane, got, want)
					}
				}
			}
		}
	}
}

func TestSurveySortsCellsByTheirCandidates(t *testing.T) {
	// Nothing follows from one narrowed cell, so the board stalls at once.
	for cell := range 81 {
		var boards [maxLanes]board
		portable.load(&boards[0].cells, &grid{})
		boards[0].cells[cell] = 0b100000001
		failed, stalled := portable.propagate(&boards)
		var pair cellSet
		pair.add(cell)
		if b := boards[0]; failed&1 != 0 || stalled&1 == 0 || b.open.countShared(b.open) != 81 || b.open.without(b.wide) != pair {
			t.Errorf("cell %d: failed %b, stalled %b, open %x, wide %x", cell, failed, stalled, b.open, b.wide)
		}
	}
}

func TestLoadAndStoreMatchThePortableKernel(t *testing.T) {
	for _, k := range kernels() {
		for first := range 256 {
			var clues, digits, stored grid
			for cell := range clues {
				clues[cell], digits[cell] = uint8(first+cell), uint8(1+(first+cell+cell/9)%9)
			}
			var got, want candidates
			k.load(&got, &clues)
			if portable.load(&want, &clues); got != want {
				t.Fatalf("%s loads %v as %x, want %x", k.name, clues, got, want)
			}
			k.load(&got, &digits)
			if k.store(&got, &stored); stored != digits {
				t.Fatalf("%s stores %v as %v", k.name, digits, stored)
			}
		}
	}
}
