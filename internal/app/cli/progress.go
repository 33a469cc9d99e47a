package cli

import (
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// progressInterval is the time between redraws, and before the first: quick
// jobs never show a bar.
const progressInterval = 300 * time.Millisecond

// showProgress draws a bar on standard error, if that is a terminal, until the
// function returned is called. It polls position from another goroutine.
// A total of 0 means that the total is unknown.
func showProgress(label string, position func() (done, total int64)) (stop func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		started := time.Now()
		ticks := time.NewTicker(progressInterval)
		defer ticks.Stop()
		var bar *mpb.Bar
		for {
			select {
			case <-stopped:
				return
			case <-ticks.C:
			}
			done, total := position()
			if bar == nil {
				screen := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
				bar = addBar(screen, label, total > 0, started)
				defer screen.Wait()
				defer bar.Abort(true)
			}
			bar.SetTotal(total, false)
			bar.SetCurrent(done)
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
}

func addBar(screen *mpb.Progress, label string, totalKnown bool, started time.Time) *mpb.Bar {
	name := mpb.PrependDecorators(decor.Name(label))
	if !totalKnown {
		return screen.New(0, mpb.SpinnerStyle().PositionLeft(), name, mpb.BarWidth(1),
			mpb.AppendDecorators(decor.NewElapsed(decor.ET_STYLE_GO, started)))
	}
	return screen.AddBar(0, name, mpb.AppendDecorators(
		decor.Percentage(), decor.Name(", "), decor.NewAverageETA(decor.ET_STYLE_GO, started, nil), decor.Name(" left")))
}
