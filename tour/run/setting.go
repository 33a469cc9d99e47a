package run

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/hapax/tour"
)

// A setterFailure is why the rig could not be given a setting.
type setterFailure struct {
	status int
	cause  error
}

// A setting is a setter, with the values that it gives its axes.
type setting struct {
	setter *setter
	values string
}

func (w *walk) settingOf(s *setter, point tour.Point) setting {
	identity := make([]int, len(s.columns))
	for n, i := range s.columns {
		identity[n] = identify(w.commands.columns[i], point[i])
	}
	return setting{s, fmt.Sprint(identity)}
}

// knownFailure returns the failure of a setting that a point needs, or nil.
func (w *walk) knownFailure(point tour.Point) *setterFailure {
	for i := 0; len(w.unreachable) > 0 && i < len(w.commands.setters); i++ {
		if failed := w.unreachable[w.settingOf(&w.commands.setters[i], point)]; failed != nil {
			return failed
		}
	}
	return nil
}

// reach runs the setters that take the rig to a point. If the job skips failed settings,
// it returns the one in the way, and tries none twice.
func (w *walk) reach(ctx context.Context, r *rig, point tour.Point) (*setterFailure, error) {
	if failed := w.knownFailure(point); failed != nil {
		return failed, nil
	}
	for step := range r.stepsTo(point) {
		if failed := w.knownFailure(step.point); failed != nil {
			r.fallShort(step.setters)
			return failed, nil
		}
		values := r.plan.Values(step.point)
		took := make([]time.Duration, len(values))
		for n, s := range step.setters {
			started, words := time.Now(), s.command.fill(values)
			end, err := w.execute(ctx, words, w.commands.environment(values), w.Log, 0)
			if err == nil && end.status != 0 {
				// A mistyped program would fail every point.
				if err = failure(words, end.status, end.cause); w.OnFail == Skip && !mistyped(s.command, end) {
					failed := &setterFailure{end.status, explain(err, "not run: setting %s", w.describe(s, values))}
					w.unreachable[w.settingOf(s, step.point)] = failed
					r.fallShort(step.setters[n:])
					return failed, nil
				}
			}
			if err != nil {
				return nil, explain(err, "stopped, with the rig's state unknown: setting %s", w.describe(s, values))
			}
			w.share(took, step, s, time.Since(started))
		}
		w.meter.countMoves(step, took)
	}
	return nil, nil
}

// describe returns "temp to 30", or "x,y to 1,2".
func (w *walk) describe(s *setter, values []string) string {
	var names, own []string
	for _, i := range s.columns {
		names, own = append(names, w.commands.columns[i].Name()), append(own, values[i])
	}
	return strings.Join(names, ",") + " to " + strings.Join(own, ",")
}

// share divides the time that a setter took evenly among those of its axes that moved.
func (w *walk) share(took []time.Duration, st step, s *setter, spent time.Duration) {
	moved := slices.DeleteFunc(slices.Clone(s.columns), func(i int) bool { return st.from != nil && w.commands.notches(st, i) == 0 })
	for _, i := range moved {
		took[i] += spent / time.Duration(len(moved))
	}
}
