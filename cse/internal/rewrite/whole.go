package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// segments divides the assignments wherever anything may happen. Unlike blocks,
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
	e.isWhole = true
	for _, segment := range segments {
		liveOut := findLiveOut(segment, exposed)
		for i, a := range segment {
			// Code that can reach any variable, such as eval, knows nothing of ours.
			liveOut[i] = liveOut[i] && (a.Target == nil || exposed[a.Target.Variable] || !isOwnTemporary(a.Target.Text))
		}
		if !f.options.Promises.NoOverlap {
			e.stores = newStoreLog(false)
		}
		e.execute(segment, liveOut)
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
	p, q := f.program, other.program
	for i := range max(len(p.Unread), len(q.Unread)) {
		if withoutSpaces(p.UnreadCode(i)) != withoutSpaces(q.UnreadCode(i)) {
			if i < len(p.Unread) {
				return f.lineOf(p.Unread[i].Start)
			}
			return f.lineOf(int32(len(strings.TrimSpace(p.Text))))
		}
	}
	// Whole sees only fast paths, so the statements beside them must be in the other file word for word.
	for _, pair := range [][2]*File{{f, other}, {other, f}} {
		if at, isLacking := pair[0].lackingFallback(pair[1]); isLacking {
			return pair[0].lineOf(at)
		}
	}
	return 0
}

// FirstPrecisionDifference returns the line of the first store that has 32 bits
// where another file's has more, or else 0. Formulas do not show that.
func (f *File) FirstPrecisionDifference(other *File) int {
	isSingle, hasSingle := map[string]bool{}, false
	for _, a := range other.program.Assignments {
		if hasSingle = hasSingle || a.StoresSingle; a.Target != nil {
			isSingle[a.Target.Text] = isSingle[a.Target.Text] || a.StoresSingle
		}
	}
	for _, a := range f.program.Assignments {
		if !a.StoresSingle || a.Target == nil || isOwnTemporary(a.Target.Text) {
			continue
		}
		if alsoSingle, isShared := isSingle[a.Target.Text]; isShared && !alsoSingle || !hasSingle {
			return f.lineOf(a.Statement.Start)
		}
	}
	return 0
}

// IsLocalResult reports whether a result of Whole is only a variable within a function.
func (f *File) IsLocalResult(name string) bool {
	name, _, _ = strings.Cut(name, "#")
	return slices.ContainsFunc(f.program.Assignments, func(a *source.Assignment) bool {
		return a.Target != nil && a.Target.Text == name && a.Target.Variable.LocalName != ""
	})
}

// lackingFallback finds the first statements beside a fast path that another file does not have, in that order.
func (f *File) lackingFallback(other *File) (offset int32, isLacking bool) {
	if len(f.program.Fallbacks) == 0 {
		return 0, false
	}
	rest := withoutSpaces(other.program.Text)
	for _, span := range f.program.Fallbacks {
		var found bool
		if _, rest, found = strings.Cut(rest, withoutSpaces(f.program.Slice(span))); !found {
			return span.Start, true
		}
	}
	return 0, false
}

// Standalone returns the file's formulas if they can stand by themselves, in
// another language. Their inputs and results are then apart, and cannot overlap.
func (f *File) Standalone() (Formulas, error) {
	if notes := f.program.Notes; len(notes) > 0 {
		return Formulas{}, fmt.Errorf("line %d is not a plain formula: %w", f.lineOf(notes[0].Start), notes[0].Obstacle)
	}
	p := f.program.WithConstants()
	blocks := formBlocks(p, true)
	findLiveness(blocks)
	for _, b := range blocks {
		b.evaluate(p, nil, true)
	}
	blocks = slices.DeleteFunc(blocks, func(b *Block) bool { return !b.hasWork() })
	segments := slices.DeleteFunc(f.segments(), func(s []*source.Assignment) bool {
		return s[0].Form == source.InlinedBody || s[0].Target == nil && countTerms(s...) == 0 // another function's return 0
	})
	switch {
	case len(blocks) == 0:
		return Formulas{}, errors.New("it has no formulas")
	case len(blocks) > 1 || len(segments) > 1:
		return Formulas{}, errors.New("its formulas are not one unbroken run of assignments")
	}
	b := blocks[0]
	for _, in := range b.inputs {
		if in.Place() == nil && !in.IsOptional {
			return Formulas{}, fmt.Errorf("%s is not a plain formula", in.Text)
		}
	}
	for _, a := range b.assignments {
		if a.Store == source.Conditional && !a.IsOptional {
			return Formulas{}, fmt.Errorf("line %d stores its result only under a condition", f.lineOf(a.Statement.Start))
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(b.Names)))) < len(b.Names) {
		return Formulas{}, errors.New("it keeps two values of one result")
	}
	return b.Formulas, nil
}
