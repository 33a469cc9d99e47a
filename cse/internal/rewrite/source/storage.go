package source

import "strings"

// Storage says by what other names a variable may be reached.
type Storage uint8

// The kinds of storage.
const (
	Local     Storage = iota // by none
	Scalar                   // a pointer or a reference may lead to this number
	Elements                 // a reference may stand for one of its elements
	Reference                // it may stand for anything that is not local
)

// A Variable is a declared name: a number, an array or an object.
type Variable struct {
	Storage Storage
	// LocalName is set if a compiler would warn when nothing names the variable.
	LocalName string
	// HasMany means that it is known to have several elements, so that it
	// cannot be a pointer to one Scalar.
	HasMany bool
	// Tangled means that one of its members may point to another.
	Tangled bool
	// Needed means that code which is not understood may read it.
	Needed bool
	// Voided means that (void)name; needs its declaration, though not its value.
	Voided bool
	// Fixed means that every store to it must stay, even one that is overwritten.
	Fixed bool
	// Constant is its value if a literal sets it for good, and otherwise 0.
	Constant float64

	relative *Variable // leads to the head of its family
	whole    *Place
	places   map[string]*Place
	ranks    map[string]int // how many subscripts each member was first seen with
}

// A Place is a variable, or a part of one, that holds a value.
type Place struct {
	Variable *Variable
	Text     string // as it was first written
	// Vague means that it may overlap the variable's other places, as x[i] does.
	Vague bool

	term Term
}

// Whole returns the place that is all of the variable.
func (v *Variable) Whole(name string) *Place {
	if v.whole == nil {
		v.whole = &Place{Variable: v, Text: name, Vague: true}
	}
	return v.whole
}

// Part returns a place that is known only by its text, such as x[i].
func (v *Variable) Part(text string) *Place { return v.place(text, text, true) }

// Element returns the place at the given subscripts, which are decimal
// integers, of a member or, if that is empty, of the variable itself.
func (v *Variable) Element(member string, subscripts []string, text string) *Place {
	if member == "" && len(subscripts) == 0 {
		return v.Whole(text)
	}
	key := member + " " + strings.Join(subscripts, " ")
	if place := v.places[key]; place != nil {
		return place
	}
	if v.ranks == nil {
		v.ranks = map[string]int{}
	}
	if _, known := v.ranks[member]; !known {
		v.ranks[member] = len(subscripts)
	}
	// M(3) may be M(0,1).
	return v.place(key, text, v.ranks[member] != len(subscripts))
}

func (v *Variable) place(key, text string, vague bool) *Place {
	if v.places[key] == nil {
		if v.places == nil {
			v.places = map[string]*Place{}
		}
		v.places[key] = &Place{Variable: v, Text: text, Vague: vague}
	}
	return v.places[key]
}

// Relate records that two variables may share storage, as after q = p + 1.
func (v *Variable) Relate(other *Variable) {
	if a, b := v.Family(), other.Family(); a != b {
		a.relative = b
	}
}

// Family returns the same variable for all that are related.
func (v *Variable) Family() *Variable {
	for v.relative != nil {
		if v.relative.relative != nil {
			v.relative = v.relative.relative
		}
		v = v.relative
	}
	return v
}
