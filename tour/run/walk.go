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
}

func (w *walk) visitAll(ctx context.Context, plan *tour.Plan) error {
	w.report()
	for step := range w.commands.steps(plan) {
		values := plan.Values(step.point)
		environment := w.commands.environment(values)
		took := make([]time.Duration, len(values))
		for _, s := range step.setters {
			started := time.Now()
			if err := w.mustRun(ctx, s.command.fill(values), environment); err != nil {
				return explain(err, "stopped, with the rig's state unknown: setting %s to %s", w.commands.columns[s.column].Name(), values[s.column])
			}
			took[s.column] += time.Since(started)
		}

		if w.meter.countMoves(step, took); step.passing {
			continue
		}

		started := time.Now()
		record, err := w.measure(ctx, values, environment)
		if err != nil {
			return err
		}
		record.Retry = w.RetryFailed && w.past.forgive(step.point)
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

// measure runs the main command at a point, and returns the record of the last attempt.
func (w *walk) measure(ctx context.Context, values, environment []string) (*results.Record, error) {
	point := make(results.Point, len(values))
	for i, column := range w.commands.columns {
		point[i] = results.Setting{Name: column.Name(), Value: values[i]}
	}
	for attempt := 1; ; attempt++ {
		started := time.Now()
		printed := w.journal.newCapture(started)
		end, err := w.execute(ctx, w.commands.main.fill(values), environment, printed, w.Timeout)
		// A mistyped program must not go on record, or the file would refuse the right one.
		if err == nil && end.status == cannotStart && end.cause != "" && len(w.commands.main[0].columns) == 0 {
			err = errors.New(end.cause)
		}
		record := &results.Record{
			Point: point, Status: end.status, Error: end.cause, Attempts: attempt,
			StartedAt: started, Seconds: float64(time.Since(started).Microseconds()) / 1e6,
			Command: w.Command, Shard: w.Shard,
		}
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
	return explain(w.mustRun(ctx, w.commands.finally.fill(nil), nil), "the rig may not be parked")
}

// mustRun runs a command whose failure is an error.
func (w *walk) mustRun(ctx context.Context, words, environment []string) error {
	end, err := w.execute(ctx, words, environment, w.Log, 0)
	if err != nil || end.status == 0 {
		return err
	}
	return failure(words, end.status, end.cause)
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
