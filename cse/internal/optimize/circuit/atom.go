package circuit

import (
	"slices"

	"example.com/hapax/cse/internal/optimize/field"
)

// A Symbol describes an atom, apart from its arguments. All forms of a circuit share their symbols.
type Symbol struct {
	Label    int32 // what it stands for, which only the circuit's maker knows
	Inverted bool  // it is the reciprocal of its argument, and multiplying by it is a division

	Value   field.Residue
	Sample  float64 // its magnitude
	Support uint64  // one bit

	// Partner, unless 0, is the value of another atom such that the squares
	// of the two add up to 1.
	Partner field.Residue
}

// Arguments are those of an atom. They are optimised like results.
type Arguments struct {
	refs  [3]Ref
	count uint8
}

// NewArguments returns up to three arguments.
func NewArguments(args ...Ref) (a Arguments) {
	a.count = uint8(copy(a.refs[:], args))
	return a
}

// Args returns the arguments, which may be changed in place.
func (a *Arguments) Args() []Ref { return a.refs[:a.count] }

// An application is a symbol, by its index, with arguments.
type application struct {
	symbol int32
	Arguments
}

// NewAtom adds an atom to a circuit that has not been rebuilt.
func (c *Circuit) NewAtom(s Symbol, args Arguments) Ref {
	c.symbols = append(c.symbols, s)
	return c.placeAtom(application{int32(len(c.symbols) - 1), args})
}

func (c *Circuit) placeAtom(a application) Ref {
	var degree int32
	for _, arg := range a.Args() {
		degree = max(degree, c.Node(arg).Degree)
	}
	c.atoms = append(c.atoms, a)
	s := &c.symbols[a.symbol]
	return c.place(Node{
		Op: Atom, Value: s.Value, Support: s.Support, Magnitude: s.Sample, Degree: degree + 1,
		Inverted: s.Inverted, atom: int32(len(c.atoms) - 1),
	})
}

// Symbol returns the description of an atom.
func (c *Circuit) Symbol(atom Ref) *Symbol { return &c.symbols[c.atoms[c.Node(atom).atom].symbol] }

// Args returns the arguments of an atom.
func (c *Circuit) Args(atom Ref) []Ref { return c.atoms[c.Node(atom).atom].Args() }

// Partner returns the atom whose square is 1 - r*r, or None.
func (c *Circuit) Partner(r Ref) Ref {
	if c.Node(r).Op != Atom || c.Symbol(r).Partner == 0 {
		return None
	}
	partner := c.Find(c.Symbol(r).Partner)
	if partner == None || c.Node(partner).Op != Atom {
		return None
	}
	return partner
}

// HasQuotients reports whether the circuit divides by anything but constants.
func (c *Circuit) HasQuotients() bool {
	return slices.ContainsFunc(c.symbols, func(s Symbol) bool { return s.Inverted })
}
