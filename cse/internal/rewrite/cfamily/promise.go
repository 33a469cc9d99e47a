package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// A usage is what the file shows of a name, apart from any declaration.
type usage struct {
	isSubscript bool // it stands directly in square brackets
	isCounted   bool // it is next to an operator of integers
	isAssigned  bool // as name(i) = value

	withParts []int32 // the tokens at which it has subscripts or members
}

func (u *usage) hasParts() bool { return len(u.withParts) > 0 }

func (r *reader) usageOf(name string) *usage { return cmp.Or(r.usage[name], &unused) }

var unused usage

// hasPartsInScope reports whether a name that is being declared has subscripts
// or members further on. Another function may use the same name for an array.
func (r *reader) hasPartsInScope(name string) bool {
	tokens := r.usageOf(name).withParts
	if r.scope.end == 0 || r.scope.function == nil {
		return len(tokens) > 0
	}
	if len(r.including) > 1 { // those tokens are not a header's
		return false
	}
	next, _ := slices.BinarySearch(tokens, int32(r.scope.opening))
	return next < len(tokens) && int(tokens[next]) < r.scope.end
}

// surveyUsage is for the names whose types the file does not give.
func (r *reader) surveyUsage() {
	const integerSigns source.Set = " ++ -- % << "
	r.usage = map[string]*usage{}
	var open []int
	path := 0 // the first word of the last name
	for i := range r.List {
		if r.Next(i) > i+1 {
			open = append(open, i)
		} else if len(open) > 0 && r.Next(open[len(open)-1]) == i+1 {
			open = open[:len(open)-1]
		}
		if r.Kind(i) != source.Word {
			continue
		}
		if !r.Is(i-1, " . -> ") {
			path = i
		}
		u, hasParts := r.newUsage(r.At(i)), r.Is(i+1, " [ ( . -> ")
		if !hasParts && len(open) > 0 && r.At(open[len(open)-1]) == "[" { // p->size.x is one, though q->x may be an array
			r.newUsage(r.program.Slice(r.Span(path, i+1))).isSubscript = true
		}
		u.isCounted = u.isCounted || r.Kind(i-1) == source.Sign && r.Is(i-1, integerSigns) || r.Is(i+1, integerSigns)
		if hasParts {
			u.withParts = append(u.withParts, int32(i))
		}
		u.isAssigned = u.isAssigned || r.At(i+1) == "(" && r.Is(r.Next(i+1), assigns)
	}
}

func (r *reader) newUsage(name string) *usage {
	if r.usage[name] == nil {
		r.usage[name] = &usage{}
	}
	return r.usage[name]
}

// withPromises returns the type of a variable, as far as the user has promised
// what the file does not show. The name is empty for a type by itself.
func (r *reader) withPromises(t cType, name string) cType {
	if t.kind != unknown {
		return t
	}
	// These are classes, even if everything is promised to be real.
	isClass := t.class != nil || strings.HasPrefix(t.name, "std::") || strings.HasPrefix(t.name, "Eigen::") || strings.HasSuffix(t.name, ">")
	plain := strings.TrimSuffix(strings.TrimPrefix(t.name, "typename "), "<>")
	isContainer := t.depth == 0 && (isClass || r.hasPartsInScope(name))
	switch {
	case isContainer && r.promises.IsReal(name) && !r.promises.IsRealArray(plain):
		t.promise = name
	case r.promises.IsReal(plain):
		t.promise = plain
	case r.promises.IsReal(name):
		t.promise = name
	default:
		return t
	}
	if t.kind = promised; isContainer {
		t.depth, t.callable, t.isUnranked, t.name = 1, true, true, ""
		t.pointers++ // it may be a view
	} else if isClass {
		t.name = ""
	} else {
		t.borrows = t.borrows && t.depth > 0
		r.promisedTypes[t.name] = true
	}
	return t
}

// undeclaredType returns the type of a name, or a member, that has no declaration in sight.
func (r *reader) undeclaredType(name string) cType {
	last := name[strings.LastIndexAny(name, ".>")+1:]
	t, u := cType{kind: promised, promise: name}, cmp.Or(r.usage[name], r.usageOf(last))
	switch isReal := r.promises.IsReal(name) || r.promises.IsReal(last); {
	case u.isSubscript || isReal && u.isCounted:
		t = cType{kind: integer}
	case !isReal:
		t = cType{}
	}
	if u.hasParts() {
		t.depth, t.callable, t.isUnranked = 1, true, true
	}
	return t
}

// rely records the promise, if any, that a type stands on.
func (b *builder) rely(t cType) {
	if t.promise != "" {
		b.relies.Real = append(b.relies.Real, t.promise)
	}
}

// chooseFloating finds the floating type in which a statement with promised
// operands is written: that of its first declared name, else of any float
// literal or function, else of any other, else of the statement before.
func (r *reader) chooseFloating(from, to int) {
	shown := other
	for i := from; i < to; i++ {
		if r.Kind(i) == source.Sign {
			continue
		}
		if s := r.scope.lookup(r.At(i)); s != nil && s.kind.isFloating() {
			shown = s.kind
			break
		}
		if k := r.evidence(i); k != other && shown != single {
			shown = k
		}
	}
	if shown != other {
		r.floating = shown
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

// concrete returns the kind in which the current statement computes with a value.
func (r *reader) concrete(k kind) kind {
	if k == promised {
		return r.floating
	}
	return k
}
