package rewrite

import "example.com/hapax/cse/internal/rewrite/source"

// Liveness, without regard to control flow. A variable is upward-exposed in a
// block that reads it before it assigns it. One that is exposed in no block, and
// that no unread code names, is dead at the end of every block, whatever the
// loops and jumps.

// A variableSet holds the upward-exposed variables.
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
		stored[a.Target] = a.Store < source.Gathering
	}
}

func (s variableSet) isLive(v *source.Variable) bool { return v.Needed || s[v] }

// findLiveOut reports which assignments store a value that may be read after the last of them.
func findLiveOut(assignments []*source.Assignment, exposed variableSet) []bool {
	liveOut := make([]bool, len(assignments))
	overwrittenUnder := map[*source.Place]source.Guard{} // the guard of the next store
	for i := len(assignments) - 1; i >= 0; i-- {
		a := assignments[i]
		if a.Store == source.Conditional { // its test may read what was stored before
			liveOut[i] = true
			clear(overwrittenUnder)
			continue
		}
		guard, isOverwritten := overwrittenUnder[a.Target]
		liveOut[i] = a.Target == nil || a.Target.Variable.Fixed ||
			exposed.isLive(a.Target.Variable) && !(isOverwritten && guard == a.Guard)
		overwrittenUnder[a.Target] = a.Guard
	}
	return liveOut
}
