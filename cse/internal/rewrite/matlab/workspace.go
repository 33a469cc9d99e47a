package matlab

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// A workspace holds the variables of a function, or of the script.
type workspace struct {
	variables map[string]*variable
	name      string // of its function
	isScript  bool
	// isOpen means that code which is out of sight may read and write its variables.
	isOpen    bool
	hidden    []graph.Op      // the functions whose names the file has taken
	functions map[string]bool // those that the file defines
}

func (r *reader) newWorkspace(isScript bool) *workspace {
	return &workspace{name: source.Script, variables: map[string]*variable{}, isScript: isScript, functions: r.functions}
}

// takes reports whether the file gives a name a meaning of its own.
func (w *workspace) takes(name string) bool {
	return w.functions[name] || w.variables[name] != nil && w.variables[name].isDefined
}

// A variable is described by what holds of every value that it is ever given.
type variable struct {
	source.Variable
	name      string
	isDefined bool // else the name may be a function
	isOutside bool // a script reads it before it assigns it, so it is the caller's, or a function
	outlives  bool // the call of its function
	isCalled  bool // it has round brackets after it

	shaped   trait // it may be an array
	exotic   trait // it is seen to be of a class with its own arithmetic, or a function handle
	unproven trait // it is not shown to be a real double
	presumed trait // it is a scalar only if some x(1) is an element, and not a call
}

// A trait passes from a variable to those that are computed from it.
type trait struct {
	holds bool
	heirs []*trait
}

func (t *trait) set() {
	for pending := []*trait{t}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], next.heirs...)
		next.holds, next.heirs = true, nil
	}
}

func (t *trait) passTo(heir *trait) {
	if t.holds {
		heir.set()
	} else if last := len(t.heirs) - 1; last < 0 || t.heirs[last] != heir { // a long statement names a variable many times
		t.heirs = append(t.heirs, heir)
	}
}

func (w *workspace) variable(name string) *variable {
	if w.variables[name] == nil {
		w.variables[name] = &variable{name: name}
	}
	return w.variables[name]
}
