package solver

// Constraint propagation removes candidates that no solution can use. It works on chutes:
// the three bands and the three stacks. A chute is a 3×3 matrix of triads, each
// the three cells that one of its lines shares with one of its boxes.
//
//  1. A digit that is the only candidate of a cell leaves the line's other triads.
//  2. A digit fills one triad in each line and each box of a chute: a permutation.
//     It leaves the triads that are part of no possible permutation.
//  3. If a digit has one triad left in a line, and one cell in it, that cell
//     loses its other candidates; of two such digits the lower stays, and the
//     board soon fails. Doing so in the bands covers the stacks too.
//
// Together these find all naked singles, hidden singles and locked candidates,
// by the same bitwise steps whatever the puzzle.

const (
	maxLanes = 32
	sweeps   = 3 // over all six chutes, in one call of a kernel
)

// A kernel is the part of the solver that is written for one kind of CPU.
type kernel struct {
	name  string
	lanes int
	// propagate works on one board for each lane. It returns the boards that
	// have no solution, and those that its last sweep did not change.
	propagate func(*[maxLanes]board) (failed, stalled laneSet)
	// load gives each cell the candidates of its clue, and store is its
	// inverse for cells that have one candidate each.
	load, store func(*candidates, *[81]uint8)
}

// kernelFor returns the fastest kernel for a batch. A round costs more in the
// widest, which a few puzzles cannot fill.
func kernelFor(puzzles int) kernel {
	available := kernels()
	if len(available) > 2 && puzzles < maxLanes {
		return available[1]
	}
	return available[len(available)-1]
}
