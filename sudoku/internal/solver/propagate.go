package solver

// Propagation removes candidates that no solution can use. It works on chutes:
// the three bands and the three stacks. A chute is a 3×3 matrix of triads, each
// the three cells that one of its lines shares with one of its boxes.
//
//  1. A digit that is the only candidate of a cell leaves the line's other triads.
//  2. A digit fills one triad in each line and each box of a chute: a permutation.
//     It leaves the triads that are part of no possible permutation.
//  3. If a digit has one triad left in a line, and one cell in it, that cell
//     loses its other candidates. Doing so in the bands covers the stacks too.
//
// Together these find all naked singles, hidden singles and locked candidates,
// by the same bitwise steps whatever the puzzle.

const (
	maxLanes = 32
	sweeps   = 3 // over all six chutes, in one call of a kernel
)

// A kernel propagates the first few of the boards, one in each of its lanes.
type kernel struct {
	name      string
	lanes     int
	propagate func(*[maxLanes]board)
}

var portable = kernel{"portable", portableLanes, propagatePortable}

// A packed word holds one set of digits for each of six boards, ten bits
// apart. The spare bit above each set catches carries.
type packed uint64

const (
	portableLanes = 6
	laneBits      = 10

	packedOnes   packed = (1<<(portableLanes*laneBits) - 1) / (1<<laneBits - 1)
	packedDigits        = packedOnes * allDigits
)

func (p packed) lane(i int) uint16 { return uint16(p>>(i*laneBits)) & allDigits }

// occupied returns all digits in the lanes where p has any.
func (p packed) occupied() packed {
	carries := (p + packedDigits) &^ packedDigits
	return carries - carries>>9
}

// single returns p in the lanes where it has exactly one digit.
func (p packed) single() packed { return p &^ (p & (p + packedDigits)).occupied() }

// reduced returns hidden in the lanes where that has a digit, and p elsewhere.
func (p packed) reduced(hidden packed) packed { return p&^hidden.occupied() | hidden }

func propagatePortable(boards *[maxLanes]board) {
	var cells, before [81]packed
	for i := range cells {
		cells[i] = packed(boards[0].cells[i]) | packed(boards[1].cells[i])<<laneBits |
			packed(boards[2].cells[i])<<(2*laneBits) | packed(boards[3].cells[i])<<(3*laneBits) |
			packed(boards[4].cells[i])<<(4*laneBits) | packed(boards[5].cells[i])<<(5*laneBits)
	}
	placeable := packedDigits
	for range sweeps {
		before = cells
		for stack := range 3 {
			placeable &= reduceStack((*[75]packed)(cells[3*stack:]))
		}
		for band := range 3 {
			placeable &= reduceBand((*[27]packed)(cells[27*band:]))
		}
	}
	var removed packed
	for i, cell := range &cells {
		removed |= before[i] ^ cell
		placeable &= cell.occupied()
	}
	for lane := range portableLanes {
		b := &boards[lane]
		if b.viable = (placeable.lane(lane) + 1) >> 9; b.viable == 0 {
			continue
		}
		for i, cell := range &cells {
			b.cells[i] = cell.lane(lane)
		}
		if b.progress = removed.lane(lane); b.progress == 0 {
			b.survey()
		}
	}
}

// triads holds the digits of a chute's triads, by line and box.
type triads [3][3]packed

// collect applies the first rule to a line whose cells lie step apart.
func collect(line []packed, step int) [3]packed {
	var present, fixed [3]packed
	for box := range 3 {
		a, b, c := line[3*box*step], line[(3*box+1)*step], line[(3*box+2)*step]
		present[box], fixed[box] = a|b|c, a.single()|b.single()|c.single()
	}
	return [3]packed{
		present[0] &^ (fixed[1] | fixed[2]),
		present[1] &^ (fixed[2] | fixed[0]),
		present[2] &^ (fixed[0] | fixed[1]),
	}
}

// permute applies the second rule, and returns the digits that have a permutation.
func (t *triads) permute() packed {
	for _, lines := range [3][3]*[3]packed{{&t[0], &t[1], &t[2]}, {&t[1], &t[2], &t[0]}, {&t[2], &t[0], &t[1]}} {
		line, second, third := lines[0], lines[1], lines[2]
		line[0] &= second[1]&third[2] | second[2]&third[1]
		line[1] &= second[2]&third[0] | second[0]&third[2]
		line[2] &= second[0]&third[1] | second[1]&third[0]
	}
	return t[0][0] | t[0][1] | t[0][2]
}

// reduceStack applies the first two rules to the stack that starts at cells[0].
func reduceStack(cells *[75]packed) (placeable packed) {
	allowed := triads{collect(cells[:], 9), collect(cells[1:], 9), collect(cells[2:], 9)}
	placeable = allowed.permute()
	for box := range 3 {
		for row := 27 * box; row < 27*box+27; row += 9 {
			cells[row] &= allowed[0][box]
			cells[row+1] &= allowed[1][box]
			cells[row+2] &= allowed[2][box]
		}
	}
	return placeable
}

// reduceBand applies all three rules to a band.
func reduceBand(cells *[27]packed) (placeable packed) {
	allowed := triads{collect(cells[:], 1), collect(cells[9:], 1), collect(cells[18:], 1)}
	placeable = allowed.permute()
	for row := range 3 {
		line := &allowed[row]
		confined := (line[0] ^ line[1] ^ line[2]) &^ (line[0] & line[1] & line[2]) // to one triad
		for box, digits := range line {
			triad, required := (*[3]packed)(cells[9*row+3*box:]), digits&confined
			a, b, c := triad[0], triad[1], triad[2]
			triad[0] = (a & digits).reduced(required &^ (b | c))
			triad[1] = (b & digits).reduced(required &^ (c | a))
			triad[2] = (c & digits).reduced(required &^ (a | b))
		}
	}
	return placeable
}

// survey sorts the cells into the open and wide sets.
func (b *board) survey() {
	var open, wide cellSet
	for cell := len(b.cells) - 1; cell >= 0; cell-- {
		others := b.cells[cell] & (b.cells[cell] - 1)
		open, wide = open.shiftIn(others != 0), wide.shiftIn(others&(others-1) != 0)
	}
	b.open, b.wide = open, wide
}
