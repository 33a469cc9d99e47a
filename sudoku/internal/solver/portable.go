package solver

import "math/bits"

// The portable kernel is SIMD within a register: one 64-bit word holds the same
// cell of several boards, and carries are kept from crossing between them.

var portable = kernel{"portable", portableLanes, propagatePortable, loadPortable, storePortable}

// candidatesOf gives a blank every digit, and a value above 9 none.
var candidatesOf = [256]uint16{allDigits, 1, 2, 4, 8, 16, 32, 64, 128, 256}

func loadPortable(cells *candidates, grid *[81]uint8) {
	for cell, clue := range grid {
		cells[cell] = candidatesOf[clue]
	}
}

func storePortable(cells *candidates, grid *[81]uint8) {
	for cell, digit := range cells {
		grid[cell] = uint8(bits.Len16(digit))
	}
}

// A packed word holds one set of digits for each of six boards, ten bits
// apart. The spare bit above each set catches carries.
type packed uint64

const (
	portableLanes = 6
	laneBits      = 10

	packedOnes   packed = (1<<(portableLanes*laneBits) - 1) / (1<<laneBits - 1)
	packedDigits        = packedOnes * allDigits
)

func (p packed) lane(i int) uint16 { return uint16(p>>(uint(i)*laneBits&63)) & allDigits }

// carries returns the spare bit of the lanes where p has a digit.
func (p packed) carries() packed { return (p + packedDigits) &^ packedDigits }

// occupied returns all digits in the lanes where p has any.
func (p packed) occupied() packed {
	carries := p.carries()
	return carries - carries>>9
}

func (p packed) withoutLowest() packed { return p & (p + packedDigits) }

// single returns p in the lanes where it has exactly one digit.
func (p packed) single() packed { return p &^ p.withoutLowest().occupied() }

// narrowedTo returns the lowest of the digits in the lanes that have any, and p in the others.
func (p packed) narrowedTo(digits packed) packed {
	return p&^digits.occupied() | digits&^(digits+packedDigits)
}

func propagatePortable(boards *[maxLanes]board) (failed, stalled laneSet) {
	var cells, before [81]packed
	for i := range cells {
		cells[i] = packed(boards[0].cells[i]) | packed(boards[1].cells[i])<<laneBits |
			packed(boards[2].cells[i])<<(2*laneBits) | packed(boards[3].cells[i])<<(3*laneBits) |
			packed(boards[4].cells[i])<<(4*laneBits) | packed(boards[5].cells[i])<<(5*laneBits)
	}
	placeable := packedDigits // the digits that have had a place in every chute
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
	viable := placeable + packedOnes // the carries
	for i, cell := range &cells {
		removed |= before[i] ^ cell
		viable &= cell + packedDigits
		boards[0].cells[i], boards[1].cells[i], boards[2].cells[i] = cell.lane(0), cell.lane(1), cell.lane(2)
		boards[3].cells[i], boards[4].cells[i], boards[5].cells[i] = cell.lane(3), cell.lane(4), cell.lane(5)
	}
	for lane := range portableLanes {
		if (viable>>9).lane(lane)&1 == 0 {
			failed |= 1 << lane
		}
		if removed.lane(lane) == 0 {
			stalled |= 1 << lane
		}
	}
	if stalled&^failed != 0 {
		survey(&cells, boards)
	}
	return failed, stalled
}

// allowedTriads applies the first two rules to a chute, given line by line. It
// returns the digits that each triad may hold.
func allowedTriads(chute *[27]packed, allowed *[3][3]packed) {
	var possible [3][3]packed
	for i := range 3 {
		line := (*[9]packed)(chute[9*i:])
		left := line[0].single() | line[1].single() | line[2].single()
		middle := line[3].single() | line[4].single() | line[5].single()
		right := line[6].single() | line[7].single() | line[8].single()
		possible[i][0] = (line[0] | line[1] | line[2]) &^ (middle | right)
		possible[i][1] = (line[3] | line[4] | line[5]) &^ (left | right)
		possible[i][2] = (line[6] | line[7] | line[8]) &^ (left | middle)
	}
	for i := range 3 {
		line, second, third := &possible[i], &possible[(i+1)%3], &possible[(i+2)%3]
		allowed[i][0] = line[0] & (second[1]&third[2] | second[2]&third[1])
		allowed[i][1] = line[1] & (second[2]&third[0] | second[0]&third[2])
		allowed[i][2] = line[2] & (second[0]&third[1] | second[1]&third[0])
	}
}

// reduceStack applies the first two rules to the stack that starts at
// cells[0], and returns the digits that have a place in it.
func reduceStack(cells *[75]packed) packed {
	var columns [27]packed
	for row := range 9 {
		columns[row], columns[9+row], columns[18+row] = cells[9*row], cells[9*row+1], cells[9*row+2]
	}
	var allowed [3][3]packed
	allowedTriads(&columns, &allowed)
	for box := range 3 {
		rows := (*[21]packed)(cells[27*box:])
		for column := range 3 {
			digits := allowed[column][box]
			rows[column] &= digits
			rows[9+column] &= digits
			rows[18+column] &= digits
		}
	}
	return allowed[0][0] | allowed[0][1] | allowed[0][2]
}

// reduceBand applies all three rules, and returns the digits that have a place in the band.
func reduceBand(cells *[27]packed) packed {
	var allowed [3][3]packed
	allowedTriads(cells, &allowed)
	for row := range 3 {
		line := &allowed[row]
		spread := line[0]&line[1] | (line[0]|line[1])&line[2] // over two triads or more
		for box, digits := range line {
			triad, required := (*[3]packed)(cells[9*row+3*box:]), digits&^spread
			a, b, c := triad[0], triad[1], triad[2]
			triad[0] = (a & digits).narrowedTo(required &^ (b | c))
			triad[1] = (b & digits).narrowedTo(required &^ (c | a))
			triad[2] = (c & digits).narrowedTo(required &^ (a | b))
		}
	}
	return allowed[0][0] | allowed[0][1] | allowed[0][2]
}

// survey fills in the boards' open and wide sets.
func survey(cells *[81]packed, boards *[maxLanes]board) {
	var open, wide [9]packed // a bit for each cell of a row
	for row := range 9 {
		var openBits, wideBits packed
		for _, cell := range (*[9]packed)(cells[9*row:]) {
			others := cell.withoutLowest()
			openBits = openBits>>1 | others.carries()
			wideBits = wideBits>>1 | others.withoutLowest().carries()
		}
		open[row], wide[row] = openBits>>1, wideBits>>1
	}
	for lane := range portableLanes {
		boards[lane].open, boards[lane].wide = joinRows(&open, lane), joinRows(&wide, lane)
	}
}

// joinRows returns the set of cells that one lane of the rows holds.
func joinRows(rows *[9]packed, lane int) (set cellSet) {
	for row := 8; row >= 0; row-- {
		set = cellSet{set.low<<9 | uint64(rows[row].lane(lane)), set.high<<9 | set.low>>(64-9)}
	}
	return set
}
