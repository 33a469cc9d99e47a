package formula

import (
	"slices"

	"example.com/hapax/internal/base/diag"
)

// SymPy prints Euler's number as E, and Young's modulus too. Only the user knows
// which a text means, and likewise for I.

// settled returns the notation in which the given names are inputs or constants.
func (n Notation) settled(symbols, constants []string) (*Notation, error) {
	for _, name := range constants {
		switch {
		case name != "E":
			return nil, diag.Errorf("%v can be only E, for Euler's number", diag.Option{Field: "Constants"})
		case slices.Contains(symbols, name):
			return nil, diag.Errorf("E cannot be both an input and a constant")
		}
		n.eulersNumber = name
	}
	n.ambiguous = slices.DeleteFunc(slices.Clone(n.ambiguous), func(name string) bool {
		return slices.Contains(symbols, name) || slices.Contains(constants, name)
	})
	n.symbols = symbols
	return &n, nil
}

// askAbout returns the question of what the ambiguous name at an offset means.
func (b *builder) askAbout(name string, at int) error {
	symbols := name
	for _, other := range []string{"E", "I"} {
		if other != name && slices.Contains(b.symbols, other) {
			symbols = "E,I"
		}
	}
	asInput := diag.Option{Field: "Symbols", Value: symbols}
	if name == "I" {
		return b.parser.Errorf(at, "I may be the imaginary unit, and only real numbers are supported; if it is an input, give %v", asInput)
	}
	return b.parser.Errorf(at, "E may be Euler's number or an input; give %v or %v", diag.Option{Field: "Constants", Value: name}, asInput)
}
