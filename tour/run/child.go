package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// The statuses of commands that did not exit by themselves follow the shell and timeout(1).
const (
	timedOut    = 124
	cannotStart = 127
)

// lingering is how long output is awaited from processes that a command leaves behind.
const lingering = time.Second

// A child is one run of a command.
type child struct {
	words, environment []string
	stdout, stderr     io.Writer
	lockName           string // see family
}

// An ending is how a child ended.
type ending struct {
	status int
	cause  string // empty if it exited by itself
}

// run returns an error only if ctx ended first, or the fault is not the command's.
func (c child) run(ctx context.Context, timeout time.Duration) (ending, error) {
	if err := ctx.Err(); err != nil {
		return ending{}, err
	}
	family, err := newFamily(c.lockName)
	if err != nil {
		return ending{}, err
	}
	defer family.release()
	cmd := exec.Command(c.words[0], c.words[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.environment, c.stdout, c.stderr, lingering
	if err := family.start(cmd); err != nil {
		return ending{cannotStart, fmt.Sprintf("cannot start: %v", err)}, nil
	}

	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	stopped := make(chan struct{})
	spare := context.AfterFunc(limited, func() {
		family.stop()
		close(stopped)
	})
	err = cmd.Wait()
	if !spare() {
		<-stopped
		return ending{timedOut, fmt.Sprintf("timed out after %v", timeout)}, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return endingOf(exit), nil
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return ending{}, err
}
