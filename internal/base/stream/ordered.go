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
	// Spare jobs keep the cores busy while a finished one waits for its turn.
	p := pipeline[Job]{fill: fill, work: work, drain: drain, free: make(chan *Job, 2*threads-1), finished: map[int]outcome[Job]{}}
	for range cap(p.free) {
		p.free <- new(Job)
	}
	ctx, p.stop = context.WithCancel(ctx)
	defer p.stop()

	var workers sync.WaitGroup
	for range threads - 1 {
		workers.Go(func() { p.run(ctx) })
	}
	p.run(ctx)
	workers.Wait()
	return p.err
}

// In a pipeline no worker waits for its turn to drain. It leaves a finished job
// behind, and whichever worker finishes the earliest one drains all that are ready.
// Waking a waiting goroutine instead would leave a core idle after every job.
type pipeline[Job any] struct {
	fill        func(*Job) (bool, error)
	work, drain func(*Job) error
	free        chan *Job
	stop        context.CancelFunc

	filling sync.Mutex // guards fill, ended and filled
	ended   bool
	filled  int

	finishing sync.Mutex // guards finished and drained
	finished  map[int]outcome[Job]
	drained   int
	err       error // the first; only the worker that is draining uses it
}

type outcome[Job any] struct {
	job      *Job
	isFilled bool
	err      error
}

// run keeps to one job while it can, since that job's buffers are in its core's cache.
func (p *pipeline[Job]) run(ctx context.Context) {
	for job := <-p.free; ; {
		o := outcome[Job]{job: job}
		p.filling.Lock()
		if !p.ended {
			if o.err = ctx.Err(); o.err == nil {
				o.isFilled, o.err = p.fill(o.job)
			}
			o.isFilled = o.isFilled && o.err == nil
			p.ended = !o.isFilled
		}
		number := p.filled
		p.filled++
		p.filling.Unlock()

		if o.isFilled {
			o.err = p.work(o.job)
		}
		switch isDrained := p.finish(number, o); {
		case !o.isFilled && isDrained:
			p.free <- job
			return
		case !o.isFilled:
			return
		case !isDrained:
			job = <-p.free
		}
	}
}

// finish leaves a job for its turn and, if that has come, drains it and those that are ready after it.
// It frees those later ones. If it has drained the job itself, that is still the caller's.
func (p *pipeline[Job]) finish(number int, o outcome[Job]) (isDrained bool) {
	p.finishing.Lock()
	defer p.finishing.Unlock()
	if number != p.drained {
		p.finished[number] = o
		return false
	}
	for isReady := true; isReady; o, isReady = p.finished[p.drained] {
		delete(p.finished, p.drained)
		p.finishing.Unlock()
		if p.err == nil {
			if p.err = o.err; o.isFilled && o.err == nil {
				p.err = p.drain(o.job)
			}
		}
		if p.err != nil {
			p.stop()
		}
		if isDrained {
			p.free <- o.job
		}
		p.finishing.Lock()
		p.drained, isDrained = p.drained+1, true
	}
	return true
}
