// Package jit runs machine code inside a Go program, without cgo.
//
// Code runs on the calling goroutine, as an assembly function would. It makes no
// system call, and of the goroutine's stack it uses only a few return addresses.
// The scheduler and the garbage collector wait until it returns, so a caller should
// keep each run short.
package jit

import (
	"runtime"
	"sync"
	"unsafe"

	"example.com/hapax/cse/internal/native/machine"
)

// A Kernel is code in executable memory. The memory is given back once the garbage
// collector finds the kernel unreachable, which it never is during a run.
type Kernel struct {
	entry      uintptr
	workSize   int
	workspaces sync.Pool
}

// Load copies code into fresh pages, and only then makes them executable and
// read-only. It fails if the system forbids that.
func Load(code machine.Code) (*Kernel, error) {
	pages, err := allocate(len(code.Bytes))
	if err != nil {
		return nil, err
	}
	copy(pages, code.Bytes)
	if err := makeExecutable(pages); err != nil {
		release(pages)
		return nil, err
	}
	k := &Kernel{entry: uintptr(unsafe.Pointer(&pages[0])), workSize: code.WorkSize}
	runtime.AddCleanup(k, release, pages)
	return k, nil
}

// maxStackWork is the size of the work area in the frame of callOnStack.
const maxStackWork = 8192

// Call runs the kernel of a single call.
func Call[T any](k *Kernel, in, out []T) {
	inputs, results := unsafe.Pointer(unsafe.SliceData(in)), unsafe.Pointer(unsafe.SliceData(out))
	if k.workSize <= maxStackWork {
		callOnStack(k.entry, inputs, results)
		runtime.KeepAlive(k)
		return
	}
	w := k.workspace()
	call(k.entry, inputs, results, w.area, 0, 0, 0)
	k.workspaces.Put(w)
}

// Batch runs the kernel of a batch. See machine.Code for its arguments.
func Batch[T any](k *Kernel, in, out [][]T, start, end, total int) {
	w := k.workspace()
	for _, side := range [...][][]T{in, out} {
		for _, array := range side {
			w.arrays = append(w.arrays, unsafe.Pointer(unsafe.SliceData(array)))
		}
	}
	w.arrays = append(w.arrays, nil) // so that an empty table has an address too
	call(k.entry, unsafe.Pointer(&w.arrays[0]), unsafe.Pointer(&w.arrays[len(in)]), w.area, start, end, total)
	clear(w.arrays)
	w.arrays = w.arrays[:0]
	k.workspaces.Put(w)
}

// A workspace is the memory that one run needs.
type workspace struct {
	area   unsafe.Pointer   // aligned
	arrays []unsafe.Pointer // a batch's two tables
}

func (k *Kernel) workspace() *workspace {
	if w, ok := k.workspaces.Get().(*workspace); ok {
		return w
	}
	area := unsafe.Pointer(&make([]byte, k.workSize+machine.Alignment)[0])
	return &workspace{area: unsafe.Add(area, -uintptr(area)%machine.Alignment)}
}
