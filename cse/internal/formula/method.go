package formula

import (
	"fmt"
	"strings"

	"example.com/hapax/cse/internal/syntax"
)

// In SymPy a function may be written as a method, e.diff(x), whose first argument stands before the dot.

func sympyMethods() vocabulary {
	methods := vocabulary{"diff": differentiation(), "jacobian": jacobian(), "subs": sympySubs()}
	add(methods, "doit evalf simplify trigsimp expand factor", wrapper())
	// These would otherwise be read as unknown functions.
	refuse(methods, symbolic, "integrate xreplace n coeff series limit conjugate det inv trace transpose dot cross norm")
	return methods
}

// method returns the function of a name with a dot in it, if what follows the last one is a method.
// The parser has given the first argument, unless that is the rest of the name.
func (b *builder) method(name string) (f function, isMethod bool) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !b.Methods {
		return f, false
	}
	method, isMethod := sympyMethods()[name[dot+1:]]
	switch {
	case dot == 0 && !isMethod:
		return refused(name, "is not a method that is known"), true
	case dot == 0 || !isMethod:
		return method, isMethod
	}
	return ofLists(0, many, func(b *builder, x []syntax.Value) (syntax.Value, error) {
		// Any other name may be a module, or a function of time as dynamicsymbols makes it.
		if !b.words.named(name[:dot]).isAssigned {
			return syntax.Value{}, fmt.Errorf("%s is a method of %s, which no line above assigns; write a function of time as q(t)", name, name[:dot])
		}
		receiver, err := b.Name(syntax.Span{Start: b.calling.Start, End: b.calling.Start + int32(dot)})
		if receiver.Span = b.calling; err != nil {
			return receiver, err
		}
		return b.call(name, &method, append([]syntax.Value{receiver}, x...))
	}), true
}
