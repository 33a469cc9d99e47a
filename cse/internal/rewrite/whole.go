package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// segments divides the assignments wherever anything may happen. Unlike runs,
// segments are the same after a rewrite as before.
func (f *File) segments() [][]*source.Assignment {
	var segments [][]*source.Assignment
	for i, a := range f.program.Assignments {
		if i == 0 || a.Boundary == source.Unknown {
			segments = append(segments, nil)
		}
		segments[len(segments)-1] = append(segments[len(segments)-1], a)
	}
	return segments
}

// Whole returns all that the file's assignments compute, for counting and for
// comparing with another version of it. A result that an earlier one shares its
// name with is numbered: y, then y#2.
func (f *File) Whole() Formulas {
	segments, exposed := f.segments(), variableSet{}
	for _, segment := range segments {
		exposed.addInputs(segment)
	}
	var whole Formulas
	e := newEvaluator(f.program, &whole)
	for _, segment := range segments {
		stays := findStaying(segment, exposed)
		for i, a := range segment {
			// Code that can reach any variable, such as eval, knows nothing of ours.
			stays[i] = stays[i] && (a.Target == nil || exposed[a.Target.Variable] || !isOwnTemporary(a.Target.Text))
		}
		e.execute(segment, stays)
	}
	seen := map[string]int{}
	for i, name := range whole.Names {
		if seen[name]++; seen[name] > 1 {
			whole.Names[i] = fmt.Sprintf("%s#%d", name, seen[name])
		}
	}
	return whole
}

// FirstOtherDifference returns the line of the first code, apart from the
// assignments that Whole covers, in which another file differs, or else 0.
func (f *File) FirstOtherDifference(other *File) int {
	for i := range max(len(f.program.Unread), len(other.program.Unread)) {
		if withoutSpaces(f.program.UnreadCode(i)) != withoutSpaces(other.program.UnreadCode(i)) {
			offset := len(strings.TrimSpace(f.program.Text))
			if i < len(f.program.Unread) {
				offset = int(f.program.Unread[i].Start)
			}
			return (&lineCounter{text: f.program.Text, line: 1}).lineOf(offset)
		}
	}
	return 0
}

// Standalone returns the file's formulas if they can stand by themselves, in another language.
func (f *File) Standalone() (Formulas, error) {
	switch {
	case len(f.Notes) > 0:
		return Formulas{}, fmt.Errorf("line %d is not a plain formula: %s", f.Notes[0].FirstLine, f.Notes[0].Reason)
	case len(f.Runs) == 0:
		return Formulas{}, errors.New("it has no formulas")
	case len(f.Runs) > 1 || len(f.segments()) > 1:
		return Formulas{}, errors.New("its formulas are not one unbroken run of assignments")
	}
	r := f.Runs[0]
	for _, in := range r.inputs {
		if in.Place() == nil {
			return Formulas{}, fmt.Errorf("%s is not a plain formula", in.Text)
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(r.Names)))) < len(r.Names) {
		return Formulas{}, errors.New("it keeps two values of one result")
	}
	return r.Formulas, nil
}
