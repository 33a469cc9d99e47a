package rewrite

import (
	"math"

	"example.com/hapax/cse/internal/rewrite/source"
)

// May-alias analysis. Two different places may overlap if they are in one group
// under different labels. That turns "does any store so far overlap this place?"
// into a few look-ups, however many stores there are.
type membership struct{ group, label any }

// The groups, besides one for each alias class of variables, and their shared labels.
type tag uint8

const (
	reachedByCaller    tag = iota // parameters and pointers overlap each other, and globals
	reachedByPointer              // a pointer overlaps a local whose address is taken
	reachedByReference            // a reference to a number overlaps anything that is not local
	reachedAsNumber               // a pointer to one number overlaps a global number
	object
	pointer
)

// memberships returns the groups of a place, with the unused entries last.
func memberships(p *source.Place, noOverlap bool) (all [3]membership) {
	v := p.Variable
	if all[0] = (membership{v.AliasClass(), v}); p.MayAlias || v.MembersMayAlias {
		all[0].label = p
	}
	if p.Pointee != nil {
		v = p.Pointee
	}
	switch {
	case v.Storage == source.Local || v.Storage == source.Escaped && noOverlap:
	case noOverlap:
		all[1], all[2] = numberMemberships(p, v)
	case v.Storage == source.Escaped:
		all[1] = membership{reachedByPointer, object}
	case v.Storage == source.Global:
		all[1] = membership{reachedByCaller, object}
	case v.Storage == source.Parameter:
		all[1] = membership{reachedByCaller, v}
	default:
		all[1], all[2] = membership{reachedByCaller, v}, membership{reachedByPointer, pointer}
	}
	return all
}

// numberMemberships gives the overlaps that remain when arrays have none: those of single numbers.
func numberMemberships(p *source.Place, v *source.Variable) (first, second membership) {
	switch {
	case v.Extent == source.One && v.Storage != source.Global:
		return membership{reachedByReference, p}, second
	case v.Extent == source.One:
		second = membership{reachedAsNumber, object}
	case p.Variable.Extent == source.OneOrMore:
		second = membership{reachedAsNumber, pointer}
	}
	return membership{reachedByReference, object}, second
}

// Times index a block's assignments.
const (
	never  = math.MaxInt32 // the time of what does not happen
	notYet = -1            // and of what has not happened so far
)

// A storeLog records when places are stored to.
type storeLog struct {
	noOverlap   bool
	first, last map[*source.Place]int
	groups      map[any]*groupLog
}

// A groupLog has the first and the last of a group's stores.
type groupLog struct{ first, last extreme }

// An extreme is the first or last store, and the first or last under any other label.
type extreme struct {
	label           any
	time, otherTime int
}

func (e extreme) besides(label any) int {
	if e.label == label {
		return e.otherTime
	}
	return e.time
}

func newStoreLog(noOverlap bool) *storeLog {
	return &storeLog{noOverlap, map[*source.Place]int{}, map[*source.Place]int{}, map[any]*groupLog{}}
}

func (l *storeLog) record(p *source.Place, time int) {
	if _, seen := l.first[p]; !seen {
		l.first[p] = time
	}
	l.last[p] = time
	for _, m := range memberships(p, l.noOverlap) {
		if m.group == nil {
			break
		}
		g := l.groups[m.group]
		if g == nil {
			l.groups[m.group] = &groupLog{extreme{m.label, time, never}, extreme{m.label, time, notYet}}
			continue
		}
		if g.first.label != m.label {
			g.first.otherTime = min(g.first.otherTime, time)
		}
		g.last = extreme{m.label, time, g.last.besides(m.label)}
	}
}

// overlaps returns the first and the last time at which another place that may overlap p is stored to.
func (l *storeLog) overlaps(p *source.Place) (first, last int) {
	first, last = never, notYet
	for _, m := range memberships(p, l.noOverlap) {
		if m.group == nil {
			break
		}
		if g := l.groups[m.group]; g != nil {
			first, last = min(first, g.first.besides(m.label)), max(last, g.last.besides(m.label))
		}
	}
	return first, last
}

func (l *storeLog) isOverlapped(p *source.Place) bool {
	first, _ := l.overlaps(p)
	return first != never
}

// firstChange returns the first time at which the value of p may change.
func (l *storeLog) firstChange(p *source.Place) int {
	first, _ := l.overlaps(p)
	if time, stored := l.first[p]; stored {
		return min(time, first)
	}
	return first
}
