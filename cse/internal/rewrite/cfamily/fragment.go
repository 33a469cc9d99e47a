package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// looksLikeFragment reports whether the file is meant to be included in a
// function: it has a statement outside any, or nothing but declarations.
func (r *reader) looksLikeFragment() bool {
	const afterTarget source.Set = " = += -= *= /= [ . -> "
	onlyDeclares := true
	for i := 0; i < len(r.List); {
		next := r.At(i + 1)
		switch {
		case r.Kind(i) == source.Directive:
			onlyDeclares = false
			i++
			continue
		case takesCondition.Has(r.At(i)), r.At(i) == "{",
			r.Kind(i) == source.Word && (afterTarget.Has(next) || next == "(" && assigns.Has(r.At(r.Next(i+1)))):
			return true
		}
		end := r.statementEnd(i)
		onlyDeclares = onlyDeclares && r.At(end) != "{"
		i = r.Next(end)
	}
	return onlyDeclares
}

// A usage is what a fragment shows of a name that it does not declare.
type usage struct {
	isInteger bool // it is in a subscript, or counted with
	hasParts  bool // it has subscripts or members
}

func (r *reader) surveyFragment() {
	const integerSigns source.Set = " ++ -- % << "
	r.usage, r.fluidKind = map[string]usage{}, other
	subscriptEnd := 0
	for i := range r.List {
		if r.fluidKind == other {
			r.fluidKind = r.evidence(i)
		}
		if r.At(i) == "[" {
			subscriptEnd = max(subscriptEnd, r.Next(i))
		}
		if r.Kind(i) == source.Word {
			u := r.usage[r.At(i)]
			u.isInteger = u.isInteger || i < subscriptEnd || integerSigns.Has(r.At(i-1)) || integerSigns.Has(r.At(i+1))
			u.hasParts = u.hasParts || r.Is(i+1, " [ ( . -> ")
			r.usage[r.At(i)] = u
		}
	}
	if r.fluidKind == other {
		r.fluidKind = double
	}
}

// chooseFluidKind finds a statement's floating type: that of its first declared
// name, else of any float literal or function, else of any other, else of the
// statement before.
func (r *reader) chooseFluidKind(from, to int) {
	shown := other
	for i := from; i < to; i++ {
		if s := r.scope.lookup(r.At(i)); s != nil && s.kind.isFloating() {
			shown = s.kind
			break
		}
		if k := r.evidence(i); k != other && shown != single {
			shown = k
		}
	}
	if shown != other {
		r.fluidKind = shown
	}
}

// evidence returns the floating type that a token spells out, if any.
func (r *reader) evidence(i int) kind {
	switch token := r.At(i); {
	case r.Kind(i) == source.Number:
		if k, _ := literalKind(token); k.isFloating() {
			return k
		}
	case token == "double":
		return double
	case token == "float", r.At(i+1) == "(" && strings.HasSuffix(token, "f") && isLibraryFunction(token[:len(token)-1]):
		return single
	}
	return other
}
