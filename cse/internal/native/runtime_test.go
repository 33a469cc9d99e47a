package native

import (
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/hapax/cse/internal/native/jit"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

func bestTarget(t *testing.T) *machine.Target {
	if len(jit.Targets()) == 0 {
		t.Skip("this build runs no machine code")
	}
	return jit.Targets()[0]
}

// The profiler's signals arrive within the code, and the collector stops, scans and moves stacks.
func TestCodeRunsAmongSignalsAndCollections(t *testing.T) {
	p := randomProgram(1, prim.Float64, 300)
	r := mustLoad(t, p, bestTarget(t))
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	in := column(randomArrays[float64](rand.New(rand.NewPCG(8, 8)), p.Inputs, 1), 0)
	want := make([]float64, len(p.Results))
	Call(mustLoad(t, p, nil), in, want)
	var stop atomic.Bool
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			var onStack [256]float64
			for out := onStack[:len(want)]; !stop.Load(); clear(out) {
				Call(r, in, out)
				for i := range out {
					if !sameBits(out[i], want[i]) {
						t.Errorf("result %d is %v, want %v", i, out[i], want[i])
						return
					}
				}
			}
		})
	}
	for start := time.Now(); time.Since(start) < 200*time.Millisecond; {
		runtime.GC()
	}
	stop.Store(true)
	callers.Wait()
}
