package run

import (
	"context"
	"fmt"
	"slices"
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
		identity[n] = identify(w.script.columns[i], point[i])
	}
	return setting{s, fmt.Sprint(identity)}
}

// knownFailure returns the failure of a setting that a point needs, or nil.
func (w *walk) knownFailure(point tour.Point) *setterFailure {
	for i := 0; len(w.unreachable) > 0 && i < len(w.script.setters); i++ {
		if failed := w.unreachable[w.settingOf(&w.script.setters[i], point)]; failed != nil {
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
			started := time.Now()
			status, err := w.set(ctx, s, step.point, values)
			if status != 0 && w.OnFail == Skip {
				failed := &setterFailure{status, explain(err, "not run: setting %s", w.script.describeSetting(s, values))}
				w.unreachable[w.settingOf(s, step.point)] = failed
				r.fallShort(step.setters[n:])
				return failed, nil
			}
			if err != nil {
				return nil, explain(err, "stopped, with the rig's state unknown: setting %s", w.script.describeSetting(s, values))
			}
			w.share(took, step, s, time.Since(started))
		}
		w.meter.countMoves(step, took)
		if step.passing && w.Measure != nil {
			if err := w.passThrough(ctx, step.point, values); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// set runs a setter. Beside an error, a status other than 0 says that other settings may yet work.
func (w *walk) set(ctx context.Context, s *setter, point tour.Point, values []string) (status int, err error) {
	if s.set != nil {
		if err := s.set(ctx, point); err != nil && ctx.Err() == nil {
			return functionFailed, err
		}
		return 0, ctx.Err()
	}
	words := s.command.fill(values)
	end, err := w.execute(ctx, words, w.script.environment(values), w.Log, 0)
	switch {
	case err != nil || end.status == 0:
		return 0, err
	case mistyped(s.command, end):
		return 0, failure(quote(words), end)
	}
	return end.status, failure(quote(words), end)
}

// share divides the time that a setter took evenly among those of its axes that moved.
func (w *walk) share(took []time.Duration, st step, s *setter, spent time.Duration) {
	moved := slices.DeleteFunc(slices.Clone(s.columns), func(i int) bool { return st.from != nil && w.script.notches(st, i) == 0 })
	for _, i := range moved {
		took[i] += spent / time.Duration(len(moved))
	}
}
