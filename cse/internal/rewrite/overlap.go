package rewrite

import (
	"math"

	"example.com/hapax/cse/internal/rewrite/source"
)

// Two different places may overlap if they are in one group under different
// labels. That turns "does any store so far overlap this place?" into a few
// look-ups, however many stores there are.
type membership struct{ group, label any }

// The groups, besides one for each family of variables, and their shared labels.
type tag uint8

const (
	reachedByReference tag = iota // a reference overlaps anything that is not local
	reachedByPointer              // a pointer to one number overlaps any scalar that is not local
	notReference
	scalar
	pointer
)

func memberships(p *source.Place) (all [3]membership) {
	v := p.Variable
	if all[0] = (membership{v.Family(), v}); p.Vague || v.Tangled {
		all[0].label = p
	}
	switch v.Storage {
	case source.Reference:
		all[1] = membership{reachedByReference, p}
	case source.Scalar:
		all[1], all[2] = membership{reachedByReference, notReference}, membership{reachedByPointer, scalar}
	case source.Elements:
		if all[1] = (membership{reachedByReference, notReference}); !v.HasMany {
			all[2] = membership{reachedByPointer, pointer}
		}
	}
	return all
}

// never is the time of what does not happen. Other times index a run's assignments.
const never = math.MaxInt32

// A storeLog records when places are stored to.
type storeLog struct {
	first, last map[*source.Place]int
	groups      map[any]groupLog
}

// A groupLog has a group's first store, and its first under any other label.
type groupLog struct {
	label             any
	first, firstOther int
}

func newStoreLog() *storeLog {
	return &storeLog{map[*source.Place]int{}, map[*source.Place]int{}, map[any]groupLog{}}
}

func (l *storeLog) record(p *source.Place, time int) {
	_, seen := l.first[p]
	if l.last[p] = time; seen {
		return
	}
	l.first[p] = time
	for _, m := range memberships(p) {
		if m.group == nil {
			break
		}
		if g, seen := l.groups[m.group]; !seen {
			l.groups[m.group] = groupLog{m.label, time, never}
		} else if g.label != m.label && g.firstOther == never {
			l.groups[m.group] = groupLog{g.label, g.first, time}
		}
	}
}

// firstOverlap returns when another place that may overlap p is first stored to.
func (l *storeLog) firstOverlap(p *source.Place) int {
	time := never
	for _, m := range memberships(p) {
		if m.group == nil {
			break
		}
		if g, seen := l.groups[m.group]; seen && g.label != m.label {
			time = min(time, g.first)
		} else if seen {
			time = min(time, g.firstOther)
		}
	}
	return time
}

// firstChange returns the first time at which the value of p may change.
func (l *storeLog) firstChange(p *source.Place) int {
	if time, stored := l.first[p]; stored {
		return min(time, l.firstOverlap(p))
	}
	return l.firstOverlap(p)
}
