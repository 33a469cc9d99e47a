package rewrite

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// A Run is a series of assignments that is optimised as a whole. Each value that
// it reads is either one that it has stored, or was there when it began.
type Run struct {
	Formulas

	assignments []*source.Assignment
	isHeld      bool   // it stays as it is written
	stays       []bool // for each assignment: its store may be read, so its slots are roots
	inputs      []input
}

// An input is an operand that the run reads from outside.
type input struct {
	*source.Operand
	id                  graph.ID
	firstRead, lastRead int
}

// formRuns divides the assignments into runs. Each that is held is a run by itself.
func formRuns(p *source.Program, held []bool) []*Run {
	var runs []*Run
	var r *Run
	var stores *storeLog
	for i, a := range p.Assignments {
		if r == nil || r.isHeld || held[i] || !r.admits(a, stores) {
			r, stores = &Run{Formulas: Formulas{Float32: a.Float32}, isHeld: held[i] || a.IsExpanded}, newStoreLog()
			runs = append(runs, r)
		}
		if a.Target != nil {
			stores.record(a.Target, len(r.assignments))
		}
		r.assignments = append(r.assignments, a)
	}
	// A statement cannot be split between runs.
	for i := 1; i < len(runs); i++ {
		if before := runs[i-1].assignments; before[len(before)-1].Statement == runs[i].assignments[0].Statement {
			runs[i-1].isHeld, runs[i].isHeld = true, true
		}
	}
	return runs
}

func (r *Run) admits(a *source.Assignment, stores *storeLog) bool {
	if a.Boundary != source.Adjacent || a.Float32 != r.Float32 || r.needsBraces() && a.AfterDeclaration {
		return false
	}
	for _, operand := range a.Operands {
		for _, place := range operand.Reads {
			if stores.firstOverlap(place) != never {
				return false
			}
			time, stored := stores.last[place]
			if stored && (!r.assignments[time].Faithful || operand.Place() == nil || operand.Converted) {
				return false
			}
		}
	}
	return true
}

// needsBraces reports whether new declarations must go in a block of their own.
// A jump that may pass one declaration may pass more.
func (r *Run) needsBraces() bool {
	first := r.assignments[0]
	return first.IsBody || first.MayBeJumped && !first.Declares
}

// A variableSet holds the variables that some series of assignments reads from
// outside. The value of any other is never read after the series that stores
// it, whatever the loops and jumps, unless the variable is Needed.
type variableSet map[*source.Variable]bool

func (s variableSet) addInputs(assignments []*source.Assignment) {
	stored := map[*source.Place]bool{}
	for _, a := range assignments {
		for _, operand := range a.Operands {
			if place := operand.Place(); place == nil || !stored[place] {
				for _, place := range operand.Reads {
					s[place.Variable] = true
				}
			}
		}
		stored[a.Target] = !a.Gathers
	}
}

func (s variableSet) isLive(v *source.Variable) bool { return v.Needed || s[v] }

// findStaying reports which assignments store a value that may be read after the last of them.
func findStaying(assignments []*source.Assignment, exposed variableSet) []bool {
	stays := make([]bool, len(assignments))
	overwrittenIn := map[*source.Place]int{} // the guard of the next store
	for i := len(assignments) - 1; i >= 0; i-- {
		a := assignments[i]
		guard, isOverwritten := overwrittenIn[a.Target]
		stays[i] = a.Target == nil || a.Target.Variable.Fixed ||
			exposed.isLive(a.Target.Variable) && !(isOverwritten && guard == a.Guard)
		overwrittenIn[a.Target] = a.Guard
	}
	return stays
}

// evaluate makes the run's formulas, and reports whether they could be improved.
func (r *Run) evaluate(p *source.Program, exposed variableSet) bool {
	r.stays = findStaying(r.assignments, exposed)
	e := newEvaluator(p, &r.Formulas)
	e.execute(r.assignments, r.stays)
	if r.inputs = e.inputs; len(r.Roots) == 0 || r.Given.Total() == 0 {
		r.Graph = nil
	}
	return r.Graph != nil
}
