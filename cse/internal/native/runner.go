package native

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"example.com/hapax/cse/internal/native/jit"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
)

// A Float is the Go type of a program's format.
type Float interface{ float32 | float64 }

// A Runner runs a program in this process. Any number of goroutines may share it.
type Runner struct {
	// Target is nil if the program is interpreted.
	Target      *machine.Target
	call, batch *jit.Kernel
	chunk       int // the number of points that a batch does at a time

	program      Program
	interpreters sync.Pool
}

// Load returns a runner of the program's code for a target that this processor has.
// If the target is nil, or the system forbids running the code, the runner interprets.
func Load(p Program, t *machine.Target) (*Runner, error) {
	interpreted := &Runner{program: p, chunk: 64}
	if t == nil {
		return interpreted, nil
	}
	callCode, err := p.Call(t)
	if err != nil {
		return nil, err
	}
	batchCode, err := p.Batch(t)
	if err != nil {
		return nil, err
	}
	call, callErr := jit.Load(callCode)
	batch, batchErr := jit.Load(batchCode)
	if callErr != nil || batchErr != nil {
		return interpreted, nil
	}
	return &Runner{Target: t, call: call, batch: batch, chunk: chunkLength(len(batchCode.Bytes))}, nil
}

// chunkLength returns a number of points that takes about 0.1 ms. That is short enough
// for Go's scheduler, which cannot interrupt machine code, and worth handing to a core.
func chunkLength(codeSize int) int {
	const (
		bytesTimesPoints = 1 << 26
		multiple         = 192 // of the points in one step, whatever the target
	)
	return (bytesTimesPoints/codeSize/multiple + 1) * multiple
}

// Call computes one point. The caller has checked the format and the lengths.
func Call[T Float](r *Runner, in, out []T) {
	if r.call != nil {
		r.call.Call(unsafe.Pointer(unsafe.SliceData(in)), unsafe.Pointer(unsafe.SliceData(out)))
		return
	}
	r.interpret(1, func(_, i int) float64 { return float64(in[i]) }, func(_, i int, y float64) { out[i] = T(y) })
}

// Batch computes n points on up to so many goroutines. The caller has checked the
// format and the lengths.
func Batch[T Float](r *Runner, in, out [][]T, n, threads int) {
	arrays := make([]*T, 0, len(in)+len(out)+1)
	for _, side := range [][][]T{in, out} {
		for _, array := range side {
			arrays = append(arrays, unsafe.SliceData(array))
		}
	}
	arrays = append(arrays, nil) // so that both tables have an address
	var taken atomic.Int64
	work := func() {
		for {
			start := int(taken.Add(int64(r.chunk))) - r.chunk
			end := min(start+r.chunk, n)
			switch {
			case start >= n:
				return
			case r.batch != nil:
				r.batch.Batch(unsafe.Pointer(&arrays[0]), unsafe.Pointer(&arrays[len(in)]), start, end, n)
			default:
				r.interpret(end-start,
					func(point, i int) float64 { return float64(in[i][start+point]) },
					func(point, i int, y float64) { out[i][start+point] = T(y) })
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(threads, n/r.chunk) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// An interpreter has room for one point.
type interpreter struct {
	*prim.Interpreter
	in, out []float64
}

func (r *Runner) interpret(points int, input func(point, i int) float64, result func(point, i int, y float64)) {
	it, _ := r.interpreters.Get().(*interpreter)
	if p := r.program; it == nil {
		it = &interpreter{prim.NewInterpreter(p.Program), make([]float64, p.Inputs), make([]float64, len(p.Results))}
	}
	for point := range points {
		for i := range it.in {
			it.in[i] = input(point, i)
		}
		it.Run(it.in, it.out)
		for i, y := range it.out {
			result(point, i, y)
		}
	}
	r.interpreters.Put(it)
}
