package cells

// Decode reads digits, with '.' or '0' for a blank. It reports whether the
// text had no other character.
func Decode(grid *[81]uint8, text *[81]byte) bool { return decodePortable(grid, text) }

// Encode writes digits, with '.' for a blank.
func Encode(text *[81]byte, grid *[81]uint8) { encodePortable(text, grid) }

// Clues returns the cells that are not blank.
func Clues(grid *[81]uint8) Set { return cluesPortable(grid) }

// Consistent reports whether no row, column or box has a digit twice. No cell
// may be above 9.
func Consistent(grid *[81]uint8) bool { return consistentPortable(grid) }
