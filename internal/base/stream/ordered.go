package stream

import (
	"context"
	"runtime"
	"sync"
)

// Threads returns n, or the number of cores if n is not positive.
func Threads(n int) int {
	if n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// Ordered runs a stream of jobs through three stages: fill reads a job, or
// returns false at the end; work computes it; drain writes it. Work runs on up
// to Threads(threads) jobs at once. Fill and drain each see one job at a time,
// in the same order, though a fill may overlap a drain.
//
// Jobs start as zero values and are used again, so they should keep their
// buffers and scratch space. The error returned is the first in input order,
// and all jobs before it are drained: the outcome is the same for any threads.
func Ordered[Job any](ctx context.Context, threads int, fill func(*Job) (bool, error), work, drain func(*Job) error) error {
	threads = Threads(threads)
	line := pipeline[Job]{fill: fill, work: work, drain: drain, cores: make(chan struct{}, threads), last: make(chan error, 1)}
	line.last <- nil
	ctx, line.stop = context.WithCancel(ctx)
	defer line.stop()

	// Spare lanes keep the cores busy while a finished job waits for its turn.
	var lanes sync.WaitGroup
	for range 2*threads - 2 {
		lanes.Go(func() { line.run(ctx) })
	}
	line.run(ctx)
	lanes.Wait()
	return <-line.last
}

// In a pipeline each job hands the next a baton: the first error so far.
type pipeline[Job any] struct {
	fill        func(*Job) (bool, error)
	work, drain func(*Job) error
	cores       chan struct{}
	stop        context.CancelFunc

	filling sync.Mutex // guards fill, ended and last
	ended   bool
	last    chan error // the baton of the job filled last
}

func (p *pipeline[Job]) run(ctx context.Context) {
	job := new(Job)
	for more := true; more; {
		var err error
		p.filling.Lock()
		if more = !p.ended; more {
			if err = ctx.Err(); err == nil {
				more, err = p.fill(job)
			}
			more = more && err == nil
			p.ended = !more
		}
		previous, baton := p.last, make(chan error, 1)
		p.last = baton
		p.filling.Unlock()

		if more {
			p.cores <- struct{}{}
			err = p.work(job)
			<-p.cores
		}
		if earlier := <-previous; earlier != nil {
			err = earlier
		} else if more && err == nil {
			err = p.drain(job)
		}
		if err != nil {
			p.stop()
		}
		baton <- err
	}
}
