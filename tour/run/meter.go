package run

import (
	"cmp"
	"math"
	"math/big"
	"time"

	"example.com/hapax/tour"
)

// Progress is how far a run has come. Counts too large for an int64 are cut to fit.
type Progress struct {
	Earlier int64 // points of the plan that earlier runs finished
	Ran     int64 // points that this run has recorded
	Failed  int64 // among those
	Omitted int64 // points that a function passed over, with no record
	Left    int64 // points still to run

	FirstOmitted string // as "temp=30,filter=red"

	TimeLeft time.Duration // an estimate; 0 before the first point
}

// A Summary is how a run ended.
type Summary struct {
	Progress
	FailedEarlier int64  // points that earlier runs recorded as failed, and this one left so
	FirstFailure  string // the first point that failed in this run, or its command, and why
	Changes       []Change
	Note          string // a caveat about the order of the points, beyond the plan's own; or empty
}

// A Change is the measured time that an axis takes to move by one notch. It is
// 0 for an axis with no Setter. For one that never moved, it is the time taken
// to set it at first. There are none if no point ran.
type Change struct {
	Axis     string
	PerNotch time.Duration
}

// A meter times a run.
type meter struct {
	Progress
	script       *script
	note         string
	firstFailure string
	running      time.Duration // the main command, and recording it
	axes         []axisMeter
}

type axisMeter struct {
	first, moving  time.Duration // spent on setting it at first, and since
	moved, planned float64       // notches
}

// maxForeseen is how many steps are looked at to count the notches ahead.
const maxForeseen = 1_000_000

func newMeter(script *script, plan, left *tour.Plan) *meter {
	m := &meter{script: script, axes: make([]axisMeter, len(script.columns))}
	if left.Note() != plan.Note() {
		m.note = left.Note()
	}
	m.Earlier, m.Left = clamp(new(big.Int).Sub(plan.Len(), left.Len())), clamp(left.Len())
	share := max(1, float64(m.Left)/maxForeseen)
	foreseen := 0
	for step := range script.steps(left) {
		if foreseen++; foreseen > maxForeseen || len(script.setters) == 0 {
			break
		}
		for column := 0; step.from != nil && column < len(m.axes); column++ {
			m.axes[column].planned += share * float64(script.notches(step, column))
		}
	}
	return m
}

func clamp(count *big.Int) int64 {
	if !count.IsInt64() {
		return math.MaxInt64
	}
	return count.Int64()
}

// countPoint notes a point, with the time taken to run it.
func (m *meter) countPoint(running time.Duration, failed bool) {
	m.Ran, m.Left, m.running = m.Ran+1, m.Left-1, m.running+running
	if failed {
		m.Failed++
	}
}

func (m *meter) countOmission(point string) {
	m.Omitted, m.Left, m.FirstOmitted = m.Omitted+1, m.Left-1, cmp.Or(m.FirstOmitted, point)
}

// countMoves notes a step, with the time taken to set each column.
func (m *meter) countMoves(st step, setting []time.Duration) {
	for column, took := range setting {
		if axis := &m.axes[column]; st.from == nil {
			axis.first = took
		} else {
			axis.moving += took
			axis.moved += float64(m.script.notches(st, column))
		}
	}
}

func (a axisMeter) perNotch() time.Duration {
	if a.moved == 0 {
		return a.first
	}
	return time.Duration(float64(a.moving) / a.moved)
}

// progress estimates each axis apart, since the rarest changes take longest.
func (m *meter) progress() Progress {
	p := m.Progress
	if p.Ran > 0 && p.Left > 0 {
		left := float64(m.running) / float64(p.Ran) * float64(p.Left)
		for _, axis := range m.axes {
			left += float64(axis.perNotch()) * max(0, axis.planned-axis.moved)
		}
		p.TimeLeft = time.Duration(min(left, math.MaxInt64/2))
	}
	return p
}

func (m *meter) summary(past *history) *Summary {
	s := &Summary{Progress: m.progress(), FailedEarlier: int64(past.failureCount()), FirstFailure: m.firstFailure, Note: m.note}
	for i, column := range m.script.columns {
		if m.Ran > 0 && !column.Carried() && !column.Label() {
			s.Changes = append(s.Changes, Change{column.Name(), m.axes[i].perNotch()})
		}
	}
	return s
}
