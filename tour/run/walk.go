package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/hapax/tour"
	"example.com/hapax/tour/internal/results"
)

// A walk is a job under way.
type walk struct {
	Job
	commands *script
	journal  *journal
	past     *history
	meter    *meter

	unreachable map[setting]*setterFailure
}

func (w *walk) visitAll(ctx context.Context, plan *tour.Plan) error {
	w.report()
	rig := w.commands.newRig(plan)
	for point := range plan.All() {
		unset, err := w.reach(ctx, rig, point)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		started, values := time.Now(), plan.Values(point)
		record := w.newRecord(values, started)
		if unset != nil {
			record.Status, record.Error = unset.status, unset.cause.Error()
		} else if record, err = w.measure(ctx, values); err != nil {
			return err
		}
		record.Retry = w.RetryFailed && w.past.forgive(point)
		if err := w.journal.add(record); err != nil {
			return err
		}
		if record.Failed() && w.meter.Failed == 0 {
			w.meter.firstFailure = failure(w.commands.main.fill(values), record.Status, record.Error).Error()
		}
		w.meter.countPoint(time.Since(started), record.Failed())
		w.report()
		if record.Failed() && w.FailFast {
			break
		}
	}
	return nil
}

func (w *walk) report() {
	if w.Progress != nil {
		w.Progress(w.meter.progress())
	}
}

func (w *walk) newRecord(values []string, started time.Time) *results.Record {
	point := make(results.Point, len(values))
	for i, column := range w.commands.columns {
		point[i] = results.Setting{Name: column.Name(), Value: values[i]}
	}
	return &results.Record{Point: point, StartedAt: started, Command: w.Command, Shard: w.Shard}
}

// mistyped reports whether a command's program cannot start, whatever the point.
func mistyped(command template, end ending) bool {
	return end.status == cannotStart && end.cause != "" && len(command[0].columns) == 0
}

// measure runs the main command at a point, and returns the record of the last attempt.
func (w *walk) measure(ctx context.Context, values []string) (*results.Record, error) {
	environment := w.commands.environment(values)
	for attempt := 1; ; attempt++ {
		started := time.Now()
		printed := w.journal.newCapture(started)
		end, err := w.execute(ctx, w.commands.main.fill(values), environment, printed, w.Timeout)
		// A mistyped program must not go on record, or the file would refuse the right one.
		if err == nil && mistyped(w.commands.main, end) {
			err = errors.New(end.cause)
		}
		record := w.newRecord(values, started)
		record.Status, record.Error, record.Attempts = end.status, end.cause, attempt
		record.Seconds = float64(time.Since(started).Microseconds()) / 1e6
		if err == nil && (!record.Failed() || attempt > w.Retries) {
			return record, printed.store(record)
		}
		printed.discard()
		if err != nil {
			return nil, err
		}
	}
}

func (w *walk) park(ctx context.Context) error {
	if w.commands.finally == nil {
		return nil
	}
	words := w.commands.finally.fill(nil)
	end, err := w.execute(ctx, words, nil, w.Log, 0)
	if err == nil && end.status != 0 {
		err = failure(words, end.status, end.cause)
	}
	return explain(err, "the rig may not be parked")
}

func failure(words []string, status int, cause string) error {
	return fmt.Errorf("%s: %s", quote(words), cmp.Or(cause, fmt.Sprint("exit status ", status)))
}

func (w *walk) execute(ctx context.Context, words, environment []string, stdout io.Writer, timeout time.Duration) (ending, error) {
	c := child{words: words, environment: environment, stdout: stdout, stderr: w.Log, lockName: w.journal.childLock()}
	return c.run(ctx, timeout)
}

// explain says what an error means for the sweep, unless it was asked to stop.
func explain(err error, format string, args ...any) error {
	if err == nil || err == context.Canceled {
		return err
	}
	return fmt.Errorf(format+": %w", append(args, err)...)
}
