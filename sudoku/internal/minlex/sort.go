package minlex

// Three values at a time are sorted by sorting networks, which have no branches to mispredict.

// sortWithin sorts three values, of which only tied neighbours may pass each other.
func sortWithin[N uint32 | uint64](x, y, z N, firstTie, secondTie bool) (_, _, _ N) {
	if firstTie {
		x, y = min(x, y), max(x, y)
	}
	if secondTie {
		y, z = min(y, z), max(y, z)
		if firstTie {
			x, y = min(x, y), max(x, y)
		}
	}
	return x, y, z
}

func sort3[N uint32 | uint64](x, y, z N) (_, _, _ N) { return sortWithin(x, y, z, true, true) }

// lineKeys has a row, or a greater number, for each of nine lines.
type lineKeys [9]uint64

// sortLines sorts the lines of each band by their keys, and the bands by their
// least. It writes the order, with lines counted from first, unless a
// comparison is in doubt.
func sortLines(order *[9]uint8, keys *lineKeys, first uint8) bool {
	var bands [3]uint64 // each its least key, above its three lines
	var doubts uint32
	for band := range uint64(3) {
		line := func(i uint64) uint64 { return keys[3*band+i]<<tagBits | (3*band + i) }
		x, y, z := sort3(line(0), line(1), line(2))
		doubts |= inDoubt(x, y) | inDoubt(y, z)
		bands[band] = x | y%16<<4 | z%16<<8
	}
	bands[0], bands[1], bands[2] = sort3(bands[0], bands[1], bands[2])
	if doubts|inDoubt(bands[0], bands[1])|inDoubt(bands[1], bands[2]) != 0 {
		return false
	}
	for i, band := range &bands {
		order[3*i], order[3*i+1], order[3*i+2] = first+uint8(band%16), first+uint8(band>>4%16), first+uint8(band>>8%16)
	}
	return true
}

// tagBits is the room under a key for the lines that it carries along.
const tagBits = 12

// inDoubt is 1 if two tagged keys are equal to the end, or up to a cell that is
// fresh in both.
func inDoubt(a, b uint64) uint32 {
	both := a & b
	freshInBoth := both & (both >> 1) & (0x444_444_444 << tagBits) // only fresh has both high bits
	return bit(freshInBoth|(1<<tagBits-1) >= a^b)
}

// bit compiles to no branch.
func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
