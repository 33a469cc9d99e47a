package matlab

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// MATLAB has no declarations, and a formula means something else for integers,
// matrices and function handles. So a rewritten block tests the classes of its
// inputs once, at run time, and keeps its original statements for any that fail:
//
//	cse_real = isa(q, 'double') && isreal(q);
//	if cse_real
//	  (the new statements)
//	else
//	  (the original ones)
//	end

const (
	testVariable             = "cse_real"
	testFunctions source.Set = " isa isreal isscalar exist nargout " + testVariable + " "
	// callCost is what one call in the test costs, in operations on scalars.
	callCost = 4
)

// A writer gives the notation of MATLAB.
type writer struct {
	promises   source.Promises
	variables  map[*source.Variable]*variable
	workspaces map[*source.Assignment]*workspace
	nargouts   []int // for each guard from the first, the n of its nargout > n
}

// Notation implements source.Writer.
func (w *writer) Notation(block []*source.Assignment) (*source.Notation, error) {
	space := w.workspaces[block[0]]
	n := &source.Notation{
		Style: emit.MatlabStyle(), Define: "%s = %s;", Hidden: space.hidden,
		Operand: func(o *source.Operand) string { return o.Text },
	}
	tests, names := w.tests(block)
	if len(tests) == 0 {
		return n, nil
	}
	for name := range strings.FieldsSeq(string(testFunctions)) {
		if space.takes(name) {
			return nil, source.Cause("the file has taken a name that the test of classes needs").Of(name)
		}
	}
	test := testVariable + " = " + strings.Join(tests, " && ") + ";"
	n.FastPath = &source.FastPath{
		Test: test, If: "if " + testVariable, Else: "else", End: "end",
		Names: names, Cost: callCost * int64(strings.Count(test, "(")),
	}
	return n, nil
}

// tests returns what must hold at the start of a block, and the variables that this is about.
func (w *writer) tests(block []*source.Assignment) (tests, names []string) {
	settled := map[*source.Variable]bool{} // it is tested, or the block has given all of it a value
	stored := map[*source.Place]bool{}
	for _, a := range block {
		for _, operand := range a.Operands {
			for _, place := range operand.Reads {
				v := w.variables[place.Variable]
				if settled[place.Variable] {
					continue
				}
				settled[place.Variable] = true
				test := w.test(v, stored[place])
				if test == "" {
					continue
				}
				if a.Guard != block[0].Guard { // it need not exist unless it is wanted
					test = fmt.Sprintf("(nargout <= %d || (%s))", w.nargouts[a.Guard-1], test)
				}
				tests, names = append(tests, test), append(names, v.name)
			}
		}
		if stored[a.Target] = true; a.Target.Text == w.variables[a.Target.Variable].name {
			settled[a.Target.Variable] = true
		}
	}
	return tests, names
}

// test returns what must hold of one variable. If the block stores an element
// and loads it again, the array converts it, unless the store creates the array.
func (w *writer) test(v *variable, mayBeCreated bool) string {
	var parts []string
	if v.unproven.holds && !w.promises.IsReal(v.name) {
		parts = append(parts, "isa("+v.name+", 'double')", "isreal("+v.name+")")
	}
	if v.presumed.holds && !v.shaped.holds {
		parts = append(parts, "isscalar("+v.name+")")
	}
	exists := "exist('" + v.name + "', 'var')"
	switch {
	case mayBeCreated && len(parts) > 0:
		return "(~" + exists + " || (" + strings.Join(parts, " && ") + "))"
	case v.isOutside && !mayBeCreated && !w.promises.IsRealArray(v.name) && (len(parts) > 0 || v.isCalled): // it may be a function
		parts = slices.Insert(parts, 0, exists)
	}
	return strings.Join(parts, " && ")
}

// hiddenOps returns the functions whose names the file has taken.
func (w *workspace) hiddenOps() (hidden []graph.Op) {
	for name, op := range functionOps() {
		if w.takes(name) {
			hidden = append(hidden, op)
		}
	}
	return hidden
}

// withoutFallbacks returns the statements as if each test that an earlier rewrite added had passed.
func (r *reader) withoutFallbacks(statements []statement) []statement {
	var kept []statement
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if r.At(s.from) == testVariable && r.At(s.from+1) == "=" && i+1 < len(statements) && r.opensFastPath(statements[i+1]) {
			continue
		}
		if r.opensFastPath(s) {
			otherwise := r.nextKeyword(statements, i+1)
			end := r.nextKeyword(statements, otherwise+1)
			if end < len(statements) && r.At(statements[otherwise].from) == "else" && r.At(statements[end].from) == "end" && end > otherwise+1 {
				r.program.Fallbacks = append(r.program.Fallbacks, r.Span(statements[otherwise+1].from, statements[end-1].to))
				kept, i = append(kept, statements[i+1:otherwise]...), end
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

func (r *reader) opensFastPath(s statement) bool {
	return s.to == s.from+2 && r.At(s.from) == "if" && r.At(s.from+1) == testVariable
}

func (r *reader) nextKeyword(statements []statement, i int) int {
	for i < len(statements) && !keywords.Has(r.At(statements[i].from)) {
		i++
	}
	return i
}
