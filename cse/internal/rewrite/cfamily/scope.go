package cfamily

import (
	"cmp"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

type scopeKind uint8

const (
	outerScope scopeKind = iota // a file or a namespace
	classScope
	functionScope
	blockScope
	headScope // from `if`, `for` or the like to the end of its body
)

// A scope holds the names declared in it.
type scope struct {
	kind         scopeKind
	parent       *scope
	depth        int
	conditionals int // how many #ifs were open where it began
	names        map[string]*symbol
	unneeded     []*symbol // its variables, until all of them become needed

	function   *scope             // the one that it is in, or is
	returns    cType              // for a function
	formula    *helper            // for a function that only returns a formula
	isMethod   bool               // for a function: members that are not known may hide outer variables
	members    map[string]*symbol // for a method: those that are known
	element    cType              // for a class: how its subscript operators make it behave
	isUnion    bool
	jumpedInto bool // it has a label
	opening    int  // the first token of the statement that opened it
}

type role uint8

const (
	variable role = iota
	typeName
	function
	namespace
)

// A symbol is what a name stands for.
type symbol struct {
	source.Variable
	cType
	name    string
	role    role
	formula *helper // for a function that only returns a formula
}

func (s *scope) lookup(name string) *symbol {
	hidden := false
	for ; s != nil; s = s.parent {
		if found := cmp.Or(s.names[name], s.members[name]); found != nil {
			if hidden && s.kind == outerScope && found.role == variable {
				return nil
			}
			return found
		}
		hidden = hidden || s.isMethod || s.kind == classScope
	}
	return nil
}

func (r *reader) open(kind scopeKind) *scope {
	outer := r.scope
	r.scope = &scope{
		kind: kind, parent: outer, depth: outer.depth + 1, function: outer.function,
		conditionals: len(r.bodyAwaitedAtIf), opening: r.at,
	}
	if kind == functionScope {
		r.scope.function = r.scope
	}
	return r.scope
}

// declare adds a name to the current scope.
func (r *reader) declare(name string, role role, t cType) *symbol {
	s := &symbol{cType: t, name: name, role: role}
	r.takeName(name)
	isConditional := len(r.bodyAwaitedAtIf) > r.scope.conditionals
	s.Needed = isConditional
	if earlier := r.scope.lookup(name); earlier != nil {
		// What looked like a declaration may be something else, or not be compiled.
		earlier.Needed = true
		r.program.Separate(source.NewScope)
		isRepeat := r.scope.names[name] == earlier
		if isRepeat && earlier.role == role && earlier.cType == t {
			earlier.formula = nil
			return earlier
		}
		if isRepeat || isConditional {
			s.cType = cType{}
		}
	}
	if r.inFragment() && r.assumed[name] != nil {
		r.program.Separate(source.NewScope)
	}
	if r.hiddenNames[name] {
		s.cType = cType{}
	}
	r.scope.add(s)
	r.symbols = append(r.symbols, s)
	return s
}

func (s *scope) add(entry *symbol) {
	if s.names == nil {
		s.names = map[string]*symbol{}
	}
	s.names[entry.name], s.unneeded = entry, append(s.unneeded, entry)
}

// inFragment reports whether the current statement is in no function.
func (r *reader) inFragment() bool { return r.program.IsFragment && r.scope.function == nil }

// undeclared returns the symbol for a name that the file uses without declaring it.
func (r *reader) undeclared(name string) *symbol {
	s := r.assumed[name]
	if s == nil {
		s = &symbol{name: name}
		s.Needed = !r.inFragment() || !r.isTemporary(name)
		r.assumed[name] = s
		r.symbols = append(r.symbols, s)
	}
	return s
}

// resolve returns what a name stands for, declared or not.
func (r *reader) resolve(name string) (s *symbol, declared bool) {
	if s = r.scope.lookup(name); s != nil {
		return s, true
	}
	return r.undeclared(name), false
}

// needLocals allows for code that cannot be seen and may read any variable in scope.
func (r *reader) needLocals() {
	for s := r.scope; s != nil; s = s.parent {
		for _, entry := range s.unneeded {
			entry.Needed = true
		}
		s.unneeded = nil
	}
}

// mention allows for whatever a range of tokens may do with the names in it.
func (r *reader) mention(from, to int) {
	for i := from; i < to; i++ {
		switch r.Kind(i) {
		case source.Directive:
			r.directive(i)
		case source.Word:
			name := r.word(i)
			if m := r.macros[name]; m != nil && m.pastes {
				r.needLocals()
			}
			s, _ := r.resolve(name)
			s.Needed = true
			if before := i - 1; s.Storage == source.Local && (r.At(before) == "&" || r.At(before) == "(" && r.At(before-1) == "&") {
				s.Storage = source.Scalar
			}
		}
	}
}

// relate records that a pointer, reference or view may lead into the variables in a range of tokens.
func (r *reader) relate(borrower *symbol, from, to int) {
	for i := from; i < to; i++ {
		if r.Kind(i) != source.Word || r.At(i+1) == "::" {
			continue
		}
		s, declared := r.resolve(r.word(i))
		isFunction := s.role != variable || !declared && r.At(i+1) == "("
		if !isFunction && (s.kind != integer || !s.isScalar()) {
			borrower.Relate(&s.Variable)
			s.Tangled = s.Tangled || s == borrower && s.class != nil
		}
	}
}

// word returns the name at token i, joined up if it is continued over lines.
func (r *reader) word(i int) string {
	name := r.At(i)
	if strings.Contains(name, `\`) {
		name = strings.Join(strings.Fields(strings.ReplaceAll(name, `\`, "")), "")
	}
	return name
}
