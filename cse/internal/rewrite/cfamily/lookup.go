package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// C++ has more ways than a declaration to change what a name means: a
// template's parameters, using, and members that are declared further down.

// A templateHead holds the parameters of a template whose body has not begun.
type templateHead struct {
	types  []string
	values map[string]cType
}

func (r *reader) readTemplateHead() {
	end := r.anglesEnd(r.at+1, len(r.List))
	if r.template.values == nil {
		r.template.values = map[string]cType{}
	}
	for i := r.at + 2; i < end-1; {
		next := r.parameterEnd(i, end-1)
		name := r.Find(i, next, " = ") - 1
		if r.Kind(name) == source.Word && name > i && r.Is(i, " typename class template ") {
			r.template.types = append(r.template.types, r.At(name))
		} else if r.Kind(name) == source.Word && name > i {
			r.template.values[r.At(name)] = r.specifiers(i, name).cType
		}
		i = next + 1
	}
	r.skip(r.at, max(end, r.at+1))
}

// declareTemplateParameters puts them in the scope that has just opened.
func (r *reader) declareTemplateParameters() {
	for _, name := range r.template.types {
		r.declare(name, typeName, unknownType(name))
	}
	for name, t := range r.template.values {
		r.declare(name, variable, t).isConstant = true
	}
	r.template = templateHead{}
}

func (r *reader) using(start, end int) {
	name, isStd := r.At(end-1), r.At(start+1) == "std"
	switch {
	case r.At(start+2) == "=":
		r.declare(r.At(start+1), typeName, r.specifiers(start+3, end).cType)
	case r.At(start+1) == "namespace":
		r.usedNamespaces[name] = true
		r.overloadsPlainNames = r.overloadsPlainNames || name == "std"
		if s := r.scope.lookup(name); s != nil && s.role == namespace {
			for member := range s.class.names {
				r.hideLibraryFunction(member)
			}
		}
	case isStd || r.At(start+1) == "Eigen":
		r.usedNamespaces[r.At(start+1)+"::"+name] = true
	default:
		r.declare(name, imported, cType{})
	}
}

// hideLaterMembers allows for a method calling one that its class declares further down.
func (r *reader) hideLaterMembers(brace int) {
	for i := brace + 1; i < r.Next(brace); i = r.Next(i) {
		switch {
		case r.Kind(i) != source.Word:
		case r.At(i+1) == "(" && r.Kind(i-1) == source.Word:
			r.hideLibraryFunction(r.At(i))
		case r.At(i) == "using" && r.At(i+2) == "=":
			r.laterType(r.At(i + 1))
		case r.At(i) == "typedef":
			r.laterType(r.At(r.Find(i, r.Next(brace), " ; ") - 1))
		}
	}
}

// laterType hides an outer type until the class's own is declared.
func (r *reader) laterType(name string) {
	if r.scope.lookup(name) != nil {
		r.declare(name, typeName, cType{})
	}
}

func (r *reader) hideLibraryFunction(name string) {
	if _, isWolfram := wolframOp(name); isWolfram || isLibraryFunction(name) || isLibraryFunction(name[:len(name)-1]) {
		r.declareFunction(name, cType{})
	}
}

// lookupQualified finds a name that may have namespaces before it, as amrex::Real has.
func (r *reader) lookupQualified(name string) *symbol {
	first, rest, isQualified := strings.Cut(name, "::")
	s := r.scope.lookup(first)
	for isQualified {
		if s == nil || s.role != namespace {
			return nil
		}
		first, rest, isQualified = strings.Cut(rest, "::")
		s = s.class.names[first]
	}
	return s
}
